"""Which frames of a run are drawn."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from itertools import islice
from pathlib import Path
from typing import TypeAlias

from ..kernels.world import require_count
from ..replay import Frame, Replay
from ..replay.format.block import Block
from ..replay.format.integrity import file_problems, structure_problems
from ..replay.format.schema import frames_per_chunk
from ..replay.format.store import Store
from ..replay.runs.reader import open_replay

Run: TypeAlias = str | Path | Replay


def opened(run: Run) -> AbstractContextManager[Replay]:
    """A replay that the caller opened stays open."""
    return nullcontext(run) if isinstance(run, Replay) else open_replay(run)


@contextmanager
def opened_despite_damage(path: str | Path) -> Iterator[Replay]:
    with Store(path) as store:
        if not store.frames:
            raise store.damaged(file_problems(store)[0])
        yield _AsStored(store)


class _AsStored(Replay):
    """Gives any frame that has its place in the run, whether or not it matches its digest."""

    def __getitem__(self, index: int) -> Frame:
        return self.frame_of(self._board_block(index % len(self)), 0)

    def stored_blocks(self, start: int, stop: int) -> Iterator[Block]:
        for block in self.store.blocks(start, stop):
            self.store.refuse(structure_problems(self.store, block))
            yield block

    def _board_block(self, index: int) -> Block:
        return next(self.stored_blocks(index, index + 1))


def strided(first: int, last: int, stride: int) -> range:
    return range(first, last + 1, require_count(stride, "stride", minimum=1))


def frames_at(run: Replay, generations: range) -> Iterator[Frame]:
    """The last frame of each generation."""
    if generations.step > max(frames_per_chunk(run.store.grid), run.stride):
        return map(run.at, generations)  # Seeking skips whole chunks.
    frames = run.frames(generations[0], generations[-1], edits=False)
    return islice(frames, 0, None, generations.step)
