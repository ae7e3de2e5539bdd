"""A case, its request, and a program's reply to it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

import msgspec
import numpy as np

from ....kernels import AnyFamily, Cell, Cells, Grid, LifeReplayError, Matching, Rules, World
from ....kernels.grid import Mask, first_cell
from ....kernels.opening import Opening
from ....kernels.packing import OCCUPANCY, pack
from ....kernels.settings import Settings
from ....kernels.world import Start
from ...diffing.stages import earliest_stage
from ...diffing.surroundings import Indexes
from ...exchange.text_boards import DIGITS, as_digits

Arrays: TypeAlias = dict[str, Cells]
"""The board, as `occupancy`, and any evidence."""

_READ = bytes(DIGITS.find(bytes([code]).lower()) % 256 for code in range(256))


class ProgramError(LifeReplayError):
    """The program under test gave no usable reply."""

    request: dict[str, Any] | None = None
    stderr: tuple[str, ...] = ()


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
        """Built unchecked: the search for witnesses uses sizes that the family may refuse."""
        settings = Settings(self.rules, self.grid, None, None, "conformance case")
        partners = self.matching
        matching = None if partners is None else Matching(partners.astype("u4"), self.grid.width)
        start = Start(Opening(settings.opening, None, None, self.board))
        return World(self.family, settings, self.generation, pack(self.board), matching, start)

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
            "board": as_digits(self.board).decode(),
            **({} if self.matching is None else {"matching": self.matching.tolist()}),
        }


class Reply(NamedTuple):
    case: Case
    arrays: Arrays
    """Empty if the program skipped the case."""
    wrong_array: str = ""
    """The earliest stage that is wrong, if any is."""
    skip_reason: str = ""

    @property
    def wrong_cell(self) -> Cell:
        return first_cell(self.wrong_in(self.wrong_array))

    def wrong_in(self, array: str) -> Mask:
        return np.not_equal(self.arrays[array], self.case.expected[array])


Ask: TypeAlias = Callable[[Case], Reply]
"""Puts a case to the program under test."""


def _values(text: str) -> Cells:
    """The value of each digit, or 255 for what is none."""
    return np.frombuffer(text.encode("ascii", "replace").translate(_READ), np.uint8)


def spelled_reply(arrays: Arrays) -> dict[str, Any]:
    evidence = {name: as_digits(cells).decode() for name, cells in arrays.items()}
    return {"board": evidence.pop(OCCUPANCY), "evidence": evidence}


def arrays_of(spelled: Mapping[str, Any], width: int) -> Arrays:
    """The reverse of `spelled_reply`. It reads a request's board too."""
    texts = {OCCUPANCY: spelled["board"], **spelled.get("evidence", {})}
    return {name: _values(text).reshape(-1, width) for name, text in texts.items()}


class _Fields(msgspec.Struct):
    board: str | None = None
    evidence: Mapping[str, str] | None = None
    skip: str | None = None


def read_reply(case: Case, values: object) -> Reply:
    """A decoded reply set against ours. It is refused unless it keeps to the protocol."""
    remedy = 'reply with {"board": "0110..."} or {"skip": "why"}'
    try:
        reply = msgspec.convert(values, _Fields)
    except msgspec.ValidationError as error:
        raise ProgramError(f"the reply has the wrong form ({error}); {remedy}") from None
    if reply.skip is not None:
        return Reply(case, {}, skip_reason=reply.skip[:200])
    if reply.board is None:
        raise ProgramError(f"the reply has no board; {remedy}")
    for name in (reply.evidence or {}).keys() - case.family.evidence.keys():
        raise ProgramError(
            f"the reply has evidence named {name[:60]!r}; "
            f"choose from {', '.join(case.family.evidence)}"
        )
    texts = {OCCUPANCY: reply.board, **(reply.evidence or {})}
    arrays = {name: _cells(case, name, text) for name, text in texts.items()}
    wrong = [name for name in arrays if not np.array_equal(arrays[name], case.expected[name])]
    return Reply(case, arrays, earliest_stage(case.family, case.rules, wrong) if wrong else "")


def _cells(case: Case, name: str, text: str) -> Cells:
    what = f"the reply's {'board' if name == OCCUPANCY else name}"
    if len(text) != case.grid.cells:
        raise ProgramError(
            f"{what} has {len(text):,} characters; "
            f"give one digit for each of the {case.grid.cells:,} cells"
        )
    cells = _values(text)
    bits = case.family.arrays[name]
    if cells.max() >> bits:
        remedy = "give only 0 and 1" if bits == 1 else "give one digit a cell, a to f for 10 to 15"
        raise ProgramError(f"{what} holds {text[np.flatnonzero(cells >> bits)[0]]!r}; {remedy}")
    return cells.reshape(case.grid.shape)
