"""The first cut of a board: cells that touch at some time in the watched Steps stay together."""

from typing import TypeAlias

import numpy as np

from .catalog import WATCHED_STEPS
from .outlook import Outlook
from .regions import regions_at
from .shapes import Integers, Shape, shape_of

Group: TypeAlias = list[int]
"""The numbers of some clumps."""

MAX_SIDE, MAX_CELLS = 1024, 2048
"""The limits of an object, with any neighbors that it must be tried with."""


class Clumps:
    """Clump `n` is the `sizes[n]` cells of `places` that end at `stops[n]`."""

    def __init__(self, outlook: Outlook) -> None:
        self.grid, self.wraps = outlook.grid, outlook.wraps
        self.envelope = outlook.envelope(WATCHED_STEPS)
        places = self.envelope.ravel().nonzero()[0]
        regions = regions_at(self.envelope, self.wraps, places)
        self.places = places[regions.argsort(kind="stable")]
        sizes = np.bincount(regions)
        self.sizes = sizes[sizes > 0]
        self.stops = self.sizes.cumsum()
        self.states = outlook.watched(self.places)

    def places_of(self, group: Group) -> Integers:
        return self.places[self._cells(group)]

    def population(self, group: Group) -> int:
        return int(np.count_nonzero(self.states[0, self._cells(group)]))

    def shape(self, group: Group) -> Shape:
        """Their live cells, joined up across the seams.

        It is empty if they are too large for an object, or go all the way round a torus.
        """
        cells = self._cells(group)
        alive = self.states[0, cells].view(bool)
        if np.count_nonzero(alive) > MAX_CELLS:
            return frozenset()
        y, x = np.divmod(self.places[cells], self.grid.width)
        if self.wraps:
            for along, side in (x, self.grid.width), (y, self.grid.height):
                gap, first = _widest_gap(along, side)
                if not gap:
                    return frozenset()
                along[along < first] += side
        fits = max(x.max() - x.min(), y.max() - y.min()) < MAX_SIDE
        return shape_of(x[alive], y[alive]) if fits else frozenset()

    def meet_edge(self, group: Group, radius: int) -> bool:
        """Whether they are within `radius` of a wall, or of themselves round a torus."""
        axes = zip(np.divmod(self.places_of(group), self.grid.width), self.grid.shape, strict=True)
        if self.wraps:
            return any(_widest_gap(along, side)[0] < 2 * radius for along, side in axes)
        return any(along.min() < radius or along.max() >= side - radius for along, side in axes)

    def _cells(self, group: Group) -> Integers:
        return spans(self.stops[group], self.sizes[group])


def spans(stops: Integers, sizes: Integers) -> Integers:
    """The ranges of these `sizes` that end at `stops`, one after another."""
    indices: Integers = (stops - sizes.cumsum()).repeat(sizes)
    indices += np.arange(len(indices))
    return indices


def _widest_gap(along: Integers, side: int) -> tuple[int, int]:
    """The most unused coordinates in a row on a circle of `side`, and the used one after them."""
    used = np.bincount(along).nonzero()[0]
    gaps = used - np.concatenate([used[-1:] - side, used[:-1]]) - 1
    return int(gaps.max()), int(used[gaps.argmax()])
