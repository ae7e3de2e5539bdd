"""The lattice: its size, its edges and who neighbors whom."""

import operator
import re
from dataclasses import dataclass
from typing import Literal, TypeAlias, TypeVar, get_args

import numpy as np
from numpy.typing import NDArray

from .errors import InputError, unknown

Topology: TypeAlias = Literal["torus", "bounded"]
Cell: TypeAlias = tuple[int, int]
"""`(x, y)`, from 0 at the top left."""
Cells: TypeAlias = NDArray[np.uint8]
"""One value per cell, indexed `[y, x]`."""
Mask: TypeAlias = NDArray[np.bool_]
Size: TypeAlias = int | tuple[int, int] | str
_Array = TypeVar("_Array", bound=NDArray[np.generic])

MIN_SIDE, MAX_SIDE = 3, 8192
TOPOLOGIES: tuple[Topology, ...] = get_args(Topology)


@dataclass(frozen=True)
class Grid:
    width: int
    height: int
    topology: Topology = "torus"

    def __post_init__(self) -> None:
        if not all(MIN_SIDE <= side <= MAX_SIDE for side in self.shape):
            raise InputError(
                f"size {self} is out of range", f"use sides of {MIN_SIDE} to {MAX_SIDE}"
            )

    def __str__(self) -> str:
        return f"{self.width}x{self.height}"

    @property
    def shape(self) -> tuple[int, int]:
        return self.height, self.width

    @property
    def cells(self) -> int:
        return self.width * self.height

    def require(self, cell: Cell) -> Cell:
        x, y = map(operator.index, cell)
        if not (0 <= x < self.width and 0 <= y < self.height):
            raise InputError(
                f"cell {x},{y} is outside the {self} board",
                f"use 0,0 to {self.width - 1},{self.height - 1}",
            )
        return x, y

    def beside(self, cell: Cell, dx: int, dy: int) -> Cell | None:
        """The cell `dx` to the right and `dy` below; None outside a bounded board."""
        x, y = cell[0] + dx, cell[1] + dy
        wrapped = x % self.width, y % self.height
        return wrapped if self.topology == "torus" or wrapped == (x, y) else None

    def around(self, cell: Cell, radius: int = 1) -> tuple[Cell, ...]:
        """The other cells within `radius` of `cell`, in reading order."""
        offsets = range(-radius, radius + 1)
        near = dict.fromkeys(self.beside(cell, dx, dy) for dy in offsets for dx in offsets)
        return tuple(each for each in near if each and each != cell)

    def widen(self, cells: Mask) -> Mask:
        """`cells` together with their neighbors."""
        padded = np.pad(cells, 1, "wrap") if self.topology == "torus" else np.pad(cells, 1)
        rows = padded[:-2] | padded[1:-1] | padded[2:]
        return rows[:, :-2] | rows[:, 1:-1] | rows[:, 2:]

    def require_board(self, values: object, what: str = "the board") -> Cells:
        """A read-only copy of `values`, which must be 0s and 1s in this grid's shape."""
        board = np.asarray(values)
        if board.shape != self.shape:
            raise InputError(
                f"{what} has shape {board.shape}", f"a {self} world needs {self.shape}"
            )
        return read_only(small_integers(board, 1, what))


def parse_size(size: Size) -> tuple[int, int]:
    """`(width, height)` from a side, a pair, `"N"` or `"WxH"`."""
    text = "x".join(map(str, np.ravel(np.array(size, object))))
    if match := re.fullmatch(r"\s*(\d{1,9})\s*(?:[xX×]\s*(\d{1,9})\s*)?", text):
        return int(match[1]), int(match[2] or match[1])
    raise InputError(f"size {size!r} is not a size", "give N or WxH, such as 120 or 160x80")


def parse_topology(name: str) -> Topology:
    for topology in TOPOLOGIES:
        if name.strip().lower() == topology:
            return topology
    raise unknown("topology", name, TOPOLOGIES)


def small_integers(values: NDArray[np.generic], bits: int, what: str) -> Cells:
    """A uint8 copy of `values`, refused if one of them does not fit in `bits`."""
    if values.dtype.kind not in "biuf":
        raise InputError(f"{what} holds {values.dtype} values", "give whole numbers")
    with np.errstate(invalid="ignore"):
        narrow = values.astype(np.uint8, order="C")
    if narrow.max(initial=0) >> bits or not np.array_equal(narrow, values):
        *_, y, x = where = np.argwhere((narrow >> bits != 0) | (narrow != values))[0]
        raise InputError(
            f"{what} holds {values[tuple(where)]} at cell {x},{y}",
            f"give whole numbers from 0 to {2**bits - 1}",
        )
    return narrow


def read_only(array: _Array) -> _Array:
    array.flags.writeable = False
    return array


def live_box(cells: NDArray[np.integer] | Mask) -> tuple[slice, slice]:
    """The rows and the columns of the smallest box around everything that is not zero."""
    rows, columns = np.flatnonzero(cells.any(axis=1)), np.flatnonzero(cells.any(axis=0))
    if not rows.size:
        return slice(0, 0), slice(0, 0)
    return slice(int(rows[0]), int(rows[-1]) + 1), slice(int(columns[0]), int(columns[-1]) + 1)


def first_cell(cells: Cells | Mask) -> Cell:
    """The first cell in row order that is not zero."""
    y, x = divmod(int(cells.astype(bool, copy=False).argmax()), cells.shape[1])
    return x, y


def middle_corner(cells: Cells, grid: Grid) -> Cell:
    """Where the top left of `cells` lies when they are centered on the board."""
    height, width = cells.shape
    return grid.width // 2 - width // 2, grid.height // 2 - height // 2
