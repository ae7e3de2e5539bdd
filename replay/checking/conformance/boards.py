"""Boards and matchings to ask about."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from ....kernels import Cells, Grid
from ....kernels.matching import paired
from ...diffing.surroundings import Indexes

PATCH = 3
EVERY_3X3 = (np.arange(512)[:, np.newaxis] >> np.arange(9) & 1).astype(np.uint8).reshape(-1, 3, 3)


def soup(rng: Generator, grid: Grid, density: float | None = None) -> Cells:
    """Without a `density`, each 3x3 patch has its own, so that every count is common."""
    if density is not None:
        return (rng.random(grid.shape) < density).view(np.uint8)
    patches = rng.random([side // PATCH + 1 for side in grid.shape])
    densities = patches.repeat(PATCH, 0).repeat(PATCH, 1)
    densities[1::PATCH, 1::PATCH] = 0.5
    return (rng.random(grid.shape) < densities[: grid.height, : grid.width]).view(np.uint8)


def tiled(windows: Cells, background: Cells) -> Iterator[Cells]:
    """Copies of `background` with `[window, y, x]` laid side by side on them."""
    side = windows.shape[1]
    rows, columns = (length // side for length in background.shape)
    for first in range(0, len(windows), rows * columns) if rows * columns else ():
        board = background.copy()
        part = windows[first : first + rows * columns]
        places = board[: rows * side, : columns * side].reshape(rows, side, columns, side)
        row, column = np.divmod(np.arange(len(part)), columns)
        places[row, :, column] = part
        yield board


def regular_matchings(grid: Grid) -> list[Indexes]:
    """Pairs side by side, one above the other, across the ends of rows, and mirrored."""
    cells = np.arange(grid.cells)
    columns = cells.reshape(grid.shape).T.ravel()
    return [paired(cells), paired(columns), paired(np.roll(cells, 1)), cells[::-1]]
