"""Arrays that are made from many consecutive blocks."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np

from ...kernels import Cells
from ...kernels.evidence import LazyArrays
from ...kernels.packing import OCCUPANCY, Packed
from ..files.threads import ordered_map
from ..format.block import Block


def last_frames(blocks: Iterable[Block]) -> Iterator[Block]:
    """The same frames, but for those that an edit of their generation replaces."""
    held = None
    for block in blocks:
        if held and held.generations[0] != block.generations[0]:
            yield held
        replaced = np.flatnonzero(np.diff(block.generations) == 0).tolist()
        for before, stop in pairwise([-1, *replaced, len(block) - 1]):
            if before + 1 < stop:
                yield block.part(before + 1, stop)
        held = block.part(len(block) - 1)
    if held:
        yield held


def unpacked(blocks: Iterable[Block], name: str) -> Iterator[tuple[int, Cells]]:
    """The array `name` at each generation, in parts, each with the generation of its first."""

    def cells_of(block: Block) -> tuple[int, Cells]:
        return int(block.generations[0]), block.cells(name)

    return ordered_map(cells_of, last_frames(blocks), per_worker=2)


def events_by_frame(block: Block) -> list[list[int]]:
    """For each of the family's events, how many each frame has; zeros if its array is missing."""
    arrays = LazyArrays(block.arrays, block.cells)
    return [
        [int(np.count_nonzero(cells)) // event.cells_each for cells in event.cells(arrays)]
        if event.array in arrays
        else [0] * len(block)
        for event in block.family.events.values()
    ]


def earlier_boards(boards: Packed, before: Packed | None) -> Packed:
    """The board before each of `boards`. The first gets `before`, or else itself."""
    before = boards[0] if before is None else before
    return before[np.newaxis] if len(boards) == 1 else np.vstack([before, boards[:-1]])


def with_flips(blocks: Iterable[Block]) -> Iterator[tuple[Block, Packed]]:
    """Each block, with the cells that each frame changed. The very first frame changes none."""
    before = None
    for block in blocks:
        boards = block.arrays[OCCUPANCY]
        yield block, boards ^ earlier_boards(boards, before)
        before = boards[-1]
