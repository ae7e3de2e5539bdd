"""Finds the cycle that a run has reached. Fingerprints only say which boards to compare."""

from bisect import bisect_left
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from ..engine.layout import Words
from ..packing import Packed


class Cycle(NamedTuple):
    start: int
    """The Steps before its first state."""
    period: int

    @property
    def end(self) -> int:
        """The Step that first repeats a state."""
        return self.start + self.period


def final_cycle(prints: Words, board: Callable[[int], Packed], clock: int) -> Cycle | None:
    """The cycle that the last of `prints` closes or lies on, if there is one.

    A run never leaves a cycle, so if any state has recurred then the last one has. `board` gives
    the board after a Step, and a period must be a multiple of `clock`.
    """
    last = len(prints) - 1

    def repeats(period: int, step: int) -> bool:
        return np.array_equal(board(step), board(step + period))

    same_phase = prints[last::-clock]
    for period in (np.flatnonzero(same_phase == prints[last])[1:] * clock).tolist():
        if repeats(period, last - period):
            unlike = np.flatnonzero(prints[period:] != prints[:-period])
            possible = range(int(unlike[-1]) + 1 if len(unlike) else 0, last - period + 1)
            return Cycle(_first_true(possible, partial(repeats, period)), period)
    return None


def _first_true(steps: range, holds: Callable[[int], bool]) -> int:
    """The first nearly always holds; only fingerprints that collide call for a search."""
    return steps[0] if holds(steps[0]) else steps[bisect_left(steps, True, key=holds)]
