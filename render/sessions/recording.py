"""An opened replay, addressed by timeline position. It is only ever read."""

from itertools import islice

from ...kernels import InputError
from ...replay import Frame, Replay
from ...replay.runs.timeline import fresh_frames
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

    def frame(self, position: int) -> Frame:
        if self.end == len(self.replay) - 1:
            return self.replay[position]
        generation, edits = self.ruler.locate(position)
        stored = self.replay.indices(generation)
        return self.replay[stored[edits]] if stored else self.replay.at(generation)


def _edit_generations(replay: Replay) -> tuple[int, ...]:
    edits = tuple(generation for _, generation in islice(fresh_frames(replay), 1, MAX_EDITS + 2))
    if len(edits) > MAX_EDITS:
        raise InputError(
            f"{replay.path} has more than the {MAX_EDITS:,} edits that the viewer can follow; "
            "draw it with lifereplay render"
        )
    return edits
