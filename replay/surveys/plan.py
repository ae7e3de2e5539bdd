"""Which runs a survey makes: each valid combination of swept settings, from each seed."""

import math
import shlex
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from ...kernels import AnyFamily, Cells, InputError, World, family_named
from ...kernels.measure.counts import MAX_STEPS
from ...kernels.measure.damage import flipped
from ...kernels.rules import setting_key, setting_text
from ...kernels.world import require_count
from ..scenarios.family_files import FILES, is_python
from ..scenarios.loading import Scenario, family_of, load_scenario, rules_for
from ..scenarios.open_plane import with_room
from ..text import printable
from .columns import OBJECT_COLUMNS, measure_names
from .sweep import MAX_COMBINATIONS, MAX_RUNS, WORLD_KEYS, Seeds, Sweep, parse_seeds, parse_sweep
from .trial import Trial

Swept: TypeAlias = tuple[Any, ...]
"""A value of each swept setting."""
_FIXED_SETTINGS = ("family", "size", "topology", "density", "steps")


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
    """The source's."""
    axes: dict[str, tuple[Any, ...]]
    seeds: tuple[int, ...]
    steps: int
    perturb: bool
    census: bool
    trials: dict[Swept, Trial] = field(default_factory=dict)
    """Combinations share a trial if they differ only in rules that their family lacks."""
    left_out: list[LeftOut] = field(default_factory=list)
    notes: tuple[str, ...] = ()
    files: tuple[Path, ...] = ()
    families: dict[str, AnyFamily] = field(default_factory=dict)
    """The swept ones. Loading the source again may give one of their names another meaning."""

    @cached_property
    def distinct_trials(self) -> list[Trial]:
        return list(dict.fromkeys(self.trials.values()))

    @property
    def runs(self) -> int:
        return len(self.distinct_trials) * len(self.seeds)

    @property
    def title(self) -> str:
        return ", ".join(dict.fromkeys(trial.family.title for trial in self.distinct_trials))

    @cached_property
    def columns(self) -> list[str]:
        """Those of every family that is run."""
        trials = {trial.family: trial for trial in self.distinct_trials}.values()
        settings = _merged(list(trial.settings) for trial in trials)
        return [*settings, "seed", *_merged(map(measure_names, trials)), "record"]

    def record_command(self, trial: Trial) -> str | None:
        """The command that records a run of `trial`, once it is given `--seed` and `-o`.

        There is none for a scenario's own patterns under another family.
        """
        source, pattern = str(self.source), trial.pattern or self.options.get("pattern")
        if trial.family is not self.family:
            if trial.cells is not None and pattern is None:
                return None
            source = trial.family.name
        words = ["lifereplay"]
        if trial.family in FILES and not is_python(source):
            words += ["--load", FILES[trial.family]]
        words += ["record", f"./{source}" if source.startswith("-") else source]
        words += [] if pattern is None else ["--pattern", str(pattern)]
        words += ["--size", str(trial.grid), "--topology", trial.grid.topology]
        words += [] if trial.density is None else ["--density", str(trial.density)]
        for key, value in trial.rules.as_dict().items():
            words += ["--set", f"{key}={setting_text(value)}"]
        return printable(shlex.join([*words, "--steps", str(trial.steps)]))


def make_plan(
    source: str | Path,
    seeds: Seeds,
    sweep: Sweep,
    steps: int,
    options: Mapping[str, Any],
    perturb: bool = False,
    census: bool = False,
) -> SurveyPlan:
    family, steps = family_of(source), require_count(steps, "steps", maximum=MAX_STEPS)
    axes = parse_sweep(sweep, family)
    plan = SurveyPlan(source, options, family, axes, parse_seeds(seeds), steps, perturb, census)
    plan.families = {name: family_named(name) for name in axes.get("family", ())}
    _refuse_conflicts(plan)
    _refuse_excess(plan)
    _add_trials(plan)
    if not plan.trials:
        raise InputError(plan.left_out[0].reason)
    _refuse_shared_names(plan)
    if len(plan.seeds) > 1 and not any(trial.is_seeded for trial in plan.distinct_trials):
        plan.notes += (
            "the opening has no soup, so every seed gives the same run; add --density to vary it",
        )
    return plan


def _refuse_conflicts(plan: SurveyPlan) -> None:
    if plan.options.get("seed") is not None:
        raise InputError("a survey takes several seeds", "give seeds, not seed")
    given = [key for key, value in plan.options.items() if value is not None]
    for key in (*given, *map(setting_key, plan.options.get("rules") or ())):
        if key in plan.axes:
            raise InputError(f"{key} is both set and swept", "keep one of the two")


def _refuse_excess(plan: SurveyPlan) -> None:
    combinations = math.prod(map(len, plan.axes.values()))
    for count, limit, what in (
        (combinations, MAX_COMBINATIONS, "combinations"),
        (combinations * len(plan.seeds), MAX_RUNS, "runs"),
    ):
        if count > limit:
            raise InputError(f"{count:,} {what} are more than {limit:,}", "split the survey")


def _refuse_shared_names(plan: SurveyPlan) -> None:
    """A family names its own rules and counters, and each of them becomes a column."""
    tables = [[*plan.columns, "check"], [*plan.axes, *OBJECT_COLUMNS] if plan.census else []]
    for trial in {trial.family: trial for trial in plan.distinct_trials}.values():
        tables.append([*_FIXED_SETTINGS, *trial.rules.as_dict(), *measure_names(trial)])
    for names in tables:
        if shared := [name for name, count in Counter(names).items() if count > 1]:
            raise InputError(
                f"the survey would have two columns named {shared[0]}",
                "rename that rule or counter in the family's source",
            )


def _add_trials(plan: SurveyPlan) -> None:
    """Equal trials become one, and so do the equal boards of different trials."""
    boards: dict[tuple[object, bytes], Cells] = {}
    trials: dict[str, Trial] = {}
    notes: list[str] = []
    files: list[Path] = []
    for swept in product(*plan.axes.values()):
        values = dict(zip(plan.axes, swept, strict=True))
        try:
            scenario = _scenario(plan, values)
            world = _with_room_for_both(scenario) if plan.perturb else scenario.world
        except InputError as error:
            plan.left_out.append(LeftOut(swept, str(error), error.cause))
            continue
        cells = world.start.opening.cells
        if cells is not None:
            cells = boards.setdefault((cells.shape, cells.tobytes()), cells)
        opening = world.family, world.rules, world.grid, world.settings.density, cells
        trial = Trial(*opening, plan.steps, values.get("pattern"), plan.perturb, plan.census)
        plan.trials[swept] = trials.setdefault(trial.digest, trial)
        notes += scenario.notes
        files += scenario.files
    plan.notes, plan.files = tuple(dict.fromkeys(notes)), tuple(dict.fromkeys(files))


def _scenario(plan: SurveyPlan, swept: Mapping[str, Any]) -> Scenario:
    options = {**plan.options, **{key: swept[key] for key in WORLD_KEYS if key in swept}}
    rules = dict(plan.options.get("rules") or {})
    rules |= {key: value for key, value in swept.items() if key not in WORLD_KEYS}
    if "family" in swept:
        options["family"] = family = plan.families[swept["family"]]
        # A rule that no swept family has is kept, so that it is refused.
        known = {key for each in plan.families.values() for key in rules_for(each, rules)}
        rules = rules_for(family, rules) | {key: rules[key] for key in rules.keys() - known}
    return load_scenario(plan.source, **{**options, "rules": rules}, steps=plan.steps)


def _with_room_for_both(scenario: Scenario) -> World:
    """A board that stands in for the open plane must hold the perturbed run too."""
    if not scenario.grows:
        return scenario.world
    roomy = with_room(flipped(scenario.world), scenario.steps)
    return scenario.world.resized((roomy.grid.width, roomy.grid.height))


def _merged(lists: Iterable[list[str]]) -> list[str]:
    """Every name once, keeping the order within each list."""
    merged: list[str] = []
    for names in lists:
        at = len(merged)
        for name in reversed(names):
            if name in merged:
                at = merged.index(name)
            else:
                merged.insert(at, name)
    return merged
