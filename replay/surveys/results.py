"""A finished survey: a row for each run, and a summary for each combination of settings."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeAlias

from ...kernels.measure.regime import REGIMES, RegimeName
from .columns import OBJECT_COLUMNS, Measured, Row
from .groups import Group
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
        groups = self.distinct_groups
        return [row for group in groups for row in rows_of(self.plan, group.trial, group.by_seed)]

    @cached_property
    def objects(self) -> list[Row]:
        """The census: a row for each kind of object under each combination of settings."""
        return [row for group in self.distinct_groups for row in _object_rows(self.plan, group)]

    @cached_property
    def regimes(self) -> list[RegimeName]:
        """Those that some run is in."""
        return [name for name in REGIMES if any(group.regimes[name] for group in self.groups)]

    @cached_property
    def groups(self) -> list[Group]:
        return [
            Group(swept, trial, {seed: self.results[trial, seed] for seed in self.plan.seeds})
            for swept, trial in self.plan.trials.items()
        ]

    @cached_property
    def distinct_groups(self) -> list[Group]:
        """One of each set of `groups` that share their runs."""
        return list({group.trial: group for group in self.groups}.values())


def rows_of(plan: SurveyPlan, trial: Trial, by_seed: Mapping[int, Measured]) -> Iterator[Row]:
    shared, command = dict.fromkeys(plan.columns) | trial.settings, plan.record_command(trial)
    for seed, run in by_seed.items():
        yield {**shared, "seed": seed, **run, "record": command and f"{command} --seed {seed}"}


def object_columns(plan: SurveyPlan) -> list[str]:
    return [*plan.axes, *OBJECT_COLUMNS, "seed", "record"]


def _object_rows(plan: SurveyPlan, group: Group) -> Iterator[Row]:
    names, command = object_columns(plan), plan.record_command(group.trial)
    swept = [group.trial.settings.get(key) for key in plan.axes]
    found = sum(each.total for each in group.objects)
    for each in group.objects:
        kind = each.apgcode, each.name, each.period, each.displacement
        counts = each.total, round(each.total / found, 6), each.runs
        example = each.seed, command and f"{command} --seed {each.seed}"
        yield dict(zip(names, [*swept, *kind, *counts, *example], strict=True))
