"""The first cut of a board: cells that touch at some time in the watched Steps stay together."""

from functools import cached_property
from itertools import pairwise
from typing import TypeAlias

import numpy as np

from ...grid import Mask
from .catalog import WATCHED_STEPS
from .outlook import Outlook
from .regions import regions_at
from .shapes import ROW, Integers, Shape, shape_of

Group: TypeAlias = list[int]
"""The numbers of some clumps."""

MAX_SIDE = 1024
"""Of an object's bounding box."""

_STEP_BITS = (1 << np.arange(WATCHED_STEPS + 1, dtype=np.uint8))[:, np.newaxis]


class Clumps:
    """Clump `n` is the cells at `places`, or `x, y`, from `bounds[n]` up to `bounds[n + 1]`."""

    def __init__(self, outlook: Outlook) -> None:
        self._grid, self._wraps = outlook.grid, outlook.wraps
        self.envelope = outlook.envelope(WATCHED_STEPS)
        places = self.envelope.ravel().nonzero()[0]
        regions = regions_at(self.envelope, self._wraps, places)
        self.places = places[regions.argsort(kind="stable")]
        self.y, self.x = np.divmod(self.places, self._grid.width)
        sizes = np.bincount(regions)
        self.sizes = sizes[sizes > 0]
        self.bounds = np.concatenate([[0], self.sizes.cumsum()])
        self.starts = self.bounds[:-1]
        self._states = outlook.watched(self.places)

    def trails(self) -> list[bytes]:
        """A key for each clump, which tells its cells at each watched Step but not where it is."""
        history = np.bitwise_or.reduce(self._states * _STEP_BITS)
        data = (self._offsets << len(_STEP_BITS) | history).tobytes()
        return [data[start:stop] for start, stop in pairwise((8 * self.bounds).tolist())]

    def may_repeat(self) -> Mask:
        """Whether a watched Step gives the clump its present population and spread again."""
        count, total, squares = (
            np.add.reduceat(self._states * self._offsets**power, self.starts, axis=1)
            for power in range(3)
        )
        spread = count * squares - total * total
        # Offsets hold only to half way round a torus.
        may_wrap = self._wraps & (self.sizes >= min(self._grid.shape) // 2)
        again: Mask = (count == count[0]) & ((spread == spread[0]) | may_wrap)
        return np.asarray(again[1:].any(axis=0))

    def cells(self, clumps: Group) -> Integers:
        """The indices into `x` and `y` of the cells of some clumps."""
        sizes, stops = self.sizes[clumps], self.bounds[1:][clumps]
        cells: Integers = (stops - sizes.cumsum()).repeat(sizes)
        return cells + np.arange(len(cells))

    def population(self, clumps: Group) -> int:
        return int(np.count_nonzero(self._states[0, self.cells(clumps)]))

    def shape(self, clumps: Group) -> Shape:
        """Their live cells, joined up across the seams.

        It is empty if they are too large for an object, or go all the way round a torus.
        """
        cells = self.cells(clumps)
        x, y, alive = self.x[cells], self.y[cells], self._states[0, cells].view(bool)
        if self._wraps:
            for along, side in (x, self._grid.width), (y, self._grid.height):
                gap, first = _widest_gap(along, side)
                if not gap:
                    return frozenset()
                along[along < first] += side
        fits = max(x.max() - x.min(), y.max() - y.min()) < MAX_SIDE
        return shape_of(x[alive], y[alive]) if fits else frozenset()

    def meet_edge(self, clumps: Group, radius: int) -> bool:
        """Whether they are within `radius` of a wall, or of themselves round a torus."""
        cells = self.cells(clumps)
        axes = (self.x[cells], self._grid.width), (self.y[cells], self._grid.height)
        if self._wraps:
            return any(_widest_gap(along, side)[0] < 2 * radius for along, side in axes)
        return any(along.min() < radius or along.max() >= side - radius for along, side in axes)

    @cached_property
    def _offsets(self) -> Integers:
        """Each cell's place beside the first of its clump."""
        dx, dy = (each - each[self.starts].repeat(self.sizes) for each in (self.x, self.y))
        if self._wraps:
            width, height = self._grid.width, self._grid.height
            dx = (dx + width // 2) % width - width // 2
            dy = (dy + height // 2) % height - height // 2
        offsets: Integers = dy * ROW + dx
        return offsets


def _widest_gap(along: Integers, side: int) -> tuple[int, int]:
    """The most unused coordinates in a row on a circle of `side`, and the used one after them."""
    used = np.bincount(along).nonzero()[0]
    gaps = used - np.concatenate([used[-1:] - side, used[:-1]]) - 1
    return int(gaps.max()), int(used[gaps.argmax()])
