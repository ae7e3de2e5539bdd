"""A finished survey: a row for each run, and a summary for each combination of settings."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from statistics import fmean, median_low
from typing import Any, NamedTuple, TypeAlias

from ...kernels.measure.regime import REGIMES, RegimeName
from ...kernels.rules import setting_text
from .plan import SurveyPlan, Swept
from .trial import Measured, Trial, total_names

Results: TypeAlias = dict[tuple[Trial, int], Measured]
"""By trial and seed."""
Row: TypeAlias = dict[str, Any]


class Group(NamedTuple):
    """The runs of one combination of swept settings."""

    swept: Swept
    runs: int
    regimes: dict[RegimeName, int]
    settled_at: int | None
    """The median among the runs that settled or died out."""
    means: dict[str, float]
    """Per run: `abrupt_changes`, `activity`, `population` and each total."""


@dataclass(frozen=True, repr=False)
class Survey:
    plan: SurveyPlan
    path: Path | None
    results: Results
    resumed: int
    """How many of the runs were in the table already."""

    def __repr__(self) -> str:
        return f"<Survey of {self.plan.source}: {self.plan.runs} runs of {self.plan.steps} Steps>"

    @cached_property
    def rows(self) -> list[Row]:
        """The table, with None for an empty cell. `pandas.DataFrame` takes it as it is."""
        return [
            row for each in in_order(self.plan, self.results) for row in rows_of(self.plan, *each)
        ]

    @cached_property
    def regimes(self) -> list[RegimeName]:
        """Those that some run is in."""
        return [name for name in REGIMES if any(group.regimes[name] for group in self.groups)]

    @cached_property
    def groups(self) -> list[Group]:
        names = total_names(self.plan.family)
        return [
            _group(swept, [self.results[trial, seed] for seed in self.plan.seeds], names)
            for swept, trial in self.plan.trials.items()
        ]


def in_order(plan: SurveyPlan, results: Results) -> Iterator[tuple[Trial, dict[int, Measured]]]:
    for trial in plan.trials.values():
        yield trial, {seed: results[trial, seed] for seed in plan.seeds}


def rows_of(plan: SurveyPlan, trial: Trial, by_seed: Mapping[int, Measured]) -> Iterator[Row]:
    command, names = plan.record_command(trial), total_names(plan.family)
    for seed, measured in by_seed.items():
        values = _values(measured, names)
        yield {**trial.settings, "seed": seed, **values, "record": f"{command} --seed {seed}"}


def column_names(plan: SurveyPlan) -> list[str]:
    settings = next(iter(plan.trials.values())).settings
    return [*settings, "seed", *Measured._fields[:-1], *total_names(plan.family), "record"]


def value_text(value: object) -> str:
    """A value as a table shows it, in a form that a spreadsheet saves again unchanged."""
    if isinstance(value, tuple):
        return f"[{setting_text(value)}]"
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return "" if value is None else setting_text(value)


def _values(measured: Measured, total_names: list[str]) -> Row:
    values = measured._asdict()
    totals = values.pop("totals")
    return values | dict(zip(total_names, totals, strict=True))


def _group(swept: Swept, runs: list[Measured], total_names: list[str]) -> Group:
    rows = [_values(run, total_names) for run in runs]
    settled = [run.settled_at for run in runs if run.settled_at is not None]
    averaged = ("abrupt_changes", "activity", "population", *total_names)
    return Group(
        swept,
        len(runs),
        regimes={name: sum(run.regime == name for run in runs) for name in REGIMES},
        settled_at=median_low(settled) if settled else None,
        means={name: fmean(row[name] or 0 for row in rows) for name in averaged},
    )
