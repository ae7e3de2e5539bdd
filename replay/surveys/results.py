"""A finished survey: a row for each run, and a summary for each combination of settings."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeAlias

from ...kernels.measure.regime import REGIMES, RegimeName
from .columns import Row, measure_names, measure_values
from .groups import Group
from .measuring import Measured
from .plan import SurveyPlan
from .trial import Trial

Results: TypeAlias = dict[tuple[Trial, int], Measured]
"""By trial and seed."""


@dataclass(frozen=True, repr=False)
class Survey:
    plan: SurveyPlan
    path: Path | None
    results: Results
    resumed: int
    """How many of the runs were in the table already."""
    census_path: Path | None = None

    def __repr__(self) -> str:
        return f"<Survey of {self.plan.source}: {self.plan.runs} runs of {self.plan.steps} Steps>"

    @cached_property
    def rows(self) -> list[Row]:
        """The table, with None for an empty cell. `pandas.DataFrame` takes it as it is."""
        return [
            row for each in in_order(self.plan, self.results) for row in rows_of(self.plan, *each)
        ]

    @cached_property
    def objects(self) -> list[Row]:
        """The census: a row for each kind of object under each combination of settings."""
        once_each = {group.trial: group for group in self.groups}.values()
        return [row for group in once_each for row in _object_rows(self.plan, group)]

    @cached_property
    def regimes(self) -> list[RegimeName]:
        """Those that some run is in."""
        return [name for name in REGIMES if any(group.regimes[name] for group in self.groups)]

    @cached_property
    def groups(self) -> list[Group]:
        by_trial = dict(in_order(self.plan, self.results))
        return [Group(swept, trial, by_trial[trial]) for swept, trial in self.plan.trials.items()]


def in_order(plan: SurveyPlan, results: Results) -> Iterator[tuple[Trial, dict[int, Measured]]]:
    for trial in plan.distinct_trials:
        yield trial, {seed: results[trial, seed] for seed in plan.seeds}


def rows_of(plan: SurveyPlan, trial: Trial, by_seed: Mapping[int, Measured]) -> Iterator[Row]:
    shared, names = dict.fromkeys(plan.columns) | trial.settings, measure_names(trial)
    command = plan.record_command(trial)
    for seed, measured in by_seed.items():
        values = dict(zip(names, measure_values(measured), strict=True))
        yield {**shared, "seed": seed, **values, "record": command and f"{command} --seed {seed}"}


def object_columns(plan: SurveyPlan) -> list[str]:
    kind = "apgcode", "name", "period", "displacement"
    return [*plan.axes, *kind, "count", "share", "runs", "seed", "record"]


def _object_rows(plan: SurveyPlan, group: Group) -> Iterator[Row]:
    names, command = object_columns(plan), plan.record_command(group.trial)
    swept = [group.trial.settings.get(key) for key in plan.axes]
    found = sum(each.total for each in group.objects)
    for each in group.objects:
        kind = each.apgcode, each.name, each.period, each.displacement
        counts = each.total, round(each.total / found, 6), each.runs
        example = each.seed, command and f"{command} --seed {each.seed}"
        yield dict(zip(names, [*swept, *kind, *counts, *example], strict=True))
