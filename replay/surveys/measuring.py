"""What a worker does with a trial: run it from some seeds, and measure each run."""

from collections.abc import Sequence
from threading import Lock

import numpy as np
from msgspec.structs import astuple

from ...kernels import World
from ...kernels.measure.counts import tally
from ...kernels.measure.damage import damage
from ...kernels.measure.objects import census
from ...kernels.measure.regime import classify
from ...kernels.progress import Progress
from .columns import REGIME_FIELDS, Measured, damage_names, totals_of
from .trial import Trial

# The census of a small board is nearly all Python, so threads that take them at once only fight
# over the interpreter. They take turns instead, each with all the boards of its task.
_MOST_CELLS_IN_TURN = 1 << 14
_census_turn = Lock()


def run_seeds(trial: Trial, seeds: Sequence[int], progress: Progress) -> list[Measured]:
    """The measures of each seed's run. `progress` may raise to cancel them."""
    if len(seeds) > 1 and not trial.is_seeded:
        return run_seeds(trial, seeds[:1], progress) * len(seeds)
    runs = (_measure(trial, seed, progress) for seed in seeds)
    if not trial.census or trial.grid.cells > _MOST_CELLS_IN_TURN:
        return [_with_objects(*run, progress) for run in runs]
    finished = list(runs)
    with _census_turn:
        return [_with_objects(*run, progress) for run in finished]


def _measure(trial: Trial, seed: int, progress: Progress) -> tuple[Measured, World | None]:
    """All but a run's objects, and its last world if they are wanted."""
    progress(0, trial.steps)
    world = trial.world(seed)
    counted = tally(world, trial.steps, progress)
    regime, events = classify(counted), counted.events()
    run: Measured = {name: getattr(regime, name) for name in REGIME_FIELDS}
    run.update(regime=regime.name, population=int(counted.populations(np.array(trial.steps))))
    for name, kinds in totals_of(trial.family).items():
        run[name] = sum(events[kind.singular] for kind in kinds)
    if trial.perturb:
        run["healed_at"], run["damage_radius"], cells = damage(world, trial.steps, progress)
        run.update(zip(damage_names(trial.steps).values(), cells, strict=True))
    return run, counted.last_world() if trial.census else None


def _with_objects(run: Measured, last: World | None, progress: Progress) -> Measured:
    if last is None:
        return run
    progress(last.generation, last.generation)
    found = census(last)
    remainder, objects = sum(found.remainder.values()), list(map(astuple, found.objects))
    return run | {"remainder": remainder, "objects": objects}
