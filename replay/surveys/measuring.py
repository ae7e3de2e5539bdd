"""What a worker does with a trial: run it from some seeds, and measure each run."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from ...kernels import AnyFamily, Counter
from ...kernels.measure.counts import Watcher, tally
from ...kernels.measure.damage import Damage, damage
from ...kernels.measure.objects import ObjectCount, census
from ...kernels.measure.regime import RegimeName, classify
from .trial import Trial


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


def run_seeds(trial: Trial, seeds: Sequence[int], watch: Watcher | None = None) -> list[Measured]:
    if not trial.is_seeded:
        return [_measure(trial, seeds[0], watch)] * len(seeds)
    return [_measure(trial, seed, watch) for seed in seeds]


@cache
def totals_of(family: AnyFamily) -> dict[str, tuple[Counter, ...]]:
    """The counters that add up to each departure from Life, and to each of its kinds."""
    totals = {}
    for counter in family.departures:
        totals[counter.name] = kinds = tuple(family.kinds_of(counter))
        totals |= {kind.name: (kind,) for kind in kinds}
    return totals


def _measure(trial: Trial, seed: int, watch: Watcher | None) -> Measured:
    world = trial.world(seed)
    counted = tally(world, trial.steps, watch)
    regime, events, totals = classify(counted), counted.events(), totals_of(world.family).values()
    return Measured(
        regime.name,
        regime.settled_at,
        regime.period,
        regime.abrupt_changes,
        regime.activity,
        population=int(counted.populations(np.array(trial.steps))),
        totals=tuple(sum(events[kind.singular] for kind in kinds) for kinds in totals),
        damage=damage(world, trial.steps, watch) if trial.perturb else None,
        objects=census(counted.last_world()).objects if trial.census else None,
    )
