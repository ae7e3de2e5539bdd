"""A session with two replays and their difference. Neither can be edited."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

from ...kernels import InputError
from ...replay import DamagedReplay, Difference, diff
from ...replay.diffing.verdict import verdict
from ..drawing.theme import RUN_A, RUN_B
from ..figures.contrast import BOTH, EVIDENCE, PRECEDENCE, difference_codes, run_names
from .journal import Journal, Moment
from .messages import Change, Effect, Jump, Sight
from .panes import Pane, difference_key, pane_of
from .recording import Recording
from .ruler import Ruler
from .session import Session
from .tape import Tape
from .words import WORDS


class SideBySide(Session):
    can_run_on = False

    def __init__(
        self, a: Recording, b: Recording, known: Difference | None = None, names: Sequence[str] = ()
    ) -> None:
        """`known` is the difference of the two replays. `names` are shown in place of theirs."""
        grids = a.replay.grid, b.replay.grid
        if grids[0] != grids[1]:
            raise InputError(
                f"{a.replay.path} is {grids[0]} and {b.replay.path} is {grids[1]}, so their cells "
                "cannot be compared; view them one at a time"
            )
        self._replays, self._known = (a.replay, b.replay), known
        self.tapes = [Tape(Journal(a)), Tape(Journal(b))]
        self._position: int | None = None
        name_a, name_b = names or run_names(a.replay.path, b.replay.path)
        self.labels = [
            {"letter": "A", "tint": RUN_A, "name": name_a},
            {"letter": "B", "tint": RUN_B, "name": name_b},
        ]

    @cached_property
    def ruler(self) -> Ruler:
        a, b = (tape.journal.ruler for tape in self.tapes)
        return a.joined(b)

    @property
    def position(self) -> int:
        # Comparing long runs takes a while, so it waits until the page is open.
        if self._position is None:
            self._position = 0
            with suppress(DamagedReplay):  # The page must open to give its verdict.
                self.jump(Jump())
        return self._position

    @property
    def comparison(self) -> dict[str, Any]:
        """What the page says of the two runs, wherever it stands."""
        difference = self._difference
        cell = difference.first and difference.first.cell
        return {"verdict": verdict(difference), "settings": difference.settings, "cell": cell}

    def seek(self, position: int) -> None:
        generation, edits = self.ruler.locate(position)
        # Both are read before either is shown, so that a damaged frame cannot part the two.
        moments = [_nearest(tape, generation, edits) for tape in self.tapes]
        for tape, moment in zip(self.tapes, moments, strict=True):
            tape.show(moment)
        self._position = position

    def step(self, steps: int) -> Effect:
        self.seek(min(self.position + steps, self.end))
        return Effect(pause=self.position == self.end)

    def jump(self, action: Jump) -> Effect:
        first = self._difference.first
        generation = first.generation if first else self._first_unlike_setting()
        start, end = self.ruler.position(generation, 0), self.ruler.position(generation)
        for position in range(start, end + 1):
            self.seek(position)
            codes = difference_codes(*(tape.world for tape in self.tapes))
            if codes[codes != BOTH].any():
                break
        return Effect(pause=True, select=first.cell if first else None)

    def change(self, action: Change, discard: bool) -> Effect:
        raise InputError("a comparison cannot be edited; view one of the replays to branch from it")

    def details(self, sight: Sight) -> tuple[dict[str, Any], list[Pane]]:
        generation = self.ruler.locate(self.position)[0]
        panes = [
            tape.pane(sight, last_step_first=True).described(**label)
            for tape, label in zip(self.tapes, self.labels, strict=True)
        ]
        panes.append(self._difference_pane(generation, sight))
        return {"comparison": self.comparison, "offers": []}, panes

    @cached_property
    def _difference(self) -> Difference:
        return self._known or diff(*self._replays)

    def _first_unlike_setting(self) -> int:
        """Where to look when no cell differs: a later change of settings, or the shorter end."""
        difference = self._difference
        later = [each.generation for each in difference.settings if each.generation is not None]
        ends = {run.last_generation for run in self._replays}
        return min(later or (ends if len(ends) > 1 else [self.ruler.first]))

    def _difference_pane(self, generation: int, sight: Sight) -> Pane:
        a, b = (tape.world for tape in self.tapes)
        codes = difference_codes(a, b)
        if a.generation == b.generation == generation:
            caption = _caption(int((a.board != b.board).sum()), int((codes == EVIDENCE).sum()))
        else:
            codes[:], caption = 0, WORDS["not_in_both"]
        pane = pane_of(codes, PRECEDENCE, sight).described(**difference_key(a.family))
        return pane.described(name=WORDS["difference"], caption=caption)


def _nearest(tape: Tape, generation: int, edits: int) -> Moment:
    position = tape.journal.ruler.position(generation, edits)
    return tape.moment(min(max(position, 0), tape.journal.end))


def _caption(boards: int, evidence: int) -> str:
    """From how many cells differ on the boards, and how many only in their evidence."""
    if boards:
        return WORDS["cell_differs" if boards == 1 else "cells_differ"].format(count=boards)
    words = WORDS["evidence_of_cell" if evidence == 1 else "evidence_of_cells"]
    return words.format(count=evidence) if evidence else WORDS["none_differs"]
