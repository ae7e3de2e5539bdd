"""Lines up the frames of two replays by generation, noting damage on the way."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from ..errors import DamagedReplay, Problem
from ..files.control import Progress
from ..files.threads import ordered_map
from ..format.block import Block, differing_frames
from ..format.integrity import (
    block_problems,
    checked,
    content_problems,
    earliest,
    file_problems,
    first_true,
    structure_problems,
)
from ..format.schema import Config
from ..format.store import Store
from ..runs.gaps import with_gaps_filled


class Pair(NamedTuple):
    """Equally many frames of each run, at the same generations."""

    a: Block
    b: Block
    extra_edit: bool = False
    """One run has an edit here that the other lacks; the other's last frame stands in."""


class Side:
    """One of the two replays, read as far as its damage allows."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self._file_problems = file_problems(store)
        self._frame_problems: list[Problem] = []
        self._unchecked_ends = {0, store.frames - 1} if store.frames else set()
        self.first_frame = 0
        """Frames before it take no part in the comparison."""

    def problems(self) -> tuple[Problem, ...]:
        """What was met so far. The span rests on the two end frames, so they are checked too."""
        for frame in sorted(self._unchecked_ends) if not self._frame_problems else ():
            try:
                checked(self.store, self.store.block(frame))
            except DamagedReplay as damage:
                self._frame_problems.append(damage.problem)
        return tuple(dict.fromkeys(self._file_problems + self._frame_problems))

    def start_with(self, other: "Side", generation: int) -> None:
        """A run that opens at `generation` meets this one after this one's edits there."""
        self.first_frame = self.store.frames_before(generation)
        if self.span and self.span[0] < generation:
            self.first_frame += max(self.edits_at(generation) - other.edits_at(generation), 0)

    def config_at(self, generation: int) -> Config:
        """That of the first frame compared, or of the gap before it."""
        latest = max(self.store.frames_through(generation) - 1, 0)
        return self.store.block(min(self.first_frame, latest)).config

    def edits_at(self, generation: int) -> int:
        store = self.store
        return max(store.frames_through(generation) - store.frames_before(generation) - 1, 0)

    @property
    def span(self) -> tuple[int, int] | None:
        store = self.store
        return (store.generation(0), store.generation(store.frames - 1)) if store.frames else None

    def blocks(self, first: int, last: int) -> Iterator[Block]:
        """Every frame of these generations, until one that cannot be placed."""
        try:
            yield from with_gaps_filled(self.store, self._stored(first, last), first, last)
        except DamagedReplay as damage:
            self._frame_problems.append(damage.problem)

    def _stored(self, first: int, last: int) -> Iterator[Block]:
        start, stop = self.store.frames_covering(first, last)
        blocks = self.store.blocks(max(start, self.first_frame), stop)
        for block, fatal, others in ordered_map(self._inspect, blocks):
            self._unchecked_ends -= {block.start, (block.start or 0) + len(block) - 1}
            self._frame_problems = self._frame_problems or earliest(others)
            if fatal:
                self._frame_problems += fatal
                if sound := (fatal[0].frame or 0) - (block.start or 0):
                    yield block.part(0, sound)
                return
            yield block

    def _inspect(self, block: Block) -> tuple[Block, list[Problem], list[Problem]]:
        fatal = earliest(structure_problems(self.store, block))
        return block, fatal, content_problems(self.store, block)


def aligned(a: Side, b: Side, first: int, last: int) -> Iterator[Pair]:
    streams = a.blocks(first, last), b.blocks(first, last)
    heads: list[Block | None] = [None, None]
    latest: Pair | None = None
    while True:
        heads = [head or next(stream, None) for head, stream in zip(heads, streams, strict=True)]
        head_a, head_b = heads
        if head_a and head_b and (shared := _shared_frames(head_a, head_b)):
            latest = Pair(head_a.part(0, shared), head_b.part(0, shared))
            heads = [head_a.part(shared), head_b.part(shared)]
        elif latest and head_a and head_a.generations[0] == latest.a.generations[-1]:
            latest = Pair(head_a.part(0, 1), latest.b.part(len(latest.b) - 1), extra_edit=True)
            heads[0] = head_a.part(1)
        elif latest and head_b and head_b.generations[0] == latest.b.generations[-1]:
            latest = Pair(latest.a.part(len(latest.a) - 1), head_b.part(0, 1), extra_edit=True)
            heads[1] = head_b.part(1)
        else:
            return
        yield latest


def identical_frames(a: Store, b: Store, progress: Progress) -> int:
    """How many leading frames are proved the same in both, without rebuilding any gap.

    Equal stored digests only nominate frames. Each is then hashed from its content.
    """
    proved, nominated = 0, _equal_digests(a, b)

    def is_sound(blocks: tuple[Block, Block]) -> tuple[int, bool]:
        in_a, in_b = blocks
        if len(in_a) != len(in_b):
            return 0, False
        in_b = in_a if _same_bytes(in_a, in_b) else in_b
        return len(in_a), not (block_problems(a, in_a) or block_problems(b, in_b))

    pairs = zip(a.blocks(0, nominated), b.blocks(0, nominated), strict=False)
    with suppress(DamagedReplay):  # The comparison that follows meets it again, and reports it.
        for frames, sound in ordered_map(is_sound, pairs):
            if not sound:
                break
            proved += frames
            progress(proved, min(a.frames, b.frames))
    return proved


def _shared_frames(a: Block, b: Block) -> int:
    most = min(len(a), len(b))
    return [*first_true(a.generations[:most] != b.generations[:most]), most][0]


def _equal_digests(a: Store, b: Store) -> int:
    frames, equal = min(a.frames, b.frames), 0
    for in_a, in_b in zip(a.all_digests(frames), b.all_digests(frames), strict=True):
        for at in first_true(differing_frames(in_a, in_b)):
            return equal + at
        equal += len(in_a)
    return equal


def _same_bytes(a: Block, b: Block) -> bool:
    """Whether the blocks are stored identically, so that inflating one does for both."""
    return (
        (a.start, a.config, a.entries.tobytes()) == (b.start, b.config, b.entries.tobytes())
        and set(a.arrays) == set(a.deflated) == set(b.deflated) == set(b.arrays)
        and all(np.array_equal(a.deflated[name], b.deflated[name]) for name in a.arrays)
    )
