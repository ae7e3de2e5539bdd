"""States from along a run, thinned so that a run of any length fits in fixed memory."""

from bisect import bisect_left
from typing import Generic, TypeVar

_State = TypeVar("_State")


class Checkpoints(Generic[_State]):
    """At most one in each stretch of positions. The stretches double when there are too many."""

    def __init__(self, room: int) -> None:
        self._room, self._stretch = max(room, 2), 1
        self._positions: list[int] = []
        self._states: dict[int, _State] = {}

    def __len__(self) -> int:
        return len(self._positions)

    def __getitem__(self, position: int) -> _State:
        return self._states[position]

    def copy(self) -> "Checkpoints[_State]":
        other = Checkpoints[_State](self._room)
        other._states, other._stretch = self._states, self._stretch
        other._keep_only(list(self._positions))
        return other

    def offer(self, position: int, state: _State) -> None:
        begins = position - position % self._stretch
        index = bisect_left(self._positions, begins)
        if index < len(self) and self._positions[index] < begins + self._stretch:
            return
        self._positions.insert(index, position)
        self._states[position] = state
        while len(self) > self._room:
            self._stretch *= 2
            earliest = {at // self._stretch: at for at in reversed(self._positions)}
            self._keep_only(sorted(earliest.values()))

    def before(self, position: int) -> int:
        """The position of the latest checkpoint before `position`, or -1."""
        index = bisect_left(self._positions, position)
        return self._positions[index - 1] if index else -1

    def forget_from(self, position: int) -> None:
        self._keep_only(self._positions[: bisect_left(self._positions, position)])

    def _keep_only(self, positions: list[int]) -> None:
        self._positions = positions
        self._states = {position: self._states[position] for position in positions}
