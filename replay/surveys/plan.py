"""Which runs a survey makes: each valid combination of swept settings, from each seed."""

import math
import shlex
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from ...kernels import AnyFamily, Cells, InputError
from ...kernels.measure.counts import MAX_STEPS
from ...kernels.rules import setting_key, setting_text
from ...kernels.world import require_count
from ..scenarios.loading import Scenario, family_of, load_scenario
from ..text import printable
from .sweep import (
    MAX_COMBINATIONS,
    MAX_RUNS,
    WORLD_KEYS,
    Seeds,
    Sweep,
    parse_seeds,
    parse_sweep,
)
from .trial import Trial

Swept: TypeAlias = tuple[Any, ...]
"""A value of each swept setting."""


class LeftOut(NamedTuple):
    swept: Swept
    reason: str
    cause: str
    """The reason without its remedy."""


@dataclass
class SurveyPlan:
    source: str | Path
    options: Mapping[str, Any]
    """For `load_scenario`."""
    family: AnyFamily
    axes: dict[str, tuple[Any, ...]]
    seeds: tuple[int, ...]
    steps: int
    trials: dict[Swept, Trial] = field(default_factory=dict)
    left_out: list[LeftOut] = field(default_factory=list)
    notes: tuple[str, ...] = ()
    files: tuple[Path, ...] = ()

    @property
    def runs(self) -> int:
        return len(self.trials) * len(self.seeds)

    def record_command(self, trial: Trial) -> str:
        """The command that records a run of `trial`, once it is given `--seed` and `-o`."""
        source = str(self.source)
        words = ["lifereplay", "record", f"./{source}" if source.startswith("-") else source]
        for option, value in _record_options(trial, self.options.get("pattern")):
            words += [] if value is None else [f"--{option}", str(value)]
        return printable(shlex.join(words))


def make_plan(
    source: str | Path, seeds: Seeds, sweep: Sweep, steps: int, options: Mapping[str, Any]
) -> SurveyPlan:
    family, steps = family_of(source), require_count(steps, "steps", maximum=MAX_STEPS)
    plan = SurveyPlan(
        source, options, family, parse_sweep(sweep, family), parse_seeds(seeds), steps
    )
    _refuse_conflicts(plan)
    _refuse_excess(plan)
    boards: dict[bytes, Cells] = {}
    for swept in product(*plan.axes.values()):
        try:
            scenario = _scenario(plan, dict(zip(plan.axes, swept, strict=True)))
        except InputError as error:
            plan.left_out.append(LeftOut(swept, str(error), error.cause))
            continue
        plan.trials[swept] = _trial(scenario, steps, boards)
        plan.notes, plan.files = scenario.notes, scenario.files
    if not plan.trials:
        raise InputError(plan.left_out[0].reason)
    return replace(plan, notes=plan.notes + _seed_notes(plan))


def _refuse_conflicts(plan: SurveyPlan) -> None:
    if plan.options.get("seed") is not None:
        raise InputError("a survey takes several seeds; give seeds, not seed")
    given = [key for key, value in plan.options.items() if value is not None]
    for key in (*given, *map(setting_key, plan.options.get("rules") or ())):
        if key in plan.axes:
            raise InputError(f"{key} is both set and swept; keep one of the two")


def _refuse_excess(plan: SurveyPlan) -> None:
    combinations = math.prod(map(len, plan.axes.values()))
    for count, limit, what in (
        (combinations, MAX_COMBINATIONS, "combinations"),
        (combinations * len(plan.seeds), MAX_RUNS, "runs"),
    ):
        if count > limit:
            raise InputError(f"{count:,} {what} are more than {limit:,}; split the survey")


def _scenario(plan: SurveyPlan, swept: dict[str, Any]) -> Scenario:
    world = {key: swept.pop(key) for key in WORLD_KEYS if key in swept}
    rules = {**(plan.options.get("rules") or {}), **swept}
    return load_scenario(plan.source, **{**plan.options, **world, "rules": rules}, steps=plan.steps)


def _trial(scenario: Scenario, steps: int, boards: dict[bytes, Cells]) -> Trial:
    """Trials that open with equal cells share one array, through `boards`."""
    world, opening = scenario.world, scenario.world.start.opening
    cells = opening.cells
    if cells is not None:
        cells = boards.setdefault(str(world.grid).encode() + cells.tobytes(), cells)
    return Trial(world.family.name, world.rules, world.grid, world.settings.density, cells, steps)


def _seed_notes(plan: SurveyPlan) -> tuple[str, ...]:
    is_seeded = plan.family.matched or any(trial.density for trial in plan.trials.values())
    if is_seeded or len(plan.seeds) == 1:
        return ()
    return ("the opening has no soup, so every seed gives the same run; add --density to vary it",)


def _record_options(trial: Trial, pattern: str | Path | None) -> Iterator[tuple[str, object]]:
    yield "pattern", pattern
    yield "size", trial.grid
    yield "topology", trial.grid.topology
    yield "density", trial.density
    for key, value in trial.rules.as_dict().items():
        yield "set", f"{key}={setting_text(value)}"
    yield "steps", trial.steps
