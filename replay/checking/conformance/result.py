"""What `conform` finds, as data and in words."""

from collections.abc import Iterator
from typing import Any, Literal

import msgspec
import numpy as np

from ....kernels import Cell, Cells, Explanation
from ....kernels.explanation import cell_text
from ....kernels.packing import OCCUPANCY
from ....kernels.rules import rules_text
from ...errors import Problem
from ...text import aligned, counted
from ..goldens import Check
from .protocol import arrays_of

_PICTURE_SIDE, _REQUEST_CHARACTERS, _REASONS_SHOWN = 20, 600, 5


class Failure(msgspec.Struct, frozen=True):
    request: dict[str, Any]
    """The smallest that the program got wrong."""
    array: str
    """The earliest stage that is wrong in the reply; `occupancy` is the board."""
    cell: Cell
    expected: dict[str, Any]
    reply: dict[str, Any]
    earlier_replies: tuple[dict[str, Any], ...]
    """For each smaller number of Steps."""
    explanation: Explanation
    """Of `cell`, by our Steps."""
    shared: tuple[str, ...]
    """What the wrong cells have in common."""

    def __str__(self) -> str:
        ours, theirs = (array[self.cell[::-1]] for array in self._arrays()[1:])
        return f"{self.array} at cell {cell_text(self.cell)} is {theirs:x}, and should be {ours:x}"

    def lines(self) -> Iterator[str]:
        request = self.request
        rules = rules_text(request["rules"])
        yield (
            f"Smallest case: {request['width']}x{request['height']} {request['topology']}, "
            f"{counted(request['board'].count('1'), 'live cell')}, "
            f"{counted(request['steps'], 'Step')} from generation {request['generation']}"
        )
        yield from [f"  {rules}"] if rules else []
        yield from ["", *self._picture(), "", f"Cell {cell_text(self.cell)}, as it should be:"]
        yield from aligned(list(self.explanation.sections())[1][1], "  ")
        if self.shared:
            yield from ["", f"What they share: {'; '.join(self.shared)}"]
        yield from ["", _request_line(request)]

    def _arrays(self) -> list[Cells]:
        """The board before, then ours and theirs of the wrong array."""
        parts = (self.request, OCCUPANCY), (self.expected, self.array), (self.reply, self.array)
        return [arrays_of(spelled, self.request["width"])[name] for spelled, name in parts]

    def _picture(self) -> list[str]:
        before, ours, theirs = self._arrays()
        marks = ".O" if (ours | theirs).max() < 2 else ".123456789abcdef"
        left, top = (
            max(0, min(at - _PICTURE_SIDE // 2, side - _PICTURE_SIDE))
            for at, side in zip(self.cell, before.shape[::-1], strict=True)
        )
        shown = np.s_[top : top + _PICTURE_SIDE, left : left + _PICTURE_SIDE]
        panels = (before, ".O"), (ours, marks), (theirs, marks), (ours != theirs, ".X")
        drawn = (map("".join, np.take(list(symbols), cells[shown])) for cells, symbols in panels)
        corner = f"from {left},{top}" if left or top else ""
        titles = corner, "before", f"our {self.array}", "yours", "wrong"
        return aligned([titles, *(("", *row) for row in zip(*drawn, strict=True))])


class Coverage(msgspec.Struct, frozen=True):
    """What the program got right."""

    cases: int
    cells: int
    settings: int
    every_setting: bool
    combinations: int
    """Of a cell's evidence values, under the default or given rules."""
    every_combination: bool
    """Whether all that can occur were met, under each of the settings."""
    topologies: tuple[str, ...]
    sizes: tuple[str, ...]
    """Smallest first."""
    latest_generation: int
    most_steps: int
    arrays: tuple[str, ...]

    def lines(self) -> list[str]:
        sizes = " to ".join(dict.fromkeys([self.sizes[0], self.sizes[-1]]))
        met = ": all that can occur, as under each setting" if self.every_combination else ""
        rows = [
            ("settings", f"{self.settings:,}" + ": all that are allowed" * self.every_setting),
            ("evidence", f"{counted(self.combinations, 'combination')} of a cell's values{met}"),
            (
                "boards",
                f"{counted(len(self.sizes), 'size')}, {sizes}; {', '.join(self.topologies)}",
            ),
            ("time", f"up to generation {self.latest_generation:,} and {self.most_steps} Steps"),
            ("compared", ", ".join(self.arrays)),
        ]
        return aligned(rows, "  ")


class Trouble(msgspec.Struct, frozen=True):
    """Why the program could not be checked."""

    message: str
    request: dict[str, Any] | None = None
    stderr: tuple[str, ...] = ()

    def lines(self) -> Iterator[str]:
        yield from [_request_line(self.request)] if self.request else []
        if self.stderr:
            yield from ["The end of its stderr:", *(f"  {line}" for line in self.stderr)]


class Conformance(msgspec.Struct, frozen=True):
    ok: bool
    family: str
    status: Literal["passed", "failed", "error"]
    summary: str
    failures: tuple[Failure, ...]
    """The run stops at its first mistake."""
    error: Trouble | None
    coverage: Coverage
    skipped: dict[str, int]
    """The cases that the program skipped, by its reason."""
    proof: tuple[str, ...]
    """What an exhaustive run proved, and what that assumes."""
    seconds: float

    def __str__(self) -> str:
        return "\n".join(self.lines())

    def as_check(self) -> Check:
        """The result as `write_junit` takes it."""
        problems = tuple(map(Problem, self.lines()))
        return Check(self.family, self.status, self.summary, problems, seconds=self.seconds)

    def lines(self) -> list[str]:
        lines = [f"{self.status if self.ok else self.status.upper()} {self.family}: {self.summary}"]
        lines += self.coverage.lines() if self.ok else []
        reasons = sorted(self.skipped.items(), key=lambda item: -item[1])[:_REASONS_SHOWN]
        lines += [f"  skipped {counted(count, 'case')}: {reason}" for reason, count in reasons]
        for section in (*(f.lines() for f in self.failures), self.proof):
            lines += ["", *section] if section else []
        if self.error and self.failures:
            lines += ["", f"Then {self.error.message}"]
        return [*lines, *(self.error.lines() if self.error else ())]


def _request_line(request: dict[str, Any]) -> str:
    text = msgspec.json.encode(request).decode()
    cut = "... (--json has it all)" * (len(text) > _REQUEST_CHARACTERS)
    return f"Request: {text[:_REQUEST_CHARACTERS]}{cut}"
