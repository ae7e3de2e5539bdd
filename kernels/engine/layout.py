"""Where each cell's bit lives while a circuit runs.

A plane is an array of 64-cell words, column after column, with the leftmost cell in the highest
bit. A border of one column and one row surrounds the board, so any neighbor is a fixed offset
away. A tile is `TILE_ROWS` words of one column, which the processor takes at once.
"""

from functools import lru_cache
from typing import Generic, NamedTuple, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from ..grid import Grid
from .compiler import address

Words: TypeAlias = NDArray[np.uint64]
N = TypeVar("N")
"""A number: an `int` where a kernel is called, and a `Value` where it is written."""

TILE_ROWS = 8
ALL_BITS = 2**64 - 1


class Geometry(NamedTuple, Generic[N]):
    """The first arguments of every kernel that works on planes."""

    width: N
    height: N
    torus: N
    columns: N
    stride: N
    """The words from one column to the next."""
    origin: N
    """The word of the top left cell."""
    words: N
    """The length of a plane."""
    column_masks: N
    """The address of a word for each column, with the bits that are cells."""
    row_masks: N
    """The address of a word for each row of a column: all ones, or zeros below the board."""


class Layout:
    """The planes of one grid. Get it from `layout_of`."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        columns, stride = -(-grid.width // 64), -(-(grid.height + 2) // TILE_ROWS) * TILE_ROWS
        self._masks = masks = np.full(columns + stride, ALL_BITS, np.uint64)
        masks[columns - 1] <<= -grid.width % 64
        masks[columns + grid.height :] = 0
        origin, torus = TILE_ROWS + stride, int(grid.topology == "torus")
        words, addresses = origin + (columns + 1) * stride, map(address, (masks, masks[columns:]))
        self.geometry: Geometry[int] = Geometry(
            grid.width, grid.height, torus, columns, stride, origin, words, *addresses
        )

    def new_planes(self, count: int, blank: bool = True) -> Words:
        """`[plane, word]`, placed so that no tile straddles two of the processor's cache lines."""
        length = count * self.geometry.words
        room = (np.zeros if blank else np.empty)(length + TILE_ROWS, np.uint64)
        start = -address(room) // 8 % TILE_ROWS
        return room[start : start + length].reshape(count, self.geometry.words)

    def cells(self, plane: Words) -> Words:
        """A `[column, y]` view of a plane, without its border."""
        at = self.geometry
        return plane[at.origin : at.words - at.stride].reshape(-1, at.stride)[:, : at.height]


layout_of = lru_cache(maxsize=64)(Layout)
