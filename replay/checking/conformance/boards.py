"""Boards and matchings to ask about."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from ....kernels import Cells, Grid
from ...diffing.surroundings import Indexes

PATCH = 3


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


def paired(order: Indexes) -> Indexes:
    """The matching that pairs the first two cells of `order`, the next two, and so on."""
    partners = np.empty_like(order)
    partners[order[0::2]], partners[order[1::2]] = order[1::2], order[0::2]
    return partners


def regular_matchings(grid: Grid) -> list[Indexes]:
    """Pairs side by side, one above the other, across the ends of rows, and mirrored."""
    cells = np.arange(grid.cells)
    columns = cells.reshape(grid.shape).T.ravel()
    return [paired(cells), paired(columns), paired(np.roll(cells, 1)), cells[::-1]]


def contrived_matching(rng: Generator, kinds: Cells) -> Indexes:
    """A matching that sends chosen kinds of cell into some patches, however rare those are.

    A patch's middle gets a partner of any kind, and the cells around it a mix of two kinds.
    """
    rows, columns = (side // PATCH for side in kinds.shape)
    cells = np.arange(kinds.size).reshape(kinds.shape)[: rows * PATCH, : columns * PATCH]
    patches = cells.reshape(rows, PATCH, columns, PATCH).swapaxes(1, 2).reshape(-1, PATCH**2)
    patches = rng.permutation(patches)[: max(1, len(patches) // 5)]
    picks = rng.choice(np.unique(kinds), (len(patches), 3))
    mixed = rng.random(patches.shape) < rng.random((len(patches), 1))
    wanted = np.where(mixed, picks[:, :1], picks[:, 1:2])
    wanted[:, PATCH**2 // 2] = picks[:, 2]

    spare = rng.permutation(np.setdiff1d(np.arange(kinds.size), patches, assume_unique=True))
    pairs = []
    for kind in np.unique(wanted):
        takers, givers = patches[wanted == kind], spare[kinds.ravel()[spare] == kind]
        pairs.append(np.column_stack([takers[: len(givers)], givers[: len(takers)]]).ravel())
    taken = np.concatenate(pairs)
    rest = np.setdiff1d(np.arange(kinds.size), taken, assume_unique=True)
    return paired(np.concatenate([taken, rng.permutation(rest)]))
