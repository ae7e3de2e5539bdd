"""The population chart under the board, with a cursor at the generation shown."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...replay import Replay
from ...replay.format.schema import EDIT
from ...replay.runs.timeline import checked_entries
from ..drawing.canvas import Canvas
from ..drawing.lettering import text_width
from ..drawing.metrics import Metrics
from ..drawing.shapes import Box, Curve, Fill, Polygon
from ..drawing.theme import ALERT, FAINT, INK, MUTED


class TimeAxis(NamedTuple):
    runs: Mapping[str, Replay]
    """By the color of their curves."""
    first: int
    last: int
    key: str = "by generation"

    def columns(self, generations: NDArray[np.int64], width: int) -> NDArray[np.int64]:
        share = (generations - self.first) / max(self.last - self.first, 1)
        return (share * (width - 1)).round().astype(np.int64)


class _Curve(NamedTuple):
    """The stored populations that fall in each column; `high` is -1 where there are none."""

    low: NDArray[np.int64]
    high: NDArray[np.int64]
    edited: NDArray[np.bool_]


class Timeline:
    def __init__(self, canvas: Canvas, box: Box, axis: TimeAxis, metrics: Metrics) -> None:
        self._canvas, self._axis, self._metrics = canvas, axis, metrics
        self._chart = box._replace(height=box.height - metrics.small.height - metrics(2))
        curves = {color: _curve(run, axis, box.width) for color, run in axis.runs.items()}
        peak = max(int(curve.high.max(initial=0)) for curve in curves.values())
        for color, curve in curves.items():
            self._draw_curve(curve, peak, color, filled=len(curves) == 1)
        self._draw_axes(peak, any(curve.edited.any() for curve in curves.values()))
        self._plain = self._chart.of(canvas.pixels).copy()

    def point_at(self, generation: int) -> None:
        column = int(self._axis.columns(np.array(generation), self._chart.width))
        self._chart.of(self._canvas.pixels)[:] = self._plain
        self._canvas.fill(self._strip(column, self._metrics.stroke), INK)

    def _draw_curve(self, curve: _Curve, peak: int, color: str, filled: bool) -> None:
        canvas, chart, metrics = self._canvas, self._chart, self._metrics
        known = np.flatnonzero(curve.high >= 0)
        if not len(known):
            return
        levels = np.column_stack([curve.high[known], curve.low[known]])
        rows = metrics.stroke + (1 - levels / max(peak, 1)) * (chart.height - 2 * metrics.stroke)
        points = np.column_stack([known.repeat(2) + 0.5, rows.ravel()]) + chart[:2]
        if filled:
            feet = [(points[-1, 0], chart.bottom), (points[0, 0], chart.bottom)]
            canvas.draw(Polygon(np.vstack([points[::2], feet]), FAINT, chart))
        canvas.draw(Curve(points, metrics(4) / 3, color, chart))
        ticks = (
            self._strip(at, 3 * metrics.stroke) for at in np.flatnonzero(curve.edited).tolist()
        )
        foot = chart._replace(y=chart.bottom - metrics(6))
        canvas.draw(Fill([tick.within(foot) for tick in ticks], ALERT))

    def _strip(self, column: int, width: int) -> Box:
        start = min(max(column - width // 2, 0), self._chart.width - width)
        return self._chart._replace(x=self._chart.x + start, width=width)

    def _draw_axes(self, peak: int, edited: bool) -> None:
        canvas, chart, metrics = self._canvas, self._chart, self._metrics
        canvas.fill(Box(chart.x, chart.bottom, chart.width, metrics(1)), MUTED)
        style, first, last = metrics.small, f"{self._axis.first:,}", f"{self._axis.last:,}"
        below = Box(chart.x, chart.bottom + metrics(2), chart.width, style.height)
        canvas.write(below, first, style)
        canvas.write(below, last, style, right=True)
        has_gaps = any(run.stride > 1 for run in self._axis.runs.values())
        caption = f"population {self._axis.key}, {'stored ' * has_gaps}peak {peak:,}"
        caption += "; edits in red" * edited
        room = chart.width - 2 * (text_width(last, style) + metrics(8))
        width = max(min(text_width(caption, style), room), 0)
        middle = below._replace(x=chart.x + (chart.width - width) // 2, width=width)
        canvas.write(middle, caption, style)


def _curve(run: Replay, axis: TimeAxis, width: int) -> _Curve:
    curve = _Curve(np.full(width, 1 << 32), np.full(width, -1), np.zeros(width, bool))
    for entries in checked_entries(run, axis.first, axis.last):
        columns = axis.columns(entries["generation"], width)
        np.minimum.at(curve.low, columns, entries["population"].astype(np.int64))
        np.maximum.at(curve.high, columns, entries["population"].astype(np.int64))
        curve.edited[columns[entries["event"] == EDIT]] = True
    # A range may begin or end between two stored generations.
    for column, end in ((0, axis.first), (-1, axis.last)):
        if curve.high[column] < 0 and run.first_generation < end < run.last_generation:
            curve.low[column] = curve.high[column] = run.at(end).population
    return curve
