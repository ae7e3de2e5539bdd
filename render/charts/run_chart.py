"""One run's population, activity and events against its generations."""

from pathlib import Path

import numpy as np
from matplotlib.axes import Axes

from ...kernels.measure.regime import SUSTAINED_PERCENT
from ...kernels.progress import Progress, no_progress
from ...replay.runs.reader import open_replay
from ...replay.runs.series import TimeSeries, time_series
from .chart_file import DEFAULT_DPI, chart, require_chart

_LINE, _ABRUPT, _SETTLED, _GUIDE = "#004488", "#cc3311", "#009988", "#777777"
_WIDTH_INCHES, _PANEL_INCHES = 9.0, 1.7


def run_chart(
    run: str | Path, path: str | Path, progress: Progress = no_progress, dpi: int = DEFAULT_DPI
) -> Path:
    """Chart a replay as .png, .svg or .pdf, with abrupt changes, edits and settling marked."""
    path = Path(path)
    require_chart(path, dpi)
    with open_replay(run) as replay:
        series = time_series(replay, progress)
        name = f"{replay.path.name}: {replay.family.title} {replay.grid}"
    panels = {
        "population": series.population,
        "cells changed, %": 100 * series.activity,
        **series.events,
    }
    inches = _WIDTH_INCHES, _PANEL_INCHES * len(panels) + 1
    with chart(path, [name, str(series.regime)], inches, [Path(run)], dpi) as figure:
        column = figure.subplots(len(panels), sharex=True)
        for axes, (label, values) in zip(column, panels.items(), strict=True):
            axes.plot(series.generation, values, color=_LINE, linewidth=0.9)
            axes.set(ylabel=label, xmargin=0.01)
            _mark_generations(axes, series)
        _mark_abrupt_changes(column[0], series)
        level = column[1].axhline(SUSTAINED_PERCENT, c=_GUIDE, ls=":", label="sustained level")
        _finish(column)
        marks = [*column[0].get_legend_handles_labels()[0], level]
        figure.legend(handles=marks, loc="outside lower center", ncols=len(marks), frameon=False)
    return path


def _mark_generations(axes: Axes, series: TimeSeries) -> None:
    settled = [] if series.regime.settled_at is None else [series.regime.settled_at]
    for generations, color, label in (
        (series.edits, _GUIDE, "edit"),
        (settled, _SETTLED, series.regime.name),
    ):
        if len(generations):
            height = axes.get_xaxis_transform()
            axes.vlines(generations, 0, 1, colors=color, ls="--", label=label, transform=height)


def _mark_abrupt_changes(axes: Axes, series: TimeSeries) -> None:
    if abrupt := series.regime.abrupt_at:
        population = series.population[np.searchsorted(series.generation, abrupt)]
        axes.plot(abrupt, population, "o", color=_ABRUPT, markersize=3, label="abrupt change")


def _finish(column: list[Axes]) -> None:
    for axes in column:
        axes.set_ylim(0, max(axes.get_ylim()[1], 1))
        axes.spines[["top", "right"]].set_visible(False)
    column[-1].set_xlabel("generation")
    column[-1].locator_params("x", integer=True)
