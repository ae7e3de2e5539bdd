"""Laying patterns out on a board. Nothing is ever clipped."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...kernels import AnyFamily, Cell, Cells, Grid, InputError
from ...kernels.grid import MAX_SIDE, live_box, middle_corner
from ...kernels.world import DEFAULT_SIDE
from ..files.sources import blaming
from ..patterns import Pattern
from ..patterns.golly import centered
from ..patterns.pattern import Piece, overlaid
from .open_plane import allowed_size
from .toml_file import FLIPPED_AXES

# Half the pattern's length, within these bounds: a glider takes 4 Steps to cross a cell.
MIN_MARGIN, MAX_MARGIN = 40, 256


@dataclass(frozen=True)
class Placement:
    pattern: Pattern
    label: str
    """How messages name it."""
    at: Cell | None = None
    """The board's cell under the drawing's top left; None leaves that to the pattern."""


def oriented(pattern: Pattern, flip: str, rotate: int) -> Pattern:
    """Flip, then rotate clockwise by a multiple of 90 degrees."""
    if flip == "none" and not rotate:
        return pattern
    cells = np.rot90(np.flip(pattern.cells, FLIPPED_AXES[flip]), -rotate // 90)
    return replace(pattern, cells=cells, position=None)


def joined(placements: Sequence[Placement]) -> list[Placement]:
    """The placements, with all that have coordinates in their files drawn as one pattern.

    Centering each alone would lose the distances between them.
    """
    located = [p for p in placements if not p.at and p.pattern.position and p.pattern.cells.size]
    if len(located) < 2:
        return list(placements)
    label = f"{located[0].label} with the other files that have coordinates"
    patterns = [each.pattern for each in located]
    with blaming(label):
        cells, position = overlaid([Piece(*p.position, p.cells) for p in patterns if p.position])
    grid = next((each.grid for each in patterns if each.grid), None)
    whole = Placement(Pattern(cells, grid=grid, position=position), label)
    return [whole, *(each for each in placements if each not in located)]


def grown_size(placements: Sequence[Placement], family: AnyFamily) -> tuple[int, int]:
    """The default size, or as much more as leaves a margin around every pattern."""
    width, height = (max(sides) for sides in zip(*map(_room_for, placements), strict=True))
    return allowed_size(family, width, height)


def _room_for(placement: Placement) -> tuple[int, int]:
    height, width = placement.pattern.cells.shape
    margin = min(max(max(width, height) // 2, MIN_MARGIN), MAX_MARGIN)
    left, top = placement.at or (margin, margin)
    return _even_side(left + width + margin), _even_side(top + height + margin)


def _even_side(length: int) -> int:
    return min(max(length + length % 2, DEFAULT_SIDE), MAX_SIDE)


def compose(placements: Sequence[Placement], grid: Grid) -> Cells:
    """A board that is alive wherever one of the patterns is."""
    board = np.zeros(grid.shape, np.uint8)
    for placement in placements:
        _stamp(board, placement, grid)
    return board


def _stamp(board: Cells, placement: Placement, grid: Grid) -> None:
    rows, columns = live_box(placement.pattern.cells)
    live = placement.pattern.cells[rows, columns]
    height, width = live.shape
    if not live.size:
        return
    if width > grid.width or height > grid.height:
        raise InputError(
            f"{placement.label} is {width}x{height} and does not fit the {grid} board",
            "use a larger size",
        )
    corner = placement.at or _own_corner(placement.pattern, grid)
    x, y = (
        (corner[0] + columns.start, corner[1] + rows.start) if corner else middle_corner(live, grid)
    )
    if not (0 <= x <= grid.width - width and 0 <= y <= grid.height - height):
        raise InputError(
            f"{placement.label} is {width}x{height} and at {x},{y} does not fit the {grid} board",
            "move it or use a larger size",
        )
    board[y : y + height, x : x + width] |= live


def _own_corner(pattern: Pattern, grid: Grid) -> Cell | None:
    """Golly's place on the file's own grid, or else the middle; None if a dead border overhangs."""
    if pattern.position and pattern.grid and pattern.grid.shape == grid.shape:
        left, top = centered(grid.width, grid.height)
        return pattern.position[0] - left, pattern.position[1] - top
    height, width = pattern.cells.shape
    fits = width <= grid.width and height <= grid.height
    return middle_corner(pattern.cells, grid) if fits else None
