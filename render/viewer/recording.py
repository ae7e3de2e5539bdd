"""An opened replay, addressed by timeline position. It is only ever read."""

import numpy as np

from ...kernels import InputError
from ...replay import Frame, Replay
from ...replay.format.schema import EDIT
from ...replay.text import printable
from .ruler import Ruler

MAX_EDITS = 1_000_000


class Recording:
    def __init__(self, replay: Replay) -> None:
        self.replay, self.name = replay, printable(replay.path.name)
        # Reading a frame checks it, so the ends of the timeline can be trusted.
        first, last = replay[0].generation, replay[-1].generation
        self.ruler = Ruler(first, _edit_generations(replay))
        self.end = self.ruler.position(last)
        self._checked_gaps: set[int] = set()

    def frame(self, position: int) -> Frame:
        index = self._index(position)
        return (
            self.replay.at(self.ruler.locate(position)[0]) if index is None else self.replay[index]
        )

    def stored_position(self, position: int) -> int:
        """The latest stored frame that leads to `position`, once its gap is known to arrive."""
        if self._index(position) is not None:
            return position
        generation, store = self.ruler.locate(position)[0], self.replay.store
        before = store.frames_before(generation) - 1
        if before not in self._checked_gaps:
            self.replay.at(generation)
            self._checked_gaps.add(before)
        return self.ruler.position(store.generation(before))

    def _index(self, position: int) -> int | None:
        if self.end == len(self.replay) - 1:
            return position
        (generation, edits), store = self.ruler.locate(position), self.replay.store
        index = store.frames_before(generation)
        return index + edits if store.generation(index) == generation else None


def _edit_generations(replay: Replay) -> tuple[int, ...]:
    edits: list[int] = []
    latest = replay.first_generation
    for start, entries in replay.store.all_entries():
        generations = entries["generation"]
        for offset in np.flatnonzero(np.diff(generations, prepend=latest) < 0)[:1]:
            replay[start + int(offset)]  # Raises, and says what is out of order.
        latest = int(generations[-1])
        edits += generations[entries["event"] == EDIT].tolist()
        if len(edits) > MAX_EDITS:
            raise InputError(
                f"{replay.path} has more than the {MAX_EDITS:,} edits that the viewer can follow; "
                "draw it with lifereplay render"
            )
    return tuple(edits)
