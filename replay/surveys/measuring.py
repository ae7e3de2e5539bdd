"""What a worker does with a trial: run it from some seeds, and measure each run."""

from collections.abc import Sequence
from functools import cache
from threading import Lock
from typing import NamedTuple

import numpy as np

from ...kernels import AnyFamily, Counter, World
from ...kernels.measure.counts import tally
from ...kernels.measure.damage import Damage, damage
from ...kernels.measure.objects import ObjectCount, census
from ...kernels.measure.regime import RegimeName, classify
from ...kernels.progress import Progress
from .trial import Trial

# The census of a small board is nearly all Python, so threads that take them at once only fight
# over the interpreter. They take turns instead, each with all the boards of its task.
_MOST_CELLS_IN_TURN = 1 << 14
_census_turn = Lock()


class Measured(NamedTuple):
    regime: RegimeName
    settled_at: int | None
    period: int | None
    abrupt_changes: int
    activity: float | None
    population: int
    totals: tuple[int, ...]
    """In the order of `totals_of`."""
    damage: Damage | None = None
    objects: tuple[ObjectCount, ...] | None = None


def run_seeds(trial: Trial, seeds: Sequence[int], progress: Progress) -> list[Measured]:
    if not trial.is_seeded:
        return _measure_all(trial, seeds[:1], progress) * len(seeds)
    return _measure_all(trial, seeds, progress)


@cache
def totals_of(family: AnyFamily) -> dict[str, tuple[Counter, ...]]:
    """The counters that add up to each departure from Life, and to each of its kinds."""
    totals = {}
    for counter in family.departures:
        totals[counter.name] = kinds = tuple(family.kinds_of(counter))
        totals |= {kind.name: (kind,) for kind in kinds}
    return totals


def _measure_all(trial: Trial, seeds: Sequence[int], progress: Progress) -> list[Measured]:
    runs = (_measure(trial, seed, progress) for seed in seeds)
    if not trial.census or trial.grid.cells > _MOST_CELLS_IN_TURN:
        return [_with_objects(*run, progress) for run in runs]
    finished = list(runs)
    with _census_turn:
        return [_with_objects(*run, progress) for run in finished]


def _with_objects(run: Measured, last: World | None, progress: Progress) -> Measured:
    if last is None:
        return run
    progress(last.generation, last.generation)  # It may cancel the task.
    return run._replace(objects=census(last).objects)


def _measure(trial: Trial, seed: int, progress: Progress) -> tuple[Measured, World | None]:
    """All but a run's objects, and its last world if they are wanted."""
    progress(0, trial.steps)  # It may cancel the task.
    world = trial.world(seed)
    counted = tally(world, trial.steps, progress)
    regime, events, totals = classify(counted), counted.events(), totals_of(world.family).values()
    measured = Measured(
        regime.name,
        regime.settled_at,
        regime.period,
        regime.abrupt_changes,
        regime.activity,
        population=int(counted.populations(np.array(trial.steps))),
        totals=tuple(sum(events[kind.singular] for kind in kinds) for kinds in totals),
        damage=damage(world, trial.steps, progress) if trial.perturb else None,
    )
    return measured, counted.last_world() if trial.census else None
