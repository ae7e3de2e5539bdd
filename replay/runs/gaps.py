"""Rebuilds the generations that a strided replay does not store."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np

from ...kernels.engine.layout import Rows
from ..errors import DamagedReplay, Problem
from ..format.block import Block, stepped_block, stepper_for
from ..format.integrity import checked_on_use, entries_before
from ..format.packing import as_rows
from ..format.schema import OCCUPANCY, frames_per_chunk
from ..format.store import Store


def board_of(block: Block, offset: int) -> Rows:
    return as_rows(block.arrays[OCCUPANCY][offset : offset + 1], block.grid)


def with_gaps_filled(
    store: Store, stored: Iterable[Block], first: int, last: int
) -> Iterator[Block]:
    """Generations `first` to `last`, from checked blocks that reach at least that far."""
    for block in stored:
        previous = entries_before(store, block)["generation"]
        after_gap = np.flatnonzero(block.generations - previous > 1).tolist()
        for start, stop in pairwise(sorted({0, *after_gap, len(block)})):
            if block.generations[start] - previous[start] > 1:
                wanted = range(
                    max(first, previous[start] + 1), min(last + 1, block.generations[start])
                )
                if wanted:
                    yield from _rebuilt(store, block, start, wanted, last - first)
            inside = np.searchsorted(block.generations[start:stop], [first, last + 1]) + start
            if inside[0] < inside[1]:
                yield block.part(*inside.tolist())


def missed_arrival(store: Store, frame: int) -> DamagedReplay:
    origin, arrival = store.generation(frame - 1), store.generation(frame)
    message = f"the Steps from generation {origin} to {arrival} do not arrive at this occupancy"
    return store.damaged(Problem(message, arrival, frame, OCCUPANCY))


def _rebuilt(store: Store, block: Block, end: int, wanted: range, job: int) -> Iterator[Block]:
    """The `wanted` generations of the gap before frame `end` of `block`."""
    frame = (block.start or 0) + end
    before = block.part(end - 1, end) if end else checked_on_use(store, store.block(frame - 1))
    origin, arrival = int(before.generations[0]), int(block.generations[end])
    stepper = stepper_for(store.family, block.config).planned(max(arrival - origin, job))
    board = stepper.advance(board_of(before, 0), origin, wanted.start - 1 - origin)
    arrived = stepper.advance(board, wanted.start - 1, arrival - wanted.start + 1)
    if not np.array_equal(arrived, board_of(block, end)):
        raise missed_arrival(store, frame)
    for start in wanted[:: frames_per_chunk(block.grid)]:
        generations = np.arange(start, min(start + frames_per_chunk(block.grid), wanted.stop))
        boards = stepper.boards(board, start - 1, len(generations))
        previous, board = np.concatenate([board, boards[:-1]]), boards[-1:]
        yield stepped_block(store.family, block.config, previous, generations)
