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
    if (last := len(prints) - 1) < clock:
        return None

    def repeats(period: int, step: int) -> bool:
        return np.array_equal(board(step), board(step + period))

    same_phase = prints[last::-clock]
    for period in (np.flatnonzero(same_phase == prints[last])[1:] * clock).tolist():
        start = (prints[period:] != prints[:-period]).tobytes().rfind(True) + 1
        if repeats(period, start):
            return Cycle(start, period)
        if repeats(period, last - period):  # Only fingerprints that collide call for a search.
            start = bisect_left(range(last - period), True, start, key=partial(repeats, period))
            return Cycle(start, period)
    return None
