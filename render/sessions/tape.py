"""One run on screen: its journal, the state being shown and its chart."""

from collections.abc import Iterator, Mapping

import numpy as np

from ...kernels import Cell, Cells, World
from .chart import Chart, count_slice
from .journal import Journal, Moment
from .messages import Sight
from .panes import Pane, world_pane

# One search for an event is about a second of work.
_MAX_SEARCH_STEPS, _MAX_SEARCH_CELLS = 10_000, 1 << 30


class Tape:
    def __init__(self, journal: Journal, shown: Moment | None = None) -> None:
        shown = shown or journal.moment(0)
        self.journal, self.chart = journal, Chart(journal, list(shown.world.family.events))
        self._searched: dict[tuple[tuple[str, ...], bool], int] = {}
        """How far from the state being shown each search for an event has looked in vain."""
        self.show(shown)

    @property
    def world(self) -> World:
        return self.shown.world

    @property
    def position(self) -> int:
        return self.shown.position

    def pane(self, sight: Sight, last_step_first: bool = False) -> Pane:
        ruler, position = self.journal.ruler, self.position
        cause = "edit" if ruler.locate(position)[1] else "step" if position else "opening"
        before = self._board_before() if sight.inspect else None
        pane = world_pane(self.world, sight, before, last_step_first)
        return pane.described(cause=cause, editNext=not ruler.steps_from(position, 1))

    def moment(self, position: int) -> Moment:
        is_shown = position == self.position
        return self.shown if is_shown else self.journal.moment(position, self.shown)

    def go(self, position: int) -> None:
        """Show `position`. Going past the end makes the run longer."""
        if position != self.position:
            self.show(self.moment(position))

    def edit(self, world: World, painted: Mapping[Cell, bool]) -> None:
        position = self.journal.edit(self.shown, world, painted)
        self.chart.forget_from(position)
        self.show(Moment(position, world))

    def search(self, kinds: tuple[str, ...], backward: bool) -> int | None:
        """Show the nearest Step with such an event, or else return the position that was reached.

        Another call goes on from there.
        """
        columns = [at for at, kind in enumerate(self.world.family.events, 1) if kind in kinds]
        reached = self._searched.get((kinds, backward), self.position)
        most = min(_MAX_SEARCH_STEPS, _MAX_SEARCH_CELLS // self.world.grid.cells)
        if backward:
            last = self.chart.skip_quiet_backward(reached - 1, columns)
            limit = max(last + 1 - most, 0)
            found = self._eventful_backward(limit, last, columns)
        else:
            first = self.chart.skip_quiet(reached + 1, columns)
            in_replay = self.position < self.journal.given
            limit = min(first - 1 + most, self.journal.end) if in_replay else first - 1 + most
            found = self._eventful(first, limit, columns)
        if (position := next(found, None)) is not None:
            self.go(position)
            return None
        self._searched[kinds, backward] = limit
        return limit

    def show(self, moment: Moment) -> None:
        self.shown, self._searched = moment, {}
        self.journal.end = max(self.journal.end, moment.position)
        self.chart.notice(moment)

    def _board_before(self) -> Cells | None:
        """The board that the last Step read, from its evidence if the family keeps it there."""
        evidence, stages = self.world.evidence, self.world.family.stages
        if evidence and stages:
            return evidence[stages[0][1]]
        return self.moment(self.position - 1).world.board if evidence and self.position else None

    def _eventful(self, position: int, last: int, columns: list[int]) -> Iterator[int]:
        journal, near = self.journal, self.shown
        while position <= last:
            counts, near = count_slice(journal, journal.moment(position, near), last)
            journal.remember(near)
            yield from (position + np.flatnonzero(counts[:, columns].any(axis=1))).tolist()
            position += len(counts)

    def _eventful_backward(self, first: int, last: int, columns: list[int]) -> Iterator[int]:
        """Steps only go forward, so ever longer stretches are counted, each before the last."""
        length = 1
        while last >= first:
            start = max(first, last - length + 1)
            yield from reversed(list(self._eventful(start, last, columns)))
            last, length = start - 1, length * 4
