"""The first cut of a board: cells that touch at some time in the watched Steps stay together."""

from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...grid import Mask
from ...packing import pack
from .outlook import Outlook
from .regions import Places, regions_of
from .shapes import Integers, Shape, shape_of

Group: TypeAlias = list[int]
"""The numbers of some clumps."""

MAX_SIDE, MAX_CELLS = 1024, 2048
"""The limits of an object, with any neighbors that it must be tried with."""
_INDICES_AT_ONCE = 1 << 20  # NumPy widens each to 8 bytes.


class Clumps:
    """Clump `n` is the `sizes[n]` cells of `places` that end at `stops[n]`."""

    def __init__(self, outlook: Outlook) -> None:
        self.grid, self.wraps = outlook.grid, outlook.wraps
        regions = regions_of(outlook.watched, outlook.grid)
        self.places, self.marks, self.stops, self._populations = regions

    @cached_property
    def sizes(self) -> Integers:
        return self.stops - self._starts

    def places_of(self, group: Group) -> Places:
        return self._gathered(self.places, group)

    def population(self, group: Group) -> int:
        return int(self._populations[group].sum())

    def mask(self, group: Group) -> Mask:
        mask, places = np.zeros(self.grid.cells, bool), self.places_of(group)
        for start in range(0, len(places), _INDICES_AT_ONCE):
            mask[places[start : start + _INDICES_AT_ONCE]] = True
        return mask.reshape(self.grid.shape)

    def regions_in(self, mask: Mask) -> Integers:
        """For each clump, which connected region of `mask` it is in. `mask` covers them all."""
        firsts, layers = self.places[self._starts], np.zeros_like(mask)
        layers.ravel()[firsts] = True
        boards = np.stack([pack(layers.view(np.uint8)), pack(mask.view(np.uint8))])
        del layers
        found = regions_of(boards, self.grid)
        order = found.places[found.marks[:, 0] == 0b11].argsort()
        regions: Integers = np.arange(len(found.stops)).repeat(found.populations)[order]
        return regions

    def shape(self, group: Group) -> Shape:
        """Their live cells, joined up across the seams.

        It is empty if they are too large for an object, or go all the way round a torus.
        """
        if self.population(group) > MAX_CELLS:
            return frozenset()
        y, x = np.divmod(self.places_of(group).astype(np.int64), self.grid.width)
        for along, side in (x, self.grid.width), (y, self.grid.height):
            if self.wraps and np.ptp(along) >= side // 2:
                gap, first = _widest_gap(along, side)
                if not gap:
                    return frozenset()
                along[along < first] += side
            if side >= MAX_SIDE and np.ptp(along) >= MAX_SIDE:
                return frozenset()
        alive = (self._gathered(self.marks, group)[:, 0] & 1).view(bool)
        return shape_of(x[alive], y[alive])

    def meet_edge(self, group: Group, radius: int) -> bool:
        """Whether they are within `radius` of a wall, or of themselves round a torus."""
        axes = zip(np.divmod(self.places_of(group), self.grid.width), self.grid.shape, strict=True)
        if self.wraps:
            return any(_widest_gap(along, side)[0] < 2 * radius for along, side in axes)
        return any(along.min() < radius or along.max() >= side - radius for along, side in axes)

    @cached_property
    def _starts(self) -> Integers:
        return np.concatenate([[0], self.stops[:-1]])

    @cached_property
    def _bounds(self) -> list[int]:
        return [0, *self.stops.tolist()]

    def _gathered(self, values: NDArray[Any], group: Group) -> NDArray[Any]:
        bounds = self._bounds
        return np.concatenate([values[bounds[clump] : bounds[clump + 1]] for clump in group])


def _widest_gap(along: NDArray[Any], side: int) -> tuple[int, int]:
    """The most unused coordinates in a row on a circle of `side`, and the used one after them."""
    used = np.bincount(along).nonzero()[0]
    gaps = used - np.concatenate([used[-1:] - side, used[:-1]])
    widest = gaps.argmax()
    return int(gaps[widest]) - 1, int(used[widest])
