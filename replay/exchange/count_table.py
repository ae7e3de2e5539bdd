"""A range of a replay as CSV: one row of counts for each generation."""

import csv
import io
from collections.abc import Iterator, Mapping
from typing import IO, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...kernels import AnyFamily, Cells, Counter
from ...kernels.engine.stepper import FIRST_COUNTER
from ...kernels.evidence import LazyArrays
from ...kernels.histogram import frame_value_counts
from ...kernels.packing import OCCUPANCY, Packed, populations
from ..files.threads import ordered_map
from ..format.block import Block
from ..format.schema import STEP
from ..runs.gaps import stepper_under
from ..runs.reader import Replay
from ..runs.stacking import last_frames, with_earlier_boards
from .range_files import Range

Table: TypeAlias = NDArray[Any]
"""`[frame, column]`, with -1 for a count that is not known."""


def write_counts(file: IO[bytes], part: Range) -> None:
    run, names = part.run, (counter.name for counter in _counters(part.run.family))
    file.write(_lines([["generation", "population", "births", "deaths", *names]]))
    before = run.at(part.first - 1).world.packed if part.first > run.first_generation else None
    blocks = with_earlier_boards(last_frames(run.blocks(part.first, part.last)), before)
    for table in ordered_map(lambda each: _table(run, *each), blocks):
        file.write(_lines(np.ma.masked_less(table, 0).tolist()))
        part.progress(int(table[-1, 0]) - part.first + 1, len(part))


def _lines(rows: list[list[Any]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue().encode()


def _counters(family: AnyFamily) -> tuple[Counter, ...]:
    outcomes = enumerate(outcome.label for outcome in family.outcomes)
    own = (Counter(f"outcome_{label}", label, "outcome", (code,)) for code, label in outcomes)
    return *family.counters, *own


def _table(run: Replay, block: Block, earlier: Packed) -> Table:
    alive = block.entries["population"].astype(np.int64)
    births = populations(block.arrays[OCCUPANCY] & ~earlier)
    changes = np.column_stack([births, populations(earlier) - alive + births])
    changes[block.generations == run.first_generation] = -1
    each = [counter.cells_each for counter in _counters(run.family)]
    counts = np.concatenate(list(_counted_cells(run, block, earlier[0]))) // each
    counts[block.entries["event"] != STEP] = -1
    return np.column_stack([block.generations, alive, changes, counts])


def _counted_cells(run: Replay, block: Block, before: Packed) -> Iterator[Table]:
    """Each counter's cells in the Steps of `block`, which follow the board `before`."""
    counters = _counters(run.family)
    if block.start is None:  # A gap's evidence need not be made, only counted.
        stepper = stepper_under(block, before, int(block.generations[0]) - 1)
        yield stepper.counts(len(block), counters)[1:, FIRST_COUNTER:].astype(np.int64)
    elif len(block.arrays) == len(run.family.arrays):
        yield _counted(counters, LazyArrays(block.arrays, block.cells))
    else:
        for offset in range(len(block)):
            evidence = run.frame_of(block, offset).world.evidence
            yield _counted(counters, evidence) if evidence else np.full((1, len(counters)), -1)


def _counted(counters: tuple[Counter, ...], evidence: Mapping[str, Cells]) -> Table:
    counts = {name: frame_value_counts(evidence[name]) for name in {c.array for c in counters}}
    return np.column_stack([counts[c.array][:, list(c.values)].sum(axis=1) for c in counters])
