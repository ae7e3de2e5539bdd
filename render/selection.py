"""Which frames of a run are drawn."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import TypeAlias

from ..kernels.world import require_count
from ..replay import Frame, Replay
from ..replay.format.schema import frames_per_chunk

Run: TypeAlias = str | Path | Replay


def strided(first: int, last: int, stride: int) -> range:
    return range(first, last + 1, require_count(stride, "stride", minimum=1))


def frames_at(run: Replay, generations: range) -> Iterator[Frame]:
    """The last frame of each generation."""
    if generations.step > frames_per_chunk(run.grid):
        return map(run.at, generations)  # Seeking skips whole chunks.
    frames = run.frames(generations[0], generations[-1], edits=False)
    return islice(frames, 0, None, generations.step)
