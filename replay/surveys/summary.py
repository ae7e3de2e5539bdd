"""A survey's results in a few lines of text."""

import math
from collections.abc import Callable
from functools import partial

from ..text import aligned, counted
from .columns import value_text
from .groups import Group
from .intervals import Estimate
from .results import Survey

_MOST_OBJECTS = 5


def summary_lines(survey: Survey) -> list[str]:
    """A line for each combination of settings, and again for each extra measure."""
    plan = survey.plan
    lines = [*_heading(survey), *_table(survey, partial(_regimes, survey))]
    if plan.perturb:
        lines += _table(survey, _damage)
    if plan.census:
        lines += _table(survey, _objects)
    if len(plan.seeds) > 1 and any(trial.is_seeded for trial in plan.distinct_trials):
        lines += ["", "Ranges and ± are 95% confidence intervals."]
    return lines


def _heading(survey: Survey) -> list[str]:
    plan = survey.plan
    resumed = f", {survey.resumed:,} already in the table" if survey.resumed else ""
    runs = f"{counted(plan.runs, 'run')} of {counted(plan.steps, 'Step')}"
    lines = [f"{survey.path}: {plan.title}, {runs}{resumed}"]
    if survey.census_path:
        lines.append(f"{survey.census_path}: {counted(len(survey.objects), 'row')} of objects")
    if plan.left_out:
        invalid = counted(len(plan.left_out), "invalid combination")
        lines.append(f"Left out {invalid}; first: {plan.left_out[0].cause}")
    return lines


def _table(survey: Survey, cells_of: Callable[[Group], dict[str, object]]) -> list[str]:
    rows = [
        {key: value_text(group.trial.settings.get(key)) or "-" for key in survey.plan.axes}
        | cells_of(group)
        for group in survey.distinct_groups
    ]
    names = list(dict.fromkeys(name for row in rows for name in row))
    filled = ([("-" if row.get(name) is None else row[name]) for name in names] for row in rows)
    return ["", *aligned([names, *filled])]


def _regimes(survey: Survey, group: Group) -> dict[str, object]:
    means = {name: _mean(each) for name, each in group.estimates.items()}
    return {
        **{name: _share(group, name) if group.regimes[name] else None for name in survey.regimes},
        "settled_at": group.settled_at,
        **{name: text for name, text in means.items() if name not in ("damage", "remainder")},
        "activity": _mean(group.estimates["activity"], ".1%"),
    }


def _damage(group: Group) -> dict[str, object]:
    *earlier, last = group.damage
    growth = {f"damage_{at}": _mean(group.damage[at]) for at in earlier[::3]}
    healing = {"healed": _share(group, "healed"), "healed_at": group.healed_at}
    return {**healing, **growth, "damage": _mean(group.damage[last])}


def _objects(group: Group) -> dict[str, object]:
    found = sum(each.total for each in group.objects)
    commonest = (
        f"{each.name or each.apgcode:.40} {each.total / found:.0%}"
        for each in group.objects[:_MOST_OBJECTS]
    )
    return {
        "objects": f"{found:,}",
        "kinds": len(group.objects),
        "remainder": _mean(group.estimates["remainder"]),
        "commonest": ", ".join(commonest) or None,
    }


def _share(group: Group, name: str) -> str:
    share = group.shares[name]
    count = f"{round(share.value * group.runs):,}"
    return f"{count} ({share.percent_range})" if share.low < share.high else count


def _mean(mean: Estimate, style: str = ",.1f") -> str:
    half = mean.high - mean.value
    return f"{mean.value:{style}}" + (f" ±{half:{style}}" if 0 < half < math.inf else "")
