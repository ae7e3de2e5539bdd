"""What a world really does next, with its edges, counterparts and clocks.

A cell's place is `y * width + x`.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from ...engine.stepper import Stepper
from ...grid import Cells, Mask
from ...packing import OCCUPANCY, Packed, unpack
from ...world import World
from .catalog import WATCHED_STEPS
from .cycles import MAX_PERIOD
from .shapes import Integers

_BATCH_BYTES = 1 << 19  # Stays in the processor's cache.
_BITS = np.array([128 >> bit for bit in range(8)], np.uint8)


class Outlook:
    def __init__(self, world: World) -> None:
        self._world, self.grid, self.wraps = world, world.grid, world.grid.topology == "torus"
        coming = _next_boards(world.stepper(), WATCHED_STEPS)
        self._watched = np.concatenate([world.packed[np.newaxis], coming])

    def watched(self, places: Integers) -> Cells:
        """`[step, place]`: the states now and after each of the watched Steps."""
        alive: Mask = self._watched.take(places >> 3, axis=1) & _BITS[places & 7] != 0
        return alive.view(np.uint8)

    def envelope(self, steps: int) -> Mask:
        """The cells that are alive now or in the next `steps` Steps, at least the watched ones."""
        union = np.zeros_like(self._watched[0])
        for _, boards in self._batches(steps):
            union |= np.bitwise_or.reduce(boards)
        return unpack(union, 1, self.grid.shape).view(bool)

    def shows(self, probes: Sequence[Integers]) -> list[bool]:
        """For each array of `step, x, y, alive`, whether the run agrees with all of it."""
        if not probes:
            return []
        step, x, y, alive = np.concatenate(probes, axis=1)
        column, row = x % self.grid.width, y % self.grid.height
        places, seen = row * self.grid.width + column, np.zeros(len(step), bool)
        for first, boards in self._batches(int(step.max())):
            due = (first <= step) & (step < first + len(boards))
            seen[due] = boards[step[due] - first, places[due] >> 3] & _BITS[places[due] & 7]
        if not self.wraps:
            seen &= (column == x) & (row == y)
        starts = np.cumsum([0, *(each.shape[1] for each in probes[:-1])])
        return list(np.logical_and.reduceat(seen == alive, starts).tolist())

    def recurrences(self, groups: Sequence[Integers]) -> Integers:
        """For each array of places, the first Step that brings back their states, or 0.

        What has stopped changing within the watched Steps could come back later only by chance.
        """
        indices, masks, starts = _by_byte(groups)

        def alike(boards: Packed, other: Packed) -> Mask:
            changes = (boards.take(indices, axis=1) ^ other[indices]) & masks
            return np.asarray(np.maximum.reduceat(changes, starts, axis=1) == 0)

        found, awaited = np.zeros(len(groups), np.int64), np.ones(len(groups), bool)
        changing = ~alike(self._watched[-1:], self._watched[-2])[0]
        for first, boards in self._batches(MAX_PERIOD, len(indices)):
            same = alike(boards, self._watched[0]) & awaited
            same[0] &= first > 0
            found = np.where(same.any(axis=0), first + same.argmax(axis=0), found)
            if not (awaited := changing & (found == 0)).any():
                break
        return found

    def _batches(self, steps: int, bytes_each: int = 0) -> Iterator[tuple[int, Packed]]:
        """Boards in order from now to `steps` Steps on, each batch with the Step of its first."""
        yield 0, self._watched
        if steps > WATCHED_STEPS:
            stepper = self._world.stepper(self._watched[-1], self._world.generation + WATCHED_STEPS)
            size = 1 + _BATCH_BYTES // max(self._watched.shape[1], bytes_each)
            for done in range(WATCHED_STEPS, steps, size):
                yield done + 1, _next_boards(stepper, min(size, steps - done))


def _next_boards(stepper: Stepper, count: int) -> Packed:
    coming = range(stepper.generation + 1, stepper.generation + count + 1)
    return stepper.arrays(coming, evidence=False)[OCCUPANCY]


def _by_byte(groups: Sequence[Integers]) -> tuple[Integers, Packed, Integers]:
    """The bytes of a packed board that hold the places, their bits, and each group's first byte."""
    places, starts = np.concatenate(groups), np.cumsum([0, *map(len, groups[:-1])])
    fresh = np.diff(places >> 3, prepend=0) != 0
    fresh[starts] = True
    firsts = fresh.nonzero()[0]
    masks = np.bitwise_or.reduceat(_BITS[places & 7], firsts)
    return places[firsts] >> 3, masks, firsts.searchsorted(starts)
