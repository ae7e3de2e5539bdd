"""A case, its request, and a program's reply to it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

import msgspec
import numpy as np

from ....kernels import AnyFamily, Cell, Cells, Grid, LifeReplayError, Rules, World
from ....kernels.grid import Mask, first_cell
from ....kernels.packing import OCCUPANCY
from ...diffing.stages import earliest_stage
from ...diffing.surroundings import Indexes

Arrays: TypeAlias = dict[str, Cells]
"""The board, as `occupancy`, and any evidence."""

_DIGITS = b"0123456789abcdef"
_SPELLED = _DIGITS.ljust(256)
_READ = bytes(_DIGITS.find(bytes([code]).lower()) % 256 for code in range(256))


class ProgramError(LifeReplayError):
    """The program under test gave no usable reply."""


@dataclass(frozen=True, eq=False)
class Case:
    family: AnyFamily
    rules: Rules
    grid: Grid
    board: Cells
    matching: Indexes | None
    generation: int = 0
    steps: int = 1

    @cached_property
    def before(self) -> World:
        return World.create(
            self.family,
            cells=self.board,
            topology=self.grid.topology,
            rules=self.rules.changes(),
            seed=None,
            name="conformance case",
            matching=self.matching,
            generation=self.generation,
        )

    @cached_property
    def after(self) -> World:
        return self.before.step(self.steps)

    @cached_property
    def expected(self) -> Arrays:
        return {OCCUPANCY: self.after.board, **(self.after.evidence or {})}

    def request(self) -> dict[str, Any]:
        return {
            "family": self.family.name,
            "rules": msgspec.json.decode(msgspec.json.encode(self.rules)),
            "topology": self.grid.topology,
            "width": self.grid.width,
            "height": self.grid.height,
            "generation": self.generation,
            "steps": self.steps,
            "board": digits(self.board),
            **({} if self.matching is None else {"matching": self.matching.tolist()}),
        }


class Skip(NamedTuple):
    reason: str


class Mistake(NamedTuple):
    """A case that the program got wrong."""

    case: Case
    theirs: Arrays
    array: str
    """The earliest stage that is wrong."""

    @property
    def wrong(self) -> Mask:
        return np.not_equal(self.theirs[self.array], self.case.expected[self.array])

    @property
    def cell(self) -> Cell:
        return first_cell(self.wrong)


def mistake_in(case: Case, theirs: Arrays | Skip) -> Mistake | None:
    if isinstance(theirs, Skip):
        return None
    wrong = [name for name in theirs if not np.array_equal(theirs[name], case.expected[name])]
    return Mistake(case, theirs, earliest_stage(case.family, case.rules, wrong)) if wrong else None


def digits(cells: Cells) -> str:
    return cells.tobytes().translate(_SPELLED).decode()


def cells_of(text: str) -> Cells:
    """The value of each digit, or 255 for what is none."""
    return np.frombuffer(text.encode("ascii", "replace").translate(_READ), np.uint8)


def spelled_reply(arrays: Arrays) -> dict[str, Any]:
    evidence = {name: digits(cells) for name, cells in arrays.items()}
    return {"board": evidence.pop(OCCUPANCY), "evidence": evidence}


class _Reply(msgspec.Struct):
    board: str | None = None
    evidence: Mapping[str, str] | None = None
    skip: str | None = None


def read_reply(case: Case, values: object) -> Arrays | Skip:
    """The arrays of a decoded reply, which is refused unless it keeps to the protocol."""
    remedy = 'reply with {"board": "0110..."} or {"skip": "why"}'
    try:
        reply = msgspec.convert(values, _Reply)
    except msgspec.ValidationError as error:
        raise ProgramError(f"the reply has the wrong form ({error}); {remedy}") from None
    if reply.skip is not None:
        return Skip(reply.skip[:200])
    if reply.board is None:
        raise ProgramError(f"the reply has no board; {remedy}")
    for name in (reply.evidence or {}).keys() - case.family.evidence.keys():
        raise ProgramError(
            f"the reply has evidence named {name[:60]!r}; "
            f"choose from {', '.join(case.family.evidence)}"
        )
    texts = {OCCUPANCY: reply.board, **(reply.evidence or {})}
    return {name: _cells(case, name, text) for name, text in texts.items()}


def _cells(case: Case, name: str, text: str) -> Cells:
    what = f"the reply's {'board' if name == OCCUPANCY else name}"
    if len(text) != case.grid.cells:
        raise ProgramError(
            f"{what} has {len(text):,} characters; "
            f"give one digit for each of the {case.grid.cells:,} cells"
        )
    cells = cells_of(text)
    bits = case.family.arrays[name]
    if cells.max() >> bits:
        remedy = "give only 0 and 1" if bits == 1 else "give one digit a cell, a to f for 10 to 15"
        raise ProgramError(f"{what} holds {text[np.flatnonzero(cells >> bits)[0]]!r}; {remedy}")
    return cells.reshape(case.grid.shape)
