"""What a world starts from. This is the only place that draws random numbers."""

import math
from dataclasses import dataclass, replace
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .errors import InputError
from .grid import Cells, Grid, read_only
from .matching import Matching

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
            raise InputError(f"seed {seed!r} is out of range", "use a whole number, 0 to 2**64 - 1")
        if density is not None and not (isinstance(density, Real) and 0 <= float(density) <= 1):
            raise InputError(f"density {density!r} is out of range", "use 0 to 1, such as 0.3")

    def board(self, grid: Grid) -> Cells:
        board = np.zeros(grid.shape, np.uint8)
        if self.density is not None:
            board = soup(grid, self._required_seed(), self.density)
        if self.cells is not None:
            board |= self.cells
        return read_only(board)

    def matching(self, grid: Grid) -> Matching:
        return seeded_matching(grid, self._required_seed())

    def changed(self, **changes: Any) -> "Opening":
        """Without cells it is only a soup: a replay stores no pattern apart from its soup."""
        if changes.get("cells", self.cells) is None:
            changes.setdefault("name", SOUP)
        return replace(self, **changes)

    def fitted(self, grid: Grid) -> "Opening":
        """This opening with its cells centered on a board of another size."""
        if self.cells is None or self.cells.shape == grid.shape:
            return self.changed()
        board = np.zeros(grid.shape, np.uint8)
        y, x = np.nonzero(self.cells)
        if len(x):
            width, height = np.ptp(x) + 1, np.ptp(y) + 1
            if width > grid.width or height > grid.height:
                raise InputError(
                    f"the opening is {width}x{height} and does not fit {grid}", "use a larger size"
                )
            left, top = grid.width // 2 - width // 2, grid.height // 2 - height // 2
            board[y - y.min() + top, x - x.min() + left] = 1
        return replace(self, cells=read_only(board))

    def _required_seed(self) -> int:
        if self.seed is None:
            raise InputError("this opening has no seed to draw a soup or matching from; give one")
        return self.seed


def _stream(seed: int, index: int) -> "np.random.PCG64":
    return np.random.PCG64(np.random.SeedSequence(seed, spawn_key=(index,)))


def soup(grid: Grid, seed: int, density: float) -> Cells:
    stream = _stream(seed, _SOUP_STREAM)
    threshold = math.ceil(float(density) * 2**53)
    cells = np.empty(grid.cells, np.uint8)
    for start in range(0, grid.cells, _DRAWS_AT_ONCE):
        part = cells[start : start + _DRAWS_AT_ONCE]
        np.less(stream.random_raw(len(part)) >> 11, threshold, out=part.view(np.bool_))
    return cells.reshape(grid.shape)


def seeded_matching(grid: Grid, seed: int) -> Matching:
    order = _shuffled(grid.cells, _stream(seed, _MATCHING_STREAM))
    partners = np.empty(grid.cells, np.uint32)
    partners[order[0::2]] = order[1::2]
    partners[order[1::2]] = order[0::2]
    return Matching(partners, grid.width)


def _shuffled(count: int, stream: "np.random.PCG64") -> NDArray[np.uint32]:
    """The result of a Fisher-Yates shuffle, without its sequential loop.

    Swap `i` leaves at `i` whatever its target held. That is what the previous swap with the
    same target brought there, or the target's own index if there was none.
    """
    own = np.arange(count, dtype=np.uint32)
    keys = np.zeros(count, np.uint64)
    keys[1:] = stream.random_raw(count - 1)[::-1]
    keys %= own + 1
    keys <<= 32
    keys |= own
    keys.sort()
    target, swap = (keys >> 32).astype(np.uint32), keys.astype(np.uint32)
    same_target = target[1:] == target[:-1]

    # `brought[i]` is what entry `i` held when its own swap came: follow the swaps into it.
    brought = own
    latest = np.flatnonzero(np.append(True, ~same_target))
    brought[target[latest]] = swap[latest]
    while not np.array_equal(earlier := brought.take(brought), brought):
        brought = earlier

    order = np.empty(count, np.uint32)
    order[swap] = np.append(np.where(same_target, brought.take(swap[1:]), target[:-1]), target[-1])
    return order
