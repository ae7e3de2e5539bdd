"""Follows a run beside a copy with one cell flipped, and measures how they differ."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..engine.stepper import Stepper
from ..grid import Grid
from ..packing import Packed, populations, unpack
from ..progress import Progress, no_progress
from ..world import World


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


def damage(world: World, steps: int, progress: Progress = no_progress) -> Damage:
    """What flipping the middle cell changes in the next `steps` Steps."""

    def board_after(step: int, stepper: Stepper) -> Packed:
        while (done := stepper.generation - world.generation) < step:
            progress(done, steps)
            stepper.advance_briefly(world.generation + step)
        return stepper.board

    def first_equal(unequal: int, boards: list[Packed], equal: int) -> int:
        """Bisect between a Step after which the `boards` differ and one after which they do not."""
        while (middle := (unequal + equal) // 2) > unequal:
            start = world.generation + unequal
            one, other = (board_after(middle, world.stepper(each, start)) for each in boards)
            if np.array_equal(one, other):
                equal = middle
            else:
                unequal, boards = middle, [one, other]
        return equal

    samples, boards = sampled_steps(steps), [world.packed, flipped(world).packed]
    twins, cells = [world.stepper(each) for each in boards], [0] * len(samples)
    for index, (earlier, step) in enumerate(pairwise([0, *samples])):
        one, other = (board_after(step, each) for each in twins)
        if np.array_equal(one, other):
            return Damage(first_equal(earlier, boards, step), None, tuple(cells))
        boards, cells[index] = [one, other], int(populations(one ^ other))
    return Damage(None, _radius(one ^ other, world.grid), tuple(cells))


def _radius(difference: Packed, grid: Grid) -> int:
    """How far from the middle the farthest cell differs. No way across a seam is shorter."""
    cells = unpack(difference, 1, grid.shape)
    lines = cells.any(axis=1), cells.any(axis=0)
    return max(int(abs(np.flatnonzero(line) - line.size // 2).max()) for line in lines)
