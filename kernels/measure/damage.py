"""Follows a run beside a copy with one cell flipped, and measures how they differ."""

from typing import NamedTuple

import numpy as np

from ..engine.stepper import Stepper
from ..grid import Grid
from ..packing import Packed, populations, unpack
from ..world import World
from .counts import Watcher


class Damage(NamedTuple):
    healed_at: int | None
    """The Steps after which the two runs are first equal, as they then stay."""
    radius: int | None
    """At the end, the most rows or columns between the flipped cell and one that differs."""
    cells: tuple[int, ...]
    """How many differ after each of `sampled_steps`."""


def sampled_steps(steps: int) -> list[int]:
    """The powers of two below `steps`, and then `steps`."""
    return [*(1 << power for power in range(max(steps - 1, 0).bit_length())), steps]


def flipped(world: World) -> World:
    """`world` with its middle cell changed."""
    x, y = world.grid.width // 2, world.grid.height // 2
    return world.paint({(x, y): not world.board[y, x]})


def damage(world: World, steps: int, watch: Watcher | None = None) -> Damage:
    """What flipping the middle cell changes in the next `steps` Steps."""
    twins, samples = _Twins(world, steps, watch), sampled_steps(steps)
    cells: list[int] = []
    for step in samples:
        if twins.are_equal_after(step):
            return Damage(
                twins.first_equal(step), None, (*cells, *[0] * (len(samples) - len(cells)))
            )
        cells.append(int(populations(twins.difference)))
    return Damage(None, _radius(twins.difference, world.grid), tuple(cells))


class _Twins:
    """Both runs, at the latest Step at which they were seen to differ."""

    def __init__(self, world: World, steps: int, watch: Watcher | None) -> None:
        self._world, self._steps, self._watch = world, steps, watch
        self._step, self._boards = 0, [world.packed, flipped(world).packed]
        self._steppers: list[Stepper] = []

    @property
    def difference(self) -> Packed:
        return self._boards[0] ^ self._boards[1]

    def are_equal_after(self, step: int) -> bool:
        """Whether the runs are equal after `step`. If they are not, they move on to it."""
        generation = self._world.generation + self._step
        steppers = self._steppers or [self._world.stepper(b, generation) for b in self._boards]
        boards = [self._board_after(each, step) for each in steppers]
        if np.array_equal(boards[0], boards[1]):
            self._steppers = []
            return True
        self._step, self._boards, self._steppers = step, boards, steppers
        return False

    def first_equal(self, equal: int) -> int:
        """Bisect between the Step at hand and a later one at which they are `equal`."""
        while equal > self._step + 1:
            if self.are_equal_after(middle := (self._step + equal) // 2):
                equal = middle
        return equal

    def _board_after(self, stepper: Stepper, step: int) -> Packed:
        while (done := stepper.generation - self._world.generation) < step:
            if self._watch:
                self._watch(done, self._steps)
            stepper.advance_briefly(self._world.generation + step)
        return stepper.board


def _radius(difference: Packed, grid: Grid) -> int:
    """How far from the middle the farthest cell differs. No way across a seam is shorter."""
    cells = unpack(difference, 1, grid.shape)
    lines = cells.any(axis=1), cells.any(axis=0)
    return max(int(abs(np.flatnonzero(line) - line.size // 2).max()) for line in lines)
