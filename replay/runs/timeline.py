"""What a replay says of all its frames at once, checked without reading each where that is slow."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ...kernels.measure.counts import tally
from ..files.threads import ordered_map
from ..format.block import Block
from ..format.integrity import checked, digest_problems, order_problems
from ..format.schema import STEP, Entries, frames_per_chunk
from .agreement import is_worth_simulating, population_problems
from .reader import Replay


def fresh_frames(run: Replay) -> Iterator[tuple[int, int]]:
    """The index and generation of each frame that no Step made: the opening, then the edits."""
    for start, entries in _ordered_entries(run):
        for offset in np.flatnonzero(entries["event"] != STEP).tolist():
            _check_digests(run, start + offset, start + offset + 1)
            yield start + offset, int(entries["generation"][offset])


def checked_entries(run: Replay, first: int, last: int) -> Iterator[Entries]:
    """The entries of generations `first` to `last`, in pieces. Each is hashed or simulated."""
    for start, entries in _ordered_entries(run):
        low, high = np.searchsorted(entries["generation"], [first, last + 1]).tolist()
        fresh = np.flatnonzero(entries["event"][low:high] != STEP) + low
        for begin, end in pairwise(sorted({low, high, *fresh.tolist()})):
            if not _follows_from_first(run, start + begin, entries[begin:end]):
                _check_digests(run, start + begin, start + end)
        yield entries[low:high]


def _ordered_entries(run: Replay) -> Iterator[tuple[int, Entries]]:
    for start, entries in run.store.all_entries():
        run.store.refuse(order_problems(run.store, start, entries))
        yield start, entries


def _follows_from_first(run: Replay, start: int, entries: Entries) -> bool:
    """Whether a simulation from frame `start` gives these populations; False if not tried."""
    if run.check == "order" or not is_worth_simulating(run.store, len(entries)):
        return False
    return not any(population_problems(start, entries, tally(run[start].world, len(entries) - 1)))


def _check_digests(run: Replay, start: int, stop: int) -> None:
    def check(block: Block) -> None:
        if any(digest_problems(run.store, block)):
            checked(run.store, block)  # Raises, with the most telling of its problems.

    each = map if stop - start <= frames_per_chunk(run.grid) else ordered_map
    list(each(check, run.store.blocks(start, stop) if run.check != "order" else ()))
