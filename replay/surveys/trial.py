"""One combination of settings, and what a worker does with it: run it from some seeds."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from ...kernels import AnyFamily, Cells, Counter, Grid, Rules, World
from ...kernels.measure.counts import Watcher, tally
from ...kernels.measure.regime import RegimeName, classify


class Measured(NamedTuple):
    regime: RegimeName
    settled_at: int | None
    period: int | None
    abrupt_changes: int
    activity: float | None
    population: int
    totals: tuple[int, ...]
    """In the order of `total_names`."""


@dataclass(frozen=True, eq=False)
class Trial:
    """Everything but the seed. It needs no file, so it can travel to another machine."""

    family: str
    rules: Rules
    grid: Grid
    density: float | None
    cells: Cells | None
    steps: int

    @cached_property
    def settings(self) -> dict[str, object]:
        return {
            "family": self.family,
            "size": str(self.grid),
            "topology": self.grid.topology,
            "density": self.density,
            **self.rules.as_dict(),
            "steps": self.steps,
        }

    @cached_property
    def digest(self) -> str:
        cells = b"" if self.cells is None else np.packbits(self.cells).tobytes()
        return hashlib.sha256(repr(self.settings).encode() + cells).hexdigest()[:12]

    def world(self, seed: int) -> World:
        return World.create(
            self.family,
            size=(self.grid.width, self.grid.height),
            topology=self.grid.topology,
            rules=self.rules.changes(),
            seed=seed,
            density=self.density,
            cells=self.cells,
        )


def run_seeds(trial: Trial, seeds: Iterable[int], watch: Watcher | None = None) -> list[Measured]:
    return [_measure(trial, seed, watch) for seed in seeds]


def total_names(family: AnyFamily) -> list[str]:
    """Each departure from Life, followed by its kinds if it has several."""
    return list(_totals(family))


def _measure(trial: Trial, seed: int, watch: Watcher | None) -> Measured:
    world = trial.world(seed)
    counted = tally(world, trial.steps, watch)
    regime, events, totals = classify(counted), counted.events(), _totals(world.family).values()
    return Measured(
        regime.name,
        regime.settled_at,
        regime.period,
        regime.abrupt_changes,
        regime.activity,
        population=int(counted.populations(np.array(trial.steps))),
        totals=tuple(sum(events[kind.singular] for kind in kinds) for kinds in totals),
    )


@cache
def _totals(family: AnyFamily) -> dict[str, tuple[Counter, ...]]:
    """The counters that add up to each total."""
    totals = {}
    for counter in family.departures:
        totals[counter.name] = kinds = tuple(family.kinds_of(counter))
        totals |= {kind.name: (kind,) for kind in kinds}
    return totals
