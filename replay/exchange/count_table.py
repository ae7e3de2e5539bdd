"""A range of a replay as CSV: one row of counts for each generation."""

import csv
import io
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from operator import call
from typing import IO, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...kernels import Cells, Counter, Stepper
from ...kernels.engine.stepper import CHANGED, FIRST_COUNTER, POPULATION
from ...kernels.evidence import LazyArrays
from ...kernels.histogram import frame_value_counts
from ...kernels.packing import OCCUPANCY, populations
from ..files.threads import ordered_map
from ..format.block import Block
from ..format.schema import STEP
from ..runs.gaps import Unstored
from ..runs.reader import Replay
from ..runs.walk import Stored, walk
from .range_files import Range

Table: TypeAlias = NDArray[Any]
"""`[frame, column]`, with -1 for a count that is not known."""


def write_counts(file: IO[bytes], part: Range) -> None:
    counts = _Counts(part.run)
    names = (counter.name for counter in counts.counters)
    file.write(_lines([["generation", "population", "births", "deaths", *names]]))
    jobs = map(counts.job, walk(part.run, part.first, part.last, edits=False))
    for table in ordered_map(call, jobs):
        file.write(_lines(np.ma.masked_less(table, 0).tolist()))
        part.progress(int(table[-1, 0]) - part.first + 1, len(part))


def _lines(rows: list[list[Any]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue().encode()


class _Counts:
    def __init__(self, run: Replay) -> None:
        outcomes = enumerate(outcome.label for outcome in run.family.outcomes)
        own = (Counter(f"outcome_{label}", label, "outcome", (code,)) for code, label in outcomes)
        self._run, self.counters = run, (*run.family.counters, *own)
        self._cells_each = [counter.cells_each for counter in self.counters]

    def job(self, part: Stored | Unstored) -> Callable[[], Table]:
        """What gives the part's rows, on any thread."""
        if isinstance(part, Stored):
            return partial(self._of_frames, part)
        return partial(np.asarray, self._of_steps(*part))

    def _of_steps(self, stepper: Stepper, steps: int) -> Table:
        origin = stepper.generation
        counts = stepper.counts(steps, self.counters).astype(np.int64)
        alive, changed = counts[:, POPULATION], counts[1:, CHANGED]
        births = (changed + np.diff(alive)) // 2
        events = counts[1:, FIRST_COUNTER:] // self._cells_each
        generations = origin + 1 + np.arange(steps)
        return np.column_stack([generations, alive[1:], births, changed - births, events])

    def _of_frames(self, part: Stored) -> Table:
        block, earlier = part.block, part.earlier
        boards, alive = block.arrays[OCCUPANCY], block.entries["population"].astype(np.int64)
        births = populations(boards & ~earlier)
        changes = np.column_stack([births, populations(earlier) - alive + births])
        changes[block.generations == self._run.first_generation] = -1
        events = np.concatenate([*map(self._cells, self._evidence(block))]) // self._cells_each
        events[block.entries["event"] != STEP] = -1
        return np.column_stack([block.generations, alive, changes, events])

    def _evidence(self, block: Block) -> Iterator[Mapping[str, Cells] | None]:
        """That of all the frames at once, or else of each with what it lacks rebuilt."""
        if len(block.arrays) == len(block.family.arrays):
            return iter([LazyArrays(block.arrays, block.cells)])
        return (self._run.frame_of(block, at).world.evidence for at in range(len(block)))

    def _cells(self, evidence: Mapping[str, Cells] | None) -> Table:
        """Each counter's cells in each frame."""
        if not evidence:
            return np.full((1, len(self.counters)), -1)
        names = {counter.array for counter in self.counters}
        counts = {name: frame_value_counts(evidence[name]) for name in names}
        cells = [counts[each.array][:, list(each.values)].sum(axis=1) for each in self.counters]
        return np.column_stack(cells)
