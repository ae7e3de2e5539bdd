"""A permanent pairing of cells."""

import hashlib
from functools import cached_property
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from .errors import InputError
from .grid import Cell, Grid, Mask, read_only

_Index = TypeVar("_Index", bound=np.integer)
_CELLS_AT_ONCE = 1 << 15


class Matching:
    """`partners[y * width + x]` is the flat index of that cell's counterpart."""

    def __init__(self, partners: NDArray[np.uint32], width: int) -> None:
        self.partners = read_only(np.ascontiguousarray(partners, np.uint32))
        self.width = width

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Matching) and np.array_equal(self.partners, other.partners)

    def __hash__(self) -> int:
        return hash(self.digest)

    @cached_property
    def digest(self) -> bytes:
        return hashlib.sha256(self.partners.astype("<u4", copy=False).data).digest()

    @cached_property
    def flaw(self) -> tuple[Cell, str] | None:
        """The first cell that keeps this from being a perfect matching, and why."""
        if self._is_perfect():
            return None
        own = np.arange(len(self.partners), dtype=np.uint32)
        for wrong, reason in (
            (self.partners >= len(own), "is paired with a cell outside the board"),
            (self.partners == own, "is paired with itself"),
            (self.partners.take(self.partners, mode="clip") != own, "is not its partner's partner"),
        ):
            if wrong.any():
                x, y = self._cell(int(wrong.argmax()))
                return (x, y), f"cell {x},{y} {reason}"
        return None

    def require_perfect(self) -> None:
        if self.flaw:
            raise InputError(f"the matching is not perfect: {self.flaw[1]}; pair every cell once")

    def counterpart(self, cell: Cell) -> Cell:
        return self._cell(int(self.partners[cell[1] * self.width + cell[0]]))

    def counterparts(self, cells: Mask) -> Mask:
        return cells.ravel().take(self.partners).reshape(cells.shape)

    def _is_perfect(self) -> bool:
        """Whether half of the cells name a later one that names them back, which covers all."""
        pairs, cells = 0, len(self.partners)
        for start in range(0, cells, _CELLS_AT_ONCE):
            part = self.partners[start : start + _CELLS_AT_ONCE]
            firsts = np.flatnonzero(part > np.arange(start, start + len(part), dtype=np.uint32))
            named_back = self.partners.take(part.take(firsts), mode="clip")
            if part.max() >= cells or (named_back != firsts + start).any():
                return False
            pairs += len(firsts)
        return 2 * pairs == cells

    def _cell(self, index: int) -> Cell:
        return index % self.width, index // self.width


def paired(order: NDArray[_Index]) -> NDArray[_Index]:
    """Each cell's partner, pairing the first two cells of `order`, the next two, and so on."""
    partners = np.empty_like(order)
    partners[order[0::2]] = order[1::2]
    partners[order[1::2]] = order[0::2]
    return partners


def checked_matching(values: object, grid: Grid) -> Matching:
    """A perfect matching from flat indices, given as one row or in the board's shape."""
    partners = np.asarray(values)
    if partners.dtype.kind not in "iu" or partners.shape not in ((grid.cells,), grid.shape):
        raise InputError(
            f"the matching holds {partners.dtype} in shape {partners.shape}; "
            f"give {grid.cells} integers, each y * width + x"
        )
    outside = (partners < 0) | (partners >= grid.cells)
    narrow = partners.astype(np.uint32)
    narrow[outside] = grid.cells
    matching = Matching(narrow.ravel(), grid.width)
    matching.require_perfect()
    return matching
