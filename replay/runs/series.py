"""A recorded run's regime, and its counts Step by Step."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...kernels import InputError
from ...kernels.engine.stepper import CHANGED, FINGERPRINT, FIRST_COUNTER, POPULATION
from ...kernels.measure.counts import MAX_STEPS, Tally, tally
from ...kernels.measure.regime import Regime, classify
from ...kernels.packing import OCCUPANCY, populations
from ...kernels.progress import Progress, no_progress
from .agreement import require_agreement
from .reader import Replay
from .stacking import events_by_frame, with_flips
from .timeline import fresh_frames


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


def regime(run: Replay, progress: Progress = no_progress) -> Regime:
    """Classify the Steps since the last edit."""
    start, generation = max(fresh_frames(run))
    _require_measurable(run, run.last_generation - generation)
    return classify(_tally_of(run.checking("used"), start, len(run), progress))


def time_series(run: Replay, progress: Progress = no_progress) -> TimeSeries:
    """Count the whole run, for a chart."""
    _require_measurable(run, max(run.last_generation - run.first_generation, len(run) - 1))
    starts = [start for start, _ in fresh_frames(run)]
    family, run = run.family, run.checking("used")
    parts = []
    for start, stop in pairwise([*starts, len(run)]):
        counted = _tally_of(run, start, stop, progress)
        steps = np.arange(counted.steps + 1)
        parts.append((counted.world.generation + steps, counted.rows(steps), steps > 0))
    generations, counts, is_step = map(np.concatenate, zip(*parts, strict=True))
    stepped = np.where(is_step[:, np.newaxis], counts, np.nan)
    cells = dict(zip(family.events.values(), stepped[:, FIRST_COUNTER:].T, strict=True))
    return TimeSeries(
        generation=generations,
        population=counts[:, POPULATION].astype(np.int64),
        activity=stepped[:, CHANGED] / run.grid.cells,
        events={
            counter.name: np.sum([cells[kind] for kind in family.kinds_of(counter)], axis=0)
            // counter.cells_each
            for counter in family.departures
            if counter.array in run.arrays
        },
        edits=generations[~is_step][1:],
        regime=classify(counted),
    )


def _require_measurable(run: Replay, steps: int) -> None:
    if steps > MAX_STEPS:
        raise InputError(
            f"{run.path} spans {steps:,} Steps and at most {MAX_STEPS:,} can be measured; "
            "branch off a shorter run with lifereplay step -o NEW.h5 --at G"
        )


def _tally_of(run: Replay, start: int, stop: int, progress: Progress) -> Tally:
    """Count frames `start` to `stop`, which are an opening or edit and the Steps after it."""
    world, steps = run[start].world, run[stop - 1].generation - run.store.generation(start)
    if run.origin == "imported" and steps == stop - 1 - start:  # It need not follow its rules.
        counts = np.concatenate(list(_stored_counts(run, start, stop, progress)))
        return Tally.of(world, steps, counts, lambda step: run[start + step].world.packed)
    counted = tally(world, steps, progress)
    require_agreement(run.store, start, stop, counted)
    return counted


def _stored_counts(run: Replay, start: int, stop: int, progress: Progress) -> Iterator[np.ndarray]:
    """Rows like those of `Stepper.counts`, from checked frames."""
    events = run.family.events.values()
    for block, flips in with_flips(run.stored_blocks(start, stop)):
        boards = block.arrays[OCCUPANCY]
        rows = np.zeros((len(block), FIRST_COUNTER + len(events)), np.int64)
        rows[:, FINGERPRINT] = [hash(board.tobytes()) for board in boards]
        rows[:, POPULATION], rows[:, CHANGED] = populations(boards), populations(flips)
        for column, (kind, counts) in enumerate(zip(events, events_by_frame(block), strict=True)):
            rows[:, FIRST_COUNTER + column] = np.multiply(counts, kind.cells_each)
        yield rows.view(np.uint64)
        progress(block.indices.stop - start, stop - start)
