"""A session with two replays and their difference. Neither can be edited."""

from contextlib import suppress
from functools import cached_property
from typing import Any

from ... import replay
from ...kernels import Cell, InputError
from ...replay.diffing.verdict import verdict
from ..drawing.theme import RUN_A, RUN_B
from ..figures.contrast import BOTH, EVIDENCE, difference_codes, run_names
from .journal import Journal
from .messages import Change, Effect, Jump, Sight
from .panes import Pane, difference_pane
from .recording import Recording
from .ruler import Ruler
from .session import Session
from .tape import Tape
from .words import WORDS

_LETTERS = {"A": RUN_A, "B": RUN_B}


class SideBySide(Session):
    def __init__(
        self, a: Recording, b: Recording, *, difference: replay.Difference | None = None
    ) -> None:
        """`difference` is that of the two replays, if it is already known."""
        grids = a.replay.grid, b.replay.grid
        if grids[0] != grids[1]:
            raise InputError(
                f"{a.replay.path} is {grids[0]} and {b.replay.path} is {grids[1]}, so their cells "
                "cannot be compared; view them one at a time"
            )
        self._recordings, self._tapes = (a, b), [Tape(Journal(a)), Tape(Journal(b))]
        self._ruler = a.ruler.joined(b.ruler)
        self._position: int | None = None
        self._known = difference

    @property
    def tapes(self) -> list[Tape]:
        return self._tapes

    @property
    def ruler(self) -> Ruler:
        return self._ruler

    @property
    def position(self) -> int:
        # Comparing long runs takes a while, so it waits until the page is open.
        if self._position is None:
            self._position = 0
            with suppress(replay.DamagedReplay):  # The page must open to give its verdict.
                self.jump(Jump())
        return self._position

    @property
    def end(self) -> int:
        return self.ruler.position(max(each.replay.last_generation for each in self._recordings))

    def seek(self, position: int) -> None:
        generation, edits = self.ruler.locate(position)
        # Both are read before either is shown, so that a damaged frame cannot part the two.
        moments = [
            tape.moment(min(max(each.ruler.position(generation, edits), 0), each.end))
            for tape, each in zip(self.tapes, self._recordings, strict=True)
        ]
        for tape, moment in zip(self.tapes, moments, strict=True):
            tape.show(moment)
        self._position = position

    def step(self, steps: int) -> Effect:
        self.seek(min(self.position + steps, self.end))
        return Effect(pause=self.position == self.end)

    def go(self, generation: int) -> Effect:
        first, last = self.ruler.first, self.ruler.locate(self.end)[0]
        if not first <= generation <= last:
            raise InputError(WORDS["outside_runs"].format(first=first, last=last))
        self.seek(self.ruler.position(generation))
        return Effect(pause=True)

    def jump(self, action: Jump) -> Effect:
        first = self._difference.first
        generation = first.generation if first else self._first_unlike_setting()
        for position in range(
            self.ruler.position(generation, 0), self.ruler.position(generation) + 1
        ):
            self.seek(position)
            codes = difference_codes(*(tape.world for tape in self.tapes))
            if codes[codes != BOTH].any():
                break
        return Effect(pause=True, select=first.cell if first else None)

    def change(self, action: Change, discard: bool) -> Effect:
        raise InputError("a comparison cannot be edited; view one of the replays to branch from it")

    def details(self, sight: Sight) -> tuple[dict[str, Any], list[Pane]]:
        generation, difference = self.ruler.locate(self.position)[0], self._difference
        names = run_names(*(each.replay.path for each in self._recordings))
        panes = [
            tape.pane(sight, last_step_first=True).described(letter=letter, tint=tint, name=name)
            for (letter, tint), tape, name in zip(_LETTERS.items(), self.tapes, names, strict=True)
        ]
        cell: Cell | None = difference.first.cell if difference.first else None
        comparison = {"verdict": verdict(difference), "settings": difference.settings, "cell": cell}
        panes.append(self._difference_pane(generation, sight))
        return {"comparison": comparison, "offers": []}, panes

    @cached_property
    def _difference(self) -> replay.Difference:
        a, b = self._recordings
        return self._known or replay.diff(a.replay, b.replay)

    def _first_unlike_setting(self) -> int:
        """Where to look when no cell differs: a later change of settings, or the shorter end."""
        difference = self._difference
        later = [each.generation for each in difference.settings if each.generation is not None]
        ends = {each.replay.last_generation for each in self._recordings}
        return min(later or (ends if len(ends) > 1 else [self.ruler.first]))

    def _difference_pane(self, generation: int, sight: Sight) -> Pane:
        a, b = (tape.world for tape in self.tapes)
        codes = difference_codes(a, b)
        if a.generation == b.generation == generation:
            caption = _caption(int((a.board != b.board).sum()), int((codes == EVIDENCE).sum()))
        else:
            codes[:], caption = 0, WORDS["not_in_both"]
        return difference_pane(codes, a, sight).described(name=WORDS["difference"], caption=caption)


def _caption(boards: int, evidence: int) -> str:
    """From how many cells differ on the boards, and how many only in their evidence."""
    if boards:
        return WORDS["cell_differs" if boards == 1 else "cells_differ"].format(count=boards)
    words = WORDS["evidence_of_cell" if evidence == 1 else "evidence_of_cells"]
    return words.format(count=evidence) if evidence else WORDS["none_differs"]
