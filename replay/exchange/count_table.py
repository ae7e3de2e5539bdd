"""A range of a replay as CSV: one row of counts for each generation."""

import csv
import io
from collections.abc import Iterator, Mapping
from typing import IO, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...kernels import Cells, Counter, Stepper
from ...kernels.engine.stepper import CHANGED, FIRST_COUNTER, POPULATION
from ...kernels.evidence import LazyArrays
from ...kernels.histogram import frame_value_counts
from ...kernels.packing import OCCUPANCY, Packed, populations
from ..format.block import Block
from ..format.schema import STEP
from ..runs.reader import Replay
from ..runs.stacking import earlier_boards
from ..runs.walk import walk
from .range_files import Range

Table: TypeAlias = NDArray[Any]
"""`[frame, column]`, with -1 for a count that is not known."""


def write_counts(file: IO[bytes], part: Range) -> None:
    run, counts = part.run, _Counts(part.run)
    names = (counter.name for counter in counts.counters)
    file.write(_lines([["generation", "population", "births", "deaths", *names]]))
    before = run.at(part.first - 1).world.packed if part.first > run.first_generation else None
    generations = range(part.first, part.last + 1)
    for table in walk(run, generations, counts.of_frames, counts.of_steps, before, edits=False):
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

    def of_steps(self, stepper: Stepper, steps: int) -> Table:
        origin = stepper.generation
        counts = stepper.counts(steps, self.counters).astype(np.int64)
        alive, changed = counts[:, POPULATION], counts[1:, CHANGED]
        births = (changed + np.diff(alive)) // 2
        events = counts[1:, FIRST_COUNTER:] // self._cells_each
        generations = origin + 1 + np.arange(steps)
        return np.column_stack([generations, alive[1:], births, changed - births, events])

    def of_frames(self, block: Block, before: Packed | None) -> Table:
        boards, alive = block.arrays[OCCUPANCY], block.entries["population"].astype(np.int64)
        earlier = earlier_boards(boards, before)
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
