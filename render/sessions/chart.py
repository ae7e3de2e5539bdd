"""Population and events along a run, in a fixed number of bins."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...kernels import World
from ...kernels.engine.stepper import FIRST_COUNTER, POPULATION
from .journal import Journal, Moment

MAX_BINS = 1024
# A slice is a few milliseconds of work, so that a seek never waits long behind one.
_CELLS_PER_SLICE, _MAX_SLICE = 1 << 21, 128

Counts: TypeAlias = NDArray[np.int64]
"""Rows of the population and then each kind of event, in the order of the family's `events`."""


def event_counts(world: World) -> list[int]:
    """How many events of each kind the last Step had."""
    evidence = world.evidence
    return [kind.count(evidence) if evidence else 0 for kind in world.family.events.values()]


def count_slice(journal: Journal, start: Moment, last: int) -> tuple[Counts, Moment]:
    """Count each position from `start` toward `last`, for one slice of work.

    The moment that it reached is good only for stepping on from: it may lack its evidence.
    """
    position, world = start
    most = min(last - position, _CELLS_PER_SLICE // world.grid.cells, _MAX_SLICE)
    first = np.array([[world.population, *event_counts(world)]], np.int64)
    if not (steps := journal.plain_steps(position, most)):
        return first, start

    stepper, kinds = world.stepper(), tuple(world.family.events.values())
    cells = stepper.counts(steps, kinds)[1:].astype(np.int64)
    events = cells[:, FIRST_COUNTER:] // np.array([kind.cells_each for kind in kinds], np.int64)
    counts = np.vstack([first, np.column_stack([cells[:, POPULATION], events])])
    return counts, Moment(position + steps, world.restored(stepper.board, stepper.generation))


class Chart:
    """Filled from the left, a slice at a time. Bins double in width as the run grows."""

    def __init__(self, journal: Journal, kinds: list[str]) -> None:
        self._journal, self._kinds = journal, kinds
        self._low: Counts = np.empty((0, 1 + len(kinds)), np.int64)
        self._high = self._low
        self._near: Moment | None = None
        self.filled = 0
        """How many positions are counted."""
        self.bin_width = 1

    @property
    def complete(self) -> bool:
        return self.filled > self._journal.end

    def bins(self) -> dict[str, Any]:
        """Each bin's least and greatest population, and by kind the most events in one Step."""
        low, (high, *events) = self._low[:, 0].tolist(), self._high.T.tolist()
        return {"low": low, "high": high, "events": dict(zip(self._kinds, events, strict=True))}

    def extend(self) -> None:
        if not self.complete:
            self._add(self._journal.moment(self.filled, self._near), self._journal.end)

    def notice(self, moment: Moment) -> None:
        """Count a state that is at hand anyway, if it is the next one."""
        if moment.position == self.filled:
            self._add(moment, moment.position)

    def forget_from(self, position: int) -> None:
        if position < self.bin_width * MAX_BINS // 8 and self.bin_width > 1:
            position, self.bin_width = 0, 1  # Too few of the wide bins would be left.
        if position < self.filled:
            kept = position // self.bin_width
            self._low, self._high = self._low[:kept], self._high[:kept]
            self.filled, self._near = kept * self.bin_width, None

    def skip_quiet(self, position: int, columns: list[int]) -> int:
        """The first position from this one on that is not known to be without such events."""
        first = position // self.bin_width
        eventful = np.flatnonzero(self._high[first:, columns].any(axis=1))
        found = (first + int(eventful[0])) * self.bin_width if len(eventful) else self.filled
        return max(position, found)

    def skip_quiet_backward(self, position: int, columns: list[int]) -> int:
        """The last such position up to this one, or -1."""
        if position >= self.filled:
            return position
        eventful = np.flatnonzero(self._high[: position // self.bin_width + 1, columns].any(axis=1))
        return min(position, (int(eventful[-1]) + 1) * self.bin_width - 1) if len(eventful) else -1

    def _add(self, start: Moment, last: int) -> None:
        """Count a slice, and merge its rows and the bins so far into bins that are wide enough."""
        counts, self._near = count_slice(self._journal, start, last)
        self.filled += len(counts)
        row_starts = np.r_[0 : start.position : self.bin_width, start.position : self.filled]
        while self.filled > self.bin_width * MAX_BINS:
            self.bin_width *= 2
        first_rows = row_starts.searchsorted(np.arange(0, self.filled, self.bin_width))
        self._low = np.minimum.reduceat(np.vstack([self._low, counts]), first_rows)
        self._high = np.maximum.reduceat(np.vstack([self._high, counts]), first_rows)
