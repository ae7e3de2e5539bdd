"""What a world starts from. This is the only place that draws random numbers."""

import math
from dataclasses import dataclass, replace
from numbers import Integral, Real
from typing import Any

import numpy as np

from .engine.code import Array, Code
from .engine.compiler import address, run_kernel
from .errors import InputError
from .grid import Cells, Grid, live_box, middle_corner, read_only
from .matching import Matching, paired

DEFAULT_SEED, DEFAULT_DENSITY = 1, 0.3
MAX_SEED = 2**64 - 1
MAX_NAME_LENGTH = 200
SOUP = "soup"
_SOUP_STREAM, _MATCHING_STREAM = 0, 1
_DRAWS_AT_ONCE = 1 << 16


@dataclass(frozen=True, eq=False)
class Opening:
    """A recipe for generation 0: given cells, a seeded soup, or the cells over the soup."""

    name: str = SOUP
    seed: int | None = DEFAULT_SEED
    """None when the cells came from elsewhere."""
    density: float | None = DEFAULT_DENSITY
    """None for no soup."""
    cells: Cells | None = None

    def __post_init__(self) -> None:
        seed: object = self.seed
        density: object = self.density
        if seed is not None and not (isinstance(seed, Integral) and 0 <= int(seed) <= MAX_SEED):
            raise InputError(
                f"seed {seed!r} is out of range", f"use a whole number, 0 to {MAX_SEED}"
            )
        if density is not None and not (isinstance(density, Real) and 0 <= float(density) <= 1):
            raise InputError(f"density {density!r} is out of range", "use 0 to 1, such as 0.3")

    def board(self, grid: Grid) -> Cells:
        if self.density is None:
            board = np.zeros(grid.shape, np.uint8)
        else:
            board = soup(grid, self._required_seed(), self.density)
        if self.cells is not None:
            board |= self.cells
        return read_only(board)

    def matching(self, grid: Grid) -> Matching:
        return seeded_matching(grid, self._required_seed())

    def changed(self, **changes: Any) -> "Opening":
        """This opening with other fields. If it has no cells, it is named as a soup.

        That happens to one read from a replay, which stores no pattern apart from its soup.
        """
        if changes.get("cells", self.cells) is None:
            changes.setdefault("name", SOUP)
        return replace(self, **changes)

    def fitted(self, grid: Grid) -> "Opening":
        """This opening with its cells centered on a board of another size."""
        if self.cells is None or self.cells.shape == grid.shape:
            return self.changed()
        live = self.cells[live_box(self.cells)]
        (height, width), (left, top) = live.shape, middle_corner(live, grid)
        if width > grid.width or height > grid.height:
            raise InputError(
                f"the opening is {width}x{height} and does not fit {grid}", "use a larger size"
            )
        board = np.zeros(grid.shape, np.uint8)
        board[top : top + height, left : left + width] = live
        return replace(self, cells=read_only(board))

    def _required_seed(self) -> int:
        if self.seed is None:
            raise InputError("this opening has no seed to draw a soup or matching from; give one")
        return self.seed


def _stream(seed: int, index: int) -> "np.random.PCG64":
    return np.random.PCG64(np.random.SeedSequence(seed, spawn_key=(index,)))


def soup(grid: Grid, seed: int, density: float) -> Cells:
    """The random board of a seed, in which each cell is alive with the chance `density`."""
    stream = _stream(seed, _SOUP_STREAM)
    threshold = math.ceil(float(density) * 2**53) << 11  # Only the top 53 bits of a draw count.
    cells = np.empty(grid.cells, np.uint8)
    for start in range(0, grid.cells, _DRAWS_AT_ONCE):
        part = cells[start : start + _DRAWS_AT_ONCE]
        np.less(stream.random_raw(len(part)), threshold, out=part.view(np.bool_))
    return cells.reshape(grid.shape)


def seeded_matching(grid: Grid, seed: int) -> Matching:
    """Shuffle the cells by Fisher and Yates, and pair each two that then stand together."""
    stream, order = _stream(seed, _MATCHING_STREAM), np.arange(grid.cells, dtype=np.uint32)
    for last in range(grid.cells - 1, 0, -_DRAWS_AT_ONCE):
        draws = stream.random_raw(min(_DRAWS_AT_ONCE, last))
        run_kernel(_write_swaps, address(order), last, address(draws), len(draws))
    return Matching(paired(order), grid.width)


def _write_swaps(code: Code) -> None:
    """Write the kernel that does one of the shuffle's swaps for each draw."""
    entries, last, draws, count = code.arguments
    order = Array(entries, 32)
    with code.loop(count) as done:
        i = last - done
        j = Array(draws)[done] % (i + 1)
        order[i], order[j] = order[j], order[i]
