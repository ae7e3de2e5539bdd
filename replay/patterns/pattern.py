"""A pattern, whatever format it came from, and the limits that every reader keeps."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...kernels.errors import InputError
from ...kernels.grid import MAX_SIDE, Cells, Grid

# The largest soup takes 1.4 million lines as a macrocell file.
MAX_LINES = 2_000_000


@dataclass(frozen=True, eq=False)
class Pattern:
    """A drawing of cells, `[y, x]`, with what its file says about the world around it.

    `position` is the `x, y` of the drawing's top left in Golly's coordinates, whose origin is
    the middle of the grid.
    """

    cells: Cells
    name: str = "pattern"
    rule: str | None = None
    grid: Grid | None = None
    position: tuple[int, int] | None = None

    @property
    def population(self) -> int:
        return int(np.count_nonzero(self.cells))


class Piece(NamedTuple):
    """Some cells of a pattern, whose top left is at `x, y`."""

    x: int
    y: int
    cells: Cells


def no_cells() -> Cells:
    return np.zeros((0, 0), np.uint8)


def check_extent(width: int, height: int, *, at_least: bool = False) -> None:
    if max(width, height) > MAX_SIDE:
        extent = "x".join(f"{side:.9g}" for side in (width, height))
        raise InputError(
            f"the pattern spans {'at least ' * at_least}{extent} cells and the largest board is "
            f"{MAX_SIDE}x{MAX_SIDE}; save a smaller part of it"
        )


def check_lines(count: int) -> None:
    if count > MAX_LINES:
        raise InputError(f"more than {MAX_LINES:,} lines; save the pattern as RLE")


def split_lines(text: str) -> list[str]:
    check_lines(text.count("\n"))
    return text.split("\n")


def overlaid(pieces: Sequence[Piece]) -> tuple[Cells, tuple[int, int]]:
    """The smallest box that holds all the pieces, and its top left."""
    if not pieces:
        return no_cells(), (0, 0)
    left, top = min(each.x for each in pieces), min(each.y for each in pieces)
    width = max(x + cells.shape[1] for x, _, cells in pieces) - left
    height = max(y + cells.shape[0] for _, y, cells in pieces) - top
    check_extent(width, height)
    whole = np.zeros((height, width), np.uint8)
    for x, y, cells in pieces:
        rows, columns = cells.shape
        place = whole[y - top : y - top + rows, x - left : x - left + columns]
        place |= cells
    return whole, (left, top)
