"""Jumps along one run to its next or previous event, or says why there is none."""

from ...kernels.errors import unknown
from .events import event_beside
from .messages import Effect, Jump
from .tape import Tape
from .words import WORDS


def go_to_event(tape: Tape, jump: Jump) -> Effect:
    """Select the event beside the selected one, in this Step or in the nearest that has any."""
    family, back = tape.world.family, jump.backward
    if jump.kind and jump.kind not in family.events:
        raise unknown("kind of event", jump.kind, family.events)
    if not (kinds := (jump.kind,) if jump.kind else tuple(family.events)):
        return Effect(True, WORDS["no_events"].format(family=family.title))
    if cell := event_beside(tape.world, kinds, jump.cell, back):
        return Effect(pause=True, select=cell)
    if (reached := tape.search(kinds, back)) is None:
        return Effect(pause=True, select=event_beside(tape.world, kinds, None, back))
    return Effect(True, _none_found(tape, " or ".join(kinds), reached, back))


def _none_found(tape: Tape, event: str, reached: int, backward: bool) -> str:
    journal = tape.journal
    if backward and not reached:
        return WORDS["none_earlier"].format(event=event)
    if not backward and tape.position < journal.given and reached >= journal.end:
        return WORDS["none_later"].format(event=event)
    words = WORDS["none_back_to" if backward else "none_up_to"]
    return words.format(event=event, generation=journal.ruler.locate(reached)[0])
