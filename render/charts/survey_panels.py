"""The panels that compare a survey's combinations: activity, damage and objects."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import SubFigure
from matplotlib.patches import Patch

from ...replay.surveys import Group, Survey
from ...replay.surveys.columns import value_text
from ...replay.surveys.intervals import Estimate

Series: TypeAlias = Sequence[tuple[str, Group]]
"""Groups, each after its label."""

# Okabe and Ito's colors, without the yellow that vanishes on white, and with a gray.
COLORS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#999999")
_MOST_OBJECTS, _LONGEST_LABEL = 12, 28


def labeled_groups(survey: Survey) -> Series:
    """Each distinct group, named by the swept settings that its family has."""

    def label(group: Group) -> str:
        swept = zip(survey.plan.axes, map(value_text, group.swept), strict=True)
        own = [(key, text) for key, text in swept if key in group.trial.settings]
        words = (_short(t) if key in ("family", "pattern") else f"{key}={t}" for key, t in own)
        return ", ".join(words) or group.trial.family.title

    return [(label(group), group) for group in survey.distinct_groups]


def draw_active(series: Series, part: SubFigure) -> None:
    axes = part.subplots()
    steps = series[0][1].trial.steps
    for color, (_, group) in zip(COLORS, series, strict=False):
        curve = group.still_active
        _draw_curve(axes, {**curve, steps: curve[max(curve)]}, color, 100, in_steps=True)
    axes.set(ylabel="runs not yet settled or extinct, %", ylim=(-2, 102), xmargin=0)
    axes.locator_params("x", integer=True)
    _finish(part, series, "generation", "Still active")


def draw_damage(series: Series, part: SubFigure) -> None:
    cells, unhealed = part.subplots(1, 2)
    for color, (_, group) in zip(COLORS, series, strict=False):
        _draw_curve(cells, group.damage, color)
        _draw_curve(unhealed, group.still_damaged, color, 100)
    cells.set_yscale("symlog", linthresh=1, linscale=0.4)
    highest = max(each.value for _, group in series for each in group.damage.values())
    cells.set(ylabel="cells that differ, mean", ylim=(0, 2 * max(highest, 1)))
    unhealed.set(ylabel="runs not healed, %", ylim=(-2, 102))
    for axes in (cells, unhealed):
        axes.set_xscale("log" if series[0][1].trial.steps else "linear")
        for axis in (axes.xaxis, axes.yaxis):  # The usual labels of a log scale are mathematics.
            axis.set_major_formatter("{x:,.0f}")
            axis.set_minor_formatter("")
    _finish(part, series, "generation", "After one cell is flipped")


def draw_objects(series: Series, part: SubFigure) -> None:
    axes, thickness = part.subplots(), 0.8 / len(series)
    names = _commonest(series)
    rows = {code: row for row, code in enumerate(names)}
    for place, (color, (_, group)) in enumerate(zip(COLORS, series, strict=False)):
        found = [each for each in group.objects if each.apgcode in rows]
        ys = [rows[each.apgcode] - 0.4 + (place + 0.5) * thickness for each in found]
        mean, low, high = _columns([each.per_run for each in found])
        errors = [mean - low, high - mean]
        axes.barh(ys, mean, thickness, color=color, xerr=errors, error_kw={"elinewidth": 0.7})
    axes.set_yticks(range(len(rows)), map(_short, names.values()))
    axes.set(xlim=(0, None), ylim=(max(len(rows), 1) - 0.5, -0.5))
    title = "The commonest objects" if rows else "No objects"
    _finish(part, series, "mean count on the last board", title)


PANELS = {
    "active": (draw_active, 3.1),
    "damage": (draw_damage, 3.1),
    "objects": (draw_objects, 4.2),
}
"""What draws each, and its height in inches."""


def _commonest(series: Series) -> dict[str, str]:
    """The label of each apgcode that is drawn, commonest first."""
    found, totals = [each for _, group in series for each in group.objects], Counter[str]()
    for each in found:
        totals[each.apgcode] += each.total
    names = {each.apgcode: each.name for each in found if each.name}
    return {code: names.get(code, code) for code, _ in totals.most_common(_MOST_OBJECTS)}


def _draw_curve(
    axes: Axes, curve: Mapping[int, Estimate], color: str, unit: int = 1, in_steps: bool = False
) -> None:
    value, low, high = unit * _columns(list(curve.values()))
    axes.plot(list(curve), value, color=color, drawstyle="steps-post" if in_steps else "default")
    band = axes.fill_between(list(curve), low, high, step="post" if in_steps else None)
    band.set(color=color, alpha=0.15, linewidth=0)


def _columns(estimates: Sequence[Estimate]) -> Any:
    """Values, lows and highs. An interval without ends is not drawn."""
    columns = np.array(estimates, float).reshape(-1, 3).T
    return np.where(np.isfinite(columns), columns, columns[0])


def _finish(part: SubFigure, series: Series, across: str, title: str) -> None:
    for axes in part.axes:
        axes.set_xlabel(across)
        axes.spines[["top", "right"]].set_visible(False)
    is_sample = any(group.trial.is_seeded and group.runs > 1 for _, group in series)
    part.axes[0].set_title(title + ", with 95% intervals" * is_sample, loc="left", size=9)
    if len(series) > 1:
        keys = [Patch(color=color) for color in COLORS[: len(series)]]
        labels = [label for label, _ in series]
        part.axes[-1].legend(keys, labels, loc="upper left", bbox_to_anchor=(1, 1), frameon=False)


def _short(label: str) -> str:
    half = _LONGEST_LABEL // 2
    return label if len(label) <= _LONGEST_LABEL else f"{label[: half - 1]}…{label[-half:]}"
