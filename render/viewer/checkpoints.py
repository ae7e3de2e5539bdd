"""Packed boards from along a run, thinned so that a run of any length fits in fixed memory."""

from bisect import bisect_left
from dataclasses import replace
from typing import NamedTuple

from ...kernels import Settings, World
from ...kernels.engine.layout import Rows, unpack_rows
from ...kernels.grid import read_only

MAX_CHECKPOINTS = 2048
MAX_BYTES = 128 << 20


class Moment(NamedTuple):
    position: int
    world: World


class _Checkpoint(NamedTuple):
    generation: int
    settings: Settings
    rows: Rows


class Checkpoints:
    """At most one in each stretch of positions. The stretches double when there are too many."""

    def __init__(self) -> None:
        self._kept: dict[int, _Checkpoint] = {}
        self._positions: list[int] = []
        self._stretch = 1

    def __len__(self) -> int:
        return len(self._kept)

    def copy(self) -> "Checkpoints":
        other = Checkpoints()
        other._kept, other._stretch = self._kept, self._stretch
        other._keep_only(list(self._positions))
        return other

    def offer(self, moment: Moment) -> None:
        position, world = moment
        begins = position - position % self._stretch
        index = bisect_left(self._positions, begins)
        if index < len(self) and self._positions[index] < begins + self._stretch:
            return
        self._positions.insert(index, position)
        self._kept[position] = _Checkpoint(world.generation, world.settings, world.rows)
        while len(self) > min(MAX_CHECKPOINTS, MAX_BYTES // world.rows.nbytes):
            self._stretch *= 2
            earliest = {at // self._stretch: at for at in reversed(self._positions)}
            self._keep_only(sorted(earliest.values()))

    def before(self, position: int) -> int:
        """The position of the latest checkpoint before `position`, or -1."""
        index = bisect_left(self._positions, position)
        return self._positions[index - 1] if index else -1

    def restore(self, position: int, like: World) -> Moment:
        """The world there, without its evidence. `like` lends the family and the matching."""
        generation, settings, rows = self._kept[position]
        board = read_only(unpack_rows([rows], settings.grid.width)[0])
        world = replace(like, generation=generation, settings=settings, board=board, evidence=None)
        return Moment(position, world)

    def forget_from(self, position: int) -> None:
        self._keep_only(self._positions[: bisect_left(self._positions, position)])

    def _keep_only(self, positions: list[int]) -> None:
        self._positions = positions
        self._kept = {position: self._kept[position] for position in positions}
