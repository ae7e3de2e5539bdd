"""A recorded run's counts, frame by frame, for a chart."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...kernels import Counter
from ...kernels.measure.counts import changed_cells
from ...kernels.measure.regime import Regime
from ..files.control import Progress, no_progress
from ..format.block import Block
from ..format.packing import unpack
from ..format.schema import EDIT, OCCUPANCY, STEP
from .reader import Replay
from .regimes import as_words, regime, require_measurable


class TimeSeries(NamedTuple):
    """One value for each frame, stored or rebuilt. Where no Step led to it, counts are NaN."""

    generation: NDArray[np.int64]
    population: NDArray[np.int64]
    activity: NDArray[np.float64]
    """The share of cells that the Step changed."""
    events: dict[str, NDArray[np.float64]]
    """Departures from Life, such as overrides or swaps, if the replay holds their evidence."""
    edits: NDArray[np.int64]
    """The generations that were edited."""
    regime: Regime


def time_series(run: Replay, progress: Progress = no_progress) -> TimeSeries:
    require_measurable(run, max(run.last_generation - run.first_generation, len(run) - 1))
    counters = [c for c in run.family.counters if c.departure and c.array in run.store.array_names]
    columns = zip(*_counted_blocks(run, counters, progress), strict=True)
    entries, changed, *events = map(np.concatenate, columns)
    stepped = np.where(entries["event"] == STEP, 1.0, np.nan)
    return TimeSeries(
        generation=entries["generation"],
        population=entries["population"].astype(np.int64),
        activity=changed * stepped / run.store.grid.cells,
        events={c.name: counts * stepped for c, counts in zip(counters, events, strict=True)},
        edits=entries["generation"][entries["event"] == EDIT],
        regime=regime(run),
    )


def _counted_blocks(
    run: Replay, counters: list[Counter], progress: Progress
) -> Iterator[tuple[np.ndarray, ...]]:
    first, last = run.span()
    before = None
    for block in run.blocks():
        boards = as_words(block.arrays[OCCUPANCY])
        changed = changed_cells(boards[0] if before is None else before, boards)
        yield block.entries, changed, *(_events(block, counter) for counter in counters)
        before = boards[-1]
        progress(int(block.generations[-1]) - first, last - first)


def _events(block: Block, counter: Counter) -> np.ndarray:
    bits = block.family.evidence[counter.array]
    values = unpack(block.arrays[counter.array], bits, block.grid.shape)
    return np.array([counter.count({counter.array: frame}) for frame in values])
