"""What one viewer shows. It lives in the server, so a reload of the page keeps it."""

from abc import ABC, abstractmethod
from typing import Any

from msgspec.structs import replace

from ...kernels import InputError
from .journal import Journal
from .messages import Change, Effect, Go, Jump, Look, Move, Received, Request, Seek, Sight, Step
from .panes import Pane
from .ruler import Ruler
from .tape import Tape
from .words import WORDS

# However fast the page plays, a large board answers after a Step or a few.
_CELLS_PER_REQUEST = 1 << 24
# Going to a generation that the run has not reached takes a few seconds at most.
_MAX_STEPS_AHEAD, _MAX_CELLS_AHEAD = 1_000_000, 1 << 34
_MAX_EDIT_MARKS = 1000
_OVERTAKEN = "Another window had moved the run, so nothing was changed. This is where it stands."


class Session(ABC):
    """One or more tapes on one timeline. Not for use by two threads."""

    tapes: list[Tape]
    can_run_on: bool
    """Whether the visitor may go past the end."""
    revision = 0
    """Counts the actions that may have changed the state, so that a stale window is noticed."""

    @property
    @abstractmethod
    def ruler(self) -> Ruler: ...

    @property
    @abstractmethod
    def position(self) -> int: ...

    @property
    def end(self) -> int:
        journals = (tape.journal for tape in self.tapes)
        return self.ruler.position(max(each.ruler.locate(each.end)[0] for each in journals))

    @property
    def unsaved_edits(self) -> int:
        return len(self.tapes[0].journal.unsaved_after(0))

    def edited_runs(self) -> list[Journal]:
        """What stopping must save. Downloads do not count: a browser may have dropped the file."""
        return []

    @abstractmethod
    def seek(self, position: int) -> None: ...

    @abstractmethod
    def step(self, steps: int) -> Effect: ...

    @abstractmethod
    def jump(self, action: Jump) -> Effect: ...

    @abstractmethod
    def change(self, action: Change, discard: bool) -> Effect: ...

    @abstractmethod
    def details(self, sight: Sight) -> tuple[dict[str, Any], list[Pane]]:
        """What this kind of session adds to the state, and its panes."""

    def mark_received(self, receipt: int) -> None:  # noqa: B027
        """Note that a download has arrived."""

    def act(self, request: Request) -> Effect:
        """Carry out an action, unless it would change a state that its window has not seen."""
        action, overtaken = request.action, request.revision not in (None, self.revision)
        if isinstance(action, Look):
            return Effect(overtaken=overtaken)
        if overtaken and isinstance(action, Change):
            return Effect(note=_OVERTAKEN, overtaken=True)
        effect = self._carry_out(action, request.discard)
        self.revision += 1
        return replace(effect, overtaken=overtaken)

    def _carry_out(self, action: Move | Change | Received, discard: bool) -> Effect:
        match action:
            case Received():
                self.mark_received(action.receipt)
                return Effect()
            case Seek():
                self.seek(min(action.position, self.end))
                return Effect(pause=True)
            case Step():
                most = max(1, _CELLS_PER_REQUEST // self.tapes[0].world.grid.cells)
                return self.step(max(-self.position, min(action.steps, most)))
            case Go():
                return self._go(action.generation)
            case Jump():
                return self.jump(action)
            case _:
                return self.change(action, discard)

    def _go(self, generation: int) -> Effect:
        first, last = self.ruler.first, self.ruler.locate(self.end)[0]
        if self.can_run_on:
            last += min(_MAX_STEPS_AHEAD, _MAX_CELLS_AHEAD // self.tapes[0].world.grid.cells)
        if not first <= generation <= last:
            words = WORDS["out_of_reach" if self.can_run_on else "outside_runs"]
            raise InputError(words.format(generation=generation, first=first, last=last))
        self.seek(self.ruler.position(generation))
        return Effect(pause=True)

    def state(self, sight: Sight) -> tuple[dict[str, Any], list[Pane]]:
        (details, panes), grid = self.details(sight), self.tapes[0].world.grid
        state = {
            "revision": self.revision,
            "position": self.position,
            "end": self.end,
            "generation": self.ruler.locate(self.position)[0],
            "firstGeneration": self.ruler.first,
            "lastGeneration": self.ruler.locate(self.end)[0],
            "width": grid.width,
            "height": grid.height,
            "unsaved": self.unsaved_edits,
        }
        return state | details, panes

    def extend_chart(self) -> bool:
        """Count one more slice of the run, and tell whether that completes the chart."""
        for tape in self.tapes:
            tape.chart.extend()
        return all(tape.chart.complete for tape in self.tapes)

    def chart(self) -> dict[str, Any]:
        edits = range(len(self.ruler.edits))
        marked = edits[:: len(edits) // _MAX_EDIT_MARKS + 1]
        return {
            "complete": all(tape.chart.complete for tape in self.tapes),
            "end": self.end,
            "series": [self._series(tape) for tape in self.tapes],
            "edits": [self.ruler.edit_position(index) for index in marked],
        }

    def _series(self, tape: Tape) -> dict[str, Any]:
        starts = range(0, tape.chart.filled, tape.chart.bin_width)
        positions = [self.ruler.position(*tape.journal.ruler.locate(start)) for start in starts]
        return {"positions": positions, **tape.chart.bins()}
