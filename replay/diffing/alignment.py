"""Lines up the frames of two replays by generation, noting damage on the way."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from ...kernels.packing import differing_frames
from ...kernels.progress import Progress
from ..errors import DamagedReplay
from ..files.threads import ordered_map
from ..format.block import Block
from ..format.integrity import block_problems, first_true
from ..format.store import Store
from ..runs.gaps import Skipped
from ..runs.reader import Replay


class Pair(NamedTuple):
    """Equally many frames of each run, at the same generations."""

    a: Block
    b: Block
    extra_edit: bool = False
    """One run has an edit here that the other lacks; the other's last frame stands in."""


class Gaps(NamedTuple):
    """The same generations of each run, which neither stores."""

    a: Skipped
    b: Skipped

    def after(self, generation: int) -> "Gaps":
        later = range(generation + 1, self.a.generations.stop)
        return Gaps(Skipped(self.a.gap, later), Skipped(self.b.gap, later))

    def pairs(self) -> Iterator[Pair]:
        return map(Pair, self.a.blocks(), self.b.blocks())


def edits_at(run: Replay, generation: int) -> int:
    return max(len(run.indices(generation)) - 1, 0)


def first_frames(a: Replay, b: Replay, generation: int) -> list[int]:
    """The index at which to begin in each run, to compare them from `generation` on.

    If one run opens there, the other's extra edits of that generation are passed over.
    """
    return [
        run.indices(generation).start
        + (run.store.generation(0) < generation)
        * max(edits_at(run, generation) - edits_at(other, generation), 0)
        for run, other in ((a, b), (b, a))
    ]


def readable_parts(
    run: Replay, first_frame: int, first: int, last: int
) -> Iterator[Block | Skipped]:
    """These generations from `first_frame` on, until a frame that cannot be placed."""
    start, stop = run.store.frames_covering(first, last)
    try:
        yield from run.around_gaps(run.stored_blocks(max(start, first_frame), stop), first, last)
    except DamagedReplay as damage:
        run.damage.append(damage.problem)


def side_by_side(*streams: Iterator[Block | Skipped]) -> Iterator[Pair | Gaps]:
    """The frames of two runs, side by side. A gap that both have is left for the caller."""
    heads: list[Block | None] = [None, None]
    rebuilt: list[Iterator[Block]] = [iter(()), iter(())]
    latest: Pair | None = None
    while True:
        parts = [
            heads[side] or next(rebuilt[side], None) or next(streams[side], None) for side in (0, 1)
        ]
        match parts:
            case Skipped() as a, Skipped() as b if a.generations == b.generations:
                yield Gaps(a, b)
                continue
        for side, part in enumerate(parts):
            if isinstance(part, Skipped):
                rebuilt[side] = part.blocks()
                part = next(rebuilt[side])
            heads[side] = part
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
