"""States from along a run, thinned so that a run of any length fits in fixed memory."""

from copy import copy
from typing import Generic, TypeVar

_State = TypeVar("_State")


class Checkpoints(Generic[_State]):
    """At most one in each stretch of positions. The stretches double when there are too many."""

    def __init__(self, room: int) -> None:
        self._room, self._stretch = max(room, 2), 1
        self._by_stretch: dict[int, tuple[int, _State]] = {}

    def __getitem__(self, position: int) -> _State:
        return self._by_stretch[position // self._stretch][1]

    def copy(self) -> "Checkpoints[_State]":
        other = copy(self)
        other._by_stretch = dict(self._by_stretch)
        return other

    def offer(self, position: int, state: _State) -> None:
        self._by_stretch.setdefault(position // self._stretch, (position, state))
        while len(self._by_stretch) > self._room:
            self._stretch *= 2
            latest_first = sorted(self._by_stretch.items(), reverse=True)
            self._by_stretch = {stretch // 2: kept for stretch, kept in latest_first}

    def before(self, position: int) -> int:
        """The position of the latest checkpoint before `position`, or -1."""
        return max((at for at, _ in self._by_stretch.values() if at < position), default=-1)

    def forget_from(self, position: int) -> None:
        self._by_stretch = {n: kept for n, kept in self._by_stretch.items() if kept[0] < position}
