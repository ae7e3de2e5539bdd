"""One run on screen: its history, the state being shown and its chart."""

from collections.abc import Mapping

import numpy as np

from ...kernels import Cell, World
from .chart import Chart, count_slice
from .history import History, Moment
from .recording import Recording

# One search for an event is about a second of work.
_MAX_SEARCH_STEPS, _MAX_SEARCH_CELLS = 10_000, 1 << 30


class Tape:
    def __init__(self, source: World | Recording) -> None:
        self.history = History(source)
        self.chart = Chart(self.history)
        self.searched = 0
        """The last position that is known to hold no event after the one being shown."""
        self.show(self.history.moment(0))

    @property
    def world(self) -> World:
        return self.shown.world

    @property
    def position(self) -> int:
        return self.shown.position

    @property
    def event(self) -> str:
        """What led to the state being shown."""
        if not self.position:
            return "opening"
        return "edit" if self.history.ruler.locate(self.position)[1] else "step"

    def moment(self, position: int) -> Moment:
        is_shown = position == self.position
        return self.shown if is_shown else self.history.moment(position, self.shown)

    def go(self, position: int) -> None:
        """Show `position`. Going past the end makes the run longer."""
        if position != self.position:
            self.show(self.moment(position))

    def edit(self, world: World, painted: Mapping[Cell, bool]) -> None:
        position = self.history.edit(self.shown, world, painted)
        self.chart.forget_from(position)
        self.show(Moment(position, world))

    def go_to_next_event(self) -> bool:
        """Whether one was found. If not, a second call goes on from `searched`."""
        history, near = self.history, self.shown
        position = self.chart.skip_quiet(self.searched + 1)
        last = position - 1 + min(_MAX_SEARCH_STEPS, _MAX_SEARCH_CELLS // self.world.grid.cells)
        if self.position < history.given:
            last = min(last, history.end)
        while position <= last:
            counted = count_slice(history, history.moment(position, near), last)
            history.remember(counted.last)
            if counted.events.any():
                self.go(position + int(np.flatnonzero(counted.events)[0]))
                return True
            position, near = counted.last.position + 1, counted.last
        self.searched = last
        return False

    def show(self, moment: Moment) -> None:
        self.shown, self.searched = moment, moment.position
        self.history.end = max(self.history.end, moment.position)
        self.chart.notice(moment)
