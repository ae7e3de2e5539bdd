"""What a world really does next, with its edges, counterparts and clocks.

A cell's place is `y * width + x`.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from ...engine.code import Array, Code, Variable
from ...engine.compiler import address, compiled
from ...engine.stepper import Stepper
from ...grid import Mask
from ...packing import OCCUPANCY, Packed, unpack
from ...world import World
from .catalog import WATCHED_STEPS
from .cycles import MAX_PERIOD
from .regions import Places
from .shapes import Integers

_BATCH_BYTES = 1 << 19  # Stays in the processor's cache.
_BITS = np.array([128 >> bit for bit in range(8)], np.uint8)


class Outlook:
    def __init__(self, world: World) -> None:
        self._world, self.grid, self.wraps = world, world.grid, world.grid.topology == "torus"
        coming = _next_boards(world.stepper(), WATCHED_STEPS)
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

    def recurrences(self, places: Places, sizes: Sequence[int]) -> Integers:
        """For each group of `sizes` places, the first Step that brings back their states, or 0.

        What has stopped changing within the watched Steps could come back later only by chance.
        The places of a group may be left in another order.
        """
        stops = np.cumsum([0, *sizes])
        found, still = np.zeros((2, len(sizes)), np.int64)

        def search(steps: Integers, first: int, boards: Packed, sought: Packed) -> None:
            arrays = map(address, (places, stops, steps, boards, sought))
            compiled(_write_search, 9)(*arrays, len(sizes), first, *boards.shape)

        search(still, 1, self.watched[-1:], self.watched[-2])
        for first, boards in self._batches(MAX_PERIOD):
            search(found, max(first, 1), boards[first == 0 :], self.watched[0])
            found[(found == 0) & (still != 0)] = -1
            if found.all():
                break
        return np.asarray(found.clip(0))

    def _batches(self, steps: int) -> Iterator[tuple[int, Packed]]:
        """Boards in order from now to `steps` Steps on, each batch with the Step of its first."""
        yield 0, self.watched
        if steps > WATCHED_STEPS:
            stepper = self._world.stepper(self.watched[-1], self._world.generation + WATCHED_STEPS)
            size = 1 + _BATCH_BYTES // self.watched.shape[1]
            for done in range(WATCHED_STEPS, steps, size):
                yield done + 1, _next_boards(stepper, min(size, steps - done))


def _next_boards(stepper: Stepper, count: int) -> Packed:
    coming = range(stepper.generation + 1, stepper.generation + count + 1)
    return stepper.arrays(coming, evidence=False)[OCCUPANCY]


def _write_search(code: Code) -> None:
    """For each group whose Step is 0, note the first board that agrees with the sought one."""
    cells, stops, steps, boards, sought, groups, first, frames, length = code.arguments
    places, found = Array(cells, 32), Array(steps)
    with code.loop(groups) as group, code.loop(frames) as frame, code.when(found[group].equals(0)):
        start, stop, board = Array(stops)[group], Array(stops)[group + 1], boards + frame * length
        index = Variable(start)
        found[group] = first + frame
        with code.loop_while(lambda: (index.value < stop) & found[group].differs(0)):
            place = places[index.value]
            changes = Array(board, 8)[place >> 3] ^ Array(sought, 8)[place >> 3]
            with code.when((changes << (place & 7) & 128).differs(0)):
                # The cell that differs now is the likeliest to differ next, so it goes first.
                found[group], places[index.value], places[start] = 0, places[start], place
            index.value += 1
