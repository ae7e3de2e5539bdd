"""One combination of settings, and what a worker does with it: run it from some seeds."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from ...kernels import AnyFamily, Cells, Counter, Grid, Rules, World, family_named
from ...kernels.measure.counts import FIRST_EVENT, tally
from ...kernels.measure.course import Simulation
from ...kernels.measure.regime import RegimeName, classify
from .workers import stop_if_abandoned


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
            _itemized(family_named(self.family)),
            size=(self.grid.width, self.grid.height),
            topology=self.grid.topology,
            rules=self.rules.changes(),
            seed=seed,
            density=self.density,
            cells=self.cells,
        )


def run_seeds(trial: Trial, seeds: Iterable[int]) -> list[Measured]:
    return [_measure(trial, seed) for seed in seeds]


def total_names(family: AnyFamily) -> list[str]:
    """Each departure from Life, followed by its kinds if it has several."""
    return list(_totals(family))


def _measure(trial: Trial, seed: int) -> Measured:
    world = trial.world(seed)
    course = Simulation(
        world.stepper().planned(trial.steps * 100), world.rows, world.generation, trial.steps
    )
    counted = tally(course, stop_if_abandoned)
    regime = classify(course, counted)
    events = {
        counter: counted.total(row, trial.steps) // counter.cells_each
        for row, counter in enumerate(world.family.counters, FIRST_EVENT)
    }
    totals = _totals(family_named(trial.family)).values()
    return Measured(
        regime.name,
        regime.settled_at,
        regime.period,
        regime.abrupt_changes,
        regime.activity,
        population=int(counted.populations(np.array(trial.steps))),
        totals=tuple(sum(events[kind] for kind in kinds) for kinds in totals),
    )


@cache
def _totals(family: AnyFamily) -> dict[str, tuple[Counter, ...]]:
    """The counters that add up to each total."""
    totals = {}
    for counter in (each for each in family.counters if each.departure):
        totals[counter.name] = kinds = _kinds(family, counter)
        totals |= {kind.name: (kind,) for kind in kinds}
    return totals


def _kinds(family: AnyFamily, counter: Counter) -> tuple[Counter, ...]:
    if counter.array != "outcome" or len(counter.values) == 1:
        return (counter,)
    return tuple(
        counter._replace(name=f"{family.outcome_label(value)}_{counter.name}", values=(value,))
        for value in counter.values
    )


@cache
def _itemized(family: AnyFamily) -> AnyFamily:
    """The same automaton, with a counter for each kind of departure and no others."""
    kinds = dict.fromkeys(kind for kinds in _totals(family).values() for kind in kinds)
    return replace(family, counters=tuple(kinds))
