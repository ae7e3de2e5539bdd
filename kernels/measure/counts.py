"""Counts what happens in each Step of a course, and stops once the rest would only repeat."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..engine.layout import Words, live_cells
from ..engine.memory import keep_freed_memory
from .course import Course
from .recurrence import Cycle, final_cycle, fingerprints

MAX_STEPS = 10_000_000  # The counts take some 30 bytes a Step.
POPULATION, CHANGED, FIRST_EVENT = range(3)

Counts: TypeAlias = NDArray[np.uint32]
Watcher: TypeAlias = Callable[[int, int], None]
"""Told the Steps read and the Steps in all after each batch. It may raise to stop the work."""


class Tally(NamedTuple):
    counts: Counts
    """`[row, step]` cells, from the opening to the last Step that had to be read."""
    cycle: Cycle | None
    extinct: bool

    @property
    def steps_read(self) -> int:
        return int(self.counts.shape[1]) - 1

    def populations(self, steps: NDArray[np.int64]) -> Counts:
        """The population after each of `steps`, read or not."""
        if self.cycle:
            start, period = self.cycle
            steps = np.where(steps > self.steps_read, start + (steps - start) % period, steps)
        populations: Counts = self.counts[POPULATION].take(steps)
        return populations

    def total(self, row: int, steps: int) -> int:
        """A row's sum over the first `steps` Steps, read or not."""
        counts = self.counts[row]
        if self.cycle is None or steps <= self.steps_read:
            return int(counts[1 : steps + 1].sum())
        start, period = self.cycle
        laps, rest = divmod(steps - start, period)
        lap = counts[start + 1 : start + period + 1]
        return int(counts[1 : start + rest + 1].sum()) + laps * int(lap.sum())


def tally(course: Course, watch: Watcher | None = None) -> Tally:
    keep_freed_memory()
    reader, next_look = _Reader(course), 0
    for index in range(course.batches):
        reader.read(index)
        if watch:
            watch(reader.steps, course.steps)
        # A look costs time in proportion to the Steps so far, so the looks thin out.
        if course.follows_rules and next_look <= reader.steps < course.steps:
            next_look = reader.steps + reader.steps // 16
            if (found := reader.result()).cycle and found.cycle.end <= reader.steps:
                return found
    return reader.result()


def changed_cells(before: Words, boards: Words) -> Counts:
    """For each of `boards`, the cells that differ from the one before it."""
    changes = np.empty_like(boards)
    np.bitwise_xor(boards[0], before, out=changes[0])
    np.bitwise_xor(boards[1:], boards[:-1], out=changes[1:])
    return live_cells(changes)


class _Reader:
    def __init__(self, course: Course) -> None:
        self.steps = 0
        self._course = course
        self._clock = course.stepper.cycle
        # A short cycle begins in the last batch or the one before.
        self._batch = lru_cache(maxsize=2)(course.batch)
        self._counts = np.zeros((FIRST_EVENT + course.events, course.steps + 1), np.uint32)
        self._prints = np.empty(course.steps + 1, np.uint64)
        self._latest = course.opening
        self._counts[POPULATION, 0] = live_cells(course.opening)
        self._prints[:1] = fingerprints(course.opening[np.newaxis])

    def read(self, index: int) -> None:
        batch = self._batch(index)
        boards, counted = batch[0], live_cells(batch)
        steps = slice(self.steps + 1, self.steps + 1 + len(boards))
        self._counts[POPULATION, steps] = counted[0]
        self._counts[CHANGED, steps] = changed_cells(self._latest, boards)
        self._counts[FIRST_EVENT:, steps] = counted[1:]
        self._prints[steps] = fingerprints(boards)
        self._latest, self.steps = boards[-1], self.steps + len(boards)

    def result(self) -> Tally:
        counts = self._counts[:, : self.steps + 1]
        if not counts[POPULATION, -1] and self._course.empty_stays_empty:
            inhabited = np.flatnonzero(counts[POPULATION])
            return Tally(counts, Cycle(int(inhabited[-1]) + 1 if len(inhabited) else 0, 1), True)
        cycle = final_cycle(self._prints[: self.steps + 1], self._board, self._clock)
        return Tally(counts, cycle, False)

    def _board(self, step: int) -> Words:
        if step == 0:
            return self._course.opening
        index, offset = divmod(step - 1, self._course.batch_steps)
        board: Words = self._batch(index)[0, offset]
        return board
