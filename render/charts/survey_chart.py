"""A survey's picture: its regime map, and below it a panel for each of its other measures."""

from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path
from typing import NamedTuple

from matplotlib.figure import SubFigure

from ...kernels import InputError
from ...kernels.errors import unknown
from ...replay.surveys import Survey
from ...replay.surveys.columns import value_text
from ...replay.text import counted
from . import survey_panels
from .chart_file import DEFAULT_DPI, chart, require_chart
from .regime_map import draw_map, map_inches

PANELS = ("map", "active", "damage", "objects")
_MOST_REPEATS = 5


class _Panel(NamedTuple):
    draw: Callable[[SubFigure], object]
    inches: tuple[float, float]


def survey_chart(
    survey: Survey, path: str | Path, panels: Collection[str] = (), dpi: int = DEFAULT_DPI
) -> Path:
    """Draw some of `PANELS`, by default all that suit the survey, as .png, .svg or .pdf."""
    plan, path = survey.plan, Path(path)
    tables = [table for table in (survey.path, survey.census_path) if table]
    names = chosen_panels(panels, len(plan.axes), plan.perturb, plan.census)
    require_survey_chart(path, dpi, tables)
    if not panels and len(plan.distinct_trials) > len(survey_panels.COLORS) and len(names) > 1:
        names.remove("active")
    drawn = [panel for name in names for panel in _panels(survey, name)]
    widths, heights = zip(*(panel.inches for panel in drawn), strict=True)
    inches = max(widths), sum(heights) + 0.5
    with chart(path, _title(survey), inches, [*plan.files, *tables], dpi) as figure:
        parts = figure.subfigures(len(drawn), squeeze=False, height_ratios=heights)
        for part, panel in zip(parts.flat, drawn, strict=True):
            panel.draw(part)
    return path


def regime_map(survey: Survey, path: str | Path, dpi: int = DEFAULT_DPI) -> Path:
    """Draw the first swept setting across and the second upward, as .png, .svg or .pdf."""
    return survey_chart(survey, path, ["map"], dpi)


def require_survey_chart(path: Path, dpi: int, tables: Collection[Path]) -> None:
    """Refuse a chart that could not be saved, so that a long survey need not run to find out."""
    require_chart(path, dpi)
    if any(path.resolve() == table.resolve() for table in tables):
        raise InputError(f"{path} cannot be both the table and the map", "choose another path")


def chosen_panels(asked: Collection[str], swept: int, perturb: bool, census: bool) -> list[str]:
    """The panels `asked` for, or else all that a survey with these options has."""
    lacking = {
        "damage": None if perturb else "--perturb",
        "objects": None if census else "--census",
    }
    names = [name.strip().lower() for name in asked] or [n for n in PANELS if not lacking.get(n)]
    for name in names:
        if name not in PANELS:
            raise unknown("panel", name, PANELS)
        if option := lacking.get(name):
            raise InputError(f"this survey has no {name} to draw", f"add {option}")
    if "map" in names and swept > 2:
        raise InputError(
            f"a regime map shows two swept settings, not {swept}",
            "sweep fewer, or choose another --panel",
        )
    return list(dict.fromkeys(names))


def _panels(survey: Survey, name: str) -> list[_Panel]:
    """Other panels than the map repeat, with as many combinations in each as there are colors."""
    if name == "map":
        return [_Panel(partial(draw_map, survey), map_inches(survey))]
    series, each = survey_panels.labeled_groups(survey), len(survey_panels.COLORS)
    draw, height = survey_panels.PANELS[name]
    shown = series[: each * _MOST_REPEATS]
    panels = [
        _Panel(partial(draw, shown[first : first + each]), (7.5, height))
        for first in range(0, len(shown), each)
    ]
    if omitted := len(series) - len(shown):
        words = f"{name}: {omitted:,} more are only in the table"
        panels.append(_Panel(lambda part: part.text(0.5, 0.5, words, ha="center"), (0, 0.4)))
    return panels


def _title(survey: Survey) -> list[str]:
    """The settings that all runs share, but for rules at their defaults."""
    plan = survey.plan
    trials = plan.distinct_trials
    changed = {key: value for trial in trials for key, value in trial.rules.changes().items()}
    shown = {key: trials[0].settings[key] for key in ("size", "topology", "density")} | changed
    fixed = [
        f"{key}={value_text(value)}"
        for key, value in shown.items()
        if key not in plan.axes
        and value is not None
        and all(each.settings.get(key, value) == value for each in trials)
    ]
    seeds = counted(len(plan.seeds), "seed")
    return [f"{plan.title}: {seeds}, {plan.steps:,} Steps", "  ".join(fixed)]
