"""Population and events along a run, in a fixed number of bins."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...kernels import World
from ...kernels.engine.stepper import FIRST_COUNTER, POPULATION
from .journal import Journal, Moment

MAX_BINS = 1024
# A slice is a few milliseconds of work, so that a seek never waits long behind one.
_CELLS_PER_SLICE, _MAX_SLICE = 1 << 21, 128


class Slice(NamedTuple):
    """Counts for consecutive positions."""

    population: NDArray[np.int64]
    events: NDArray[np.int64]
    """`[position, kind]`, in the order of the family's `events`."""
    last: Moment
    """Good only for stepping on from: it may lack its evidence."""


def event_counts(world: World) -> list[int]:
    """How many events of each kind the last Step had."""
    evidence = world.evidence
    return [kind.count(evidence) if evidence else 0 for kind in world.family.events.values()]


def count_slice(journal: Journal, start: Moment, last: int) -> Slice:
    """Count from `start` toward position `last`, for one slice of work."""
    position, world = start
    most = min(last - position, _CELLS_PER_SLICE // world.grid.cells, _MAX_SLICE)
    population, events = np.array([world.population]), np.array([event_counts(world)], np.int64)
    if not (steps := journal.plain_steps(position, most)):
        return Slice(population, events, start)

    stepper, counters = world.stepper(), tuple(world.family.events.values())
    counts = stepper.counts(steps, counters)[1:].astype(np.int64)
    cells_each = np.array([counter.cells_each for counter in counters], np.int64)
    later_events = counts[:, FIRST_COUNTER:] // cells_each
    reached = world.restored(stepper.board, stepper.generation)
    return Slice(
        np.append(population, counts[:, POPULATION]),
        np.concatenate([events, later_events]),
        Moment(position + steps, reached),
    )


class Chart:
    """Filled from the left, a slice at a time. Bins double in width as the run grows."""

    def __init__(self, journal: Journal, kinds: Iterable[str]) -> None:
        self._journal, self._kinds = journal, list(kinds)
        self._low, self._high = np.zeros((2, MAX_BINS), np.int64)
        self._events = np.zeros((MAX_BINS, len(self._kinds)), np.int64)
        self._near: Moment | None = None
        self.filled = 0
        """How many positions are counted."""
        self.bin_width = 1

    @property
    def complete(self) -> bool:
        return self.filled > self._journal.end

    def bins(self) -> dict[str, Any]:
        """Each bin's least and greatest population, and by kind the most events in one Step."""
        used = self._used
        events = dict(zip(self._kinds, self._events[:used].T.tolist(), strict=True))
        low, high = self._low[:used].tolist(), self._high[:used].tolist()
        return {"low": low, "high": high, "events": events}

    def extend(self) -> None:
        if not self.complete:
            start = self._journal.moment(self.filled, self._near)
            self._add(count_slice(self._journal, start, self._journal.end))

    def notice(self, moment: Moment) -> None:
        """Count a state that is at hand anyway, if it is the next one."""
        if moment.position == self.filled:
            self._add(count_slice(self._journal, moment, moment.position))

    def forget_from(self, position: int) -> None:
        if position < self.bin_width * MAX_BINS // 8 and self.bin_width > 1:
            self.filled, self.bin_width = 0, 1  # Too few of the wide bins would be left.
        if position < self.filled:
            self.filled = position - position % self.bin_width
        if self._near and self._near.position >= self.filled:
            self._near = None

    def skip_quiet(self, position: int, columns: list[int]) -> int:
        """The first position from this one on that is not known to be without such events."""
        first = position // self.bin_width
        eventful = np.flatnonzero(self._events[first : self._used, columns].any(axis=1))
        found = (first + int(eventful[0])) * self.bin_width if len(eventful) else self.filled
        return max(position, found)

    def skip_quiet_backward(self, position: int, columns: list[int]) -> int:
        """The last such position up to this one, or -1."""
        if position >= self.filled:
            return position
        stop = position // self.bin_width + 1
        eventful = np.flatnonzero(self._events[:stop, columns].any(axis=1))
        return min(position, (int(eventful[-1]) + 1) * self.bin_width - 1) if len(eventful) else -1

    @property
    def _used(self) -> int:
        return -(-self.filled // self.bin_width)

    def _add(self, counted: Slice) -> None:
        while counted.last.position >= self.bin_width * MAX_BINS:
            self._widen()
        bins = np.arange(self.filled, counted.last.position + 1) // self.bin_width
        self._blank_unused()
        np.minimum.at(self._low, bins, counted.population)
        np.maximum.at(self._high, bins, counted.population)
        np.maximum.at(self._events, bins, counted.events)
        self.filled, self._near = counted.last.position + 1, counted.last

    def _blank_unused(self) -> None:
        self._low[self._used :] = np.iinfo(np.int64).max
        self._high[self._used :] = self._events[self._used :] = 0

    def _widen(self) -> None:
        self._blank_unused()
        self._low[: MAX_BINS // 2] = self._low.reshape(-1, 2).min(axis=1)
        for column in (self._high, self._events):
            column[: MAX_BINS // 2] = np.maximum(column[::2], column[1::2])
        self.bin_width *= 2
