"""Finds the cycle that a run has reached. Fingerprints only say which boards to compare."""

from bisect import bisect_left
from collections.abc import Callable
from functools import partial
from typing import NamedTuple, TypeAlias

from ..engine.layout import Words

Alike: TypeAlias = Callable[[int, int], bool]
"""Whether the boards after an earlier and a later Step are equal."""


class Cycle(NamedTuple):
    start: int
    """The Steps before its first state."""
    period: int

    @property
    def end(self) -> int:
        """The Step that first repeats a state."""
        return self.start + self.period


def final_cycle(prints: Words, alike: Alike, clock: int) -> Cycle | None:
    """The cycle that the last of `prints` closes or lies on, if there is one.

    A run never leaves a cycle, so if any state has recurred then the last one has. A period
    must be a multiple of `clock`.
    """
    last = len(prints) - 1

    def repeats(period: int, step: int) -> bool:
        return alike(step, step + period)

    (matches,) = (prints[last::-clock] == prints[last]).nonzero()
    for period in (clock * laps for laps in matches[1:].tolist()):
        start = (prints[period:] != prints[:-period]).tobytes().rfind(True) + 1
        if repeats(period, start):
            return Cycle(start, period)
        if repeats(period, last - period):  # Only fingerprints that collide call for a search.
            start = bisect_left(range(last - period), True, start, key=partial(repeats, period))
            return Cycle(start, period)
    return None
