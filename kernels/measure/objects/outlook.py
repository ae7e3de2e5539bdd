"""What a world really does next, with its edges, counterparts and clocks.

A cell's place is `y * width + x`.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from ...engine.layout import Words, layout_of
from ...engine.packer import pack_planes
from ...grid import Mask
from ...packing import Packed, unpack
from ...world import World
from .catalog import WATCHED_STEPS
from .shapes import Integers

BATCH_BYTES = 1 << 19  # Stays in the processor's cache.
_BITS = np.array([128 >> bit for bit in range(8)], np.uint8)


class Outlook:
    def __init__(self, world: World) -> None:
        self.world, self.grid, self.wraps = world, world.grid, world.grid.topology == "torus"
        self.stepper = world.stepper()
        self.planes = self.stepper.planes(WATCHED_STEPS)
        """The boards after each of the watched Steps, which `stepper` has taken."""
        coming = self._packed(self.planes)
        self.watched = np.concatenate([world.packed[np.newaxis], coming])
        """The board now and after each of the watched Steps."""

    def envelope(self, steps: int) -> Mask:
        """The cells that are alive now or in the next `steps` Steps, at least the watched ones."""
        union = np.zeros_like(self.watched[0])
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

    def _batches(self, steps: int) -> Iterator[tuple[int, Packed]]:
        """Boards in order from now to `steps` Steps on, each batch with the Step of its first."""
        yield 0, self.watched
        if steps > WATCHED_STEPS:
            stepper = self.world.stepper(self.watched[-1], self.world.generation + WATCHED_STEPS)
            size = 1 + BATCH_BYTES // self.watched.shape[1]
            for done in range(WATCHED_STEPS, steps, size):
                yield done + 1, self._packed(stepper.planes(min(size, steps - done)))

    def _packed(self, planes: Words) -> Packed:
        return pack_planes(layout_of(self.grid), planes[np.newaxis], 1)
