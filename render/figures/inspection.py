"""One cell's inspection: outlines on the board, magnified views and the written explanation."""

from itertools import islice

import numpy as np

from ...kernels import Cell, Explanation, Grid, Outline
from ...kernels.explanation import cell_text
from ..drawing.canvas import Box, Canvas
from ..drawing.lettering import wrapped
from ..drawing.marks import Overlay, Rings
from ..drawing.metrics import Metrics
from ..drawing.projection import Projection
from ..drawing.theme import INK, PAPER
from .scene import Panel, Symbol
from .sidebar import draw_symbol

_WIDTH, _LABEL_WIDTH = 500, 124
_RADIUS, _ZOOM = 3, 24
_SIDE = 2 * _RADIUS + 1
_SPARE_LINES = 5
"""For two headings, the gap between them and lines that wrap."""
_READABLE_ZOOM = 12


def draw_outlines(overlay: Overlay, explanation: Explanation, zoom: int) -> None:
    for outline in explanation.outlines:
        for cell in outline.cells if outline.linked else ():
            overlay.line(explanation.cell, cell, outline.color)
    for outline in explanation.outlines:
        overlay.outline(outline.cells, outline.color, outline.dashed)
    if zoom < _READABLE_ZOOM:
        for cell, outline in _centers(explanation):
            overlay.rings(Rings(outline.color, (cell,)), reach=2)


class Inspector:
    def __init__(self, x: int, y: int, explanation: Explanation, metrics: Metrics) -> None:
        self._metrics = metrics
        self._views_top = y + metrics(28)
        self._text_top = self._views_top + _SIDE * metrics(_ZOOM) + metrics(30)
        lines = 2 * len(next(explanation.sections())[1]) + _SPARE_LINES
        height = self._text_top - y + lines * metrics.small.height
        self.box = Box(x, y, metrics(_WIDTH), height)

    def draw(self, canvas: Canvas, explanation: Explanation, panel: Panel, grid: Grid) -> None:
        metrics, x = self._metrics, self.box.x
        canvas.fill(self.box)
        canvas.write(self.box, explanation.title, metrics.status)
        for cell, _ in _centers(explanation)[:2]:
            view = Box(x, self._views_top, *[_SIDE * metrics(_ZOOM)] * 2)
            self._draw_view(canvas, view, cell, explanation, panel, grid)
            x = view.right + metrics(10)
        for at, outline in enumerate(reversed(explanation.outlines)):
            row = Box(x, self._views_top + at * metrics.row, self.box.right - x, metrics.row)
            symbol = Symbol("dashes" if outline.dashed else "outline", outline.color)
            draw_symbol(canvas, row, symbol, panel.colors[0], metrics)
            label = Box(x + metrics(24), row.y + metrics(1), row.width - metrics(24), row.height)
            canvas.write(label, outline.label, metrics.small._replace(color=INK))
        self._draw_text(canvas, explanation)

    def _draw_view(
        self,
        canvas: Canvas,
        box: Box,
        center: Cell,
        explanation: Explanation,
        panel: Panel,
        grid: Grid,
    ) -> None:
        """The cells around `center`, which run on across a torus's edges."""
        window = _window(grid, center)
        codes = np.full((_SIDE, _SIDE), len(panel.colors), np.uint8)
        for (x, y), cell in window.items():
            codes[y, x] = panel.codes[cell[1], cell[0]]
        projection = Projection(Box(0, 0, _SIDE, _SIDE), box.width // _SIDE)
        indices = [canvas.index(color) for color in (*panel.colors, PAPER)]
        projection.paint(box.of(canvas.pixels), codes, indices)
        overlay = Overlay(canvas, box, projection, self._metrics.stroke)
        for outline in explanation.outlines:
            places = [place for place, cell in window.items() if cell in outline.cells]
            overlay.outline(places, outline.color, outline.dashed)
        caption = box._replace(y=box.bottom + self._metrics(2))
        canvas.write(caption, f"around {cell_text(center)}", self._metrics.small)

    def _draw_text(self, canvas: Canvas, explanation: Explanation) -> None:
        label, indent = self._metrics.small, self._metrics(_LABEL_WIDTH)
        body, (x, _, width, _) = label._replace(color=INK), self.box
        rows = iter(range(self._text_top, self.box.bottom, label.height))
        for heading, lines in explanation.sections():
            for y in islice(rows, 1):
                canvas.write(Box(x, y, width, label.height), heading, body._replace(bold=True))
            for name, words in lines:
                for part, y in zip(wrapped(words, body, width - indent, 2), rows, strict=False):
                    canvas.write(Box(x, y, indent, label.height), name, label)
                    canvas.write(Box(x + indent, y, width - indent, label.height), part, body)
                    name = ""
            next(rows, None)


def _centers(explanation: Explanation) -> list[tuple[Cell, Outline]]:
    """The inspected cell, then those that a line joins to it."""
    linked = [(cell, each) for each in explanation.outlines if each.linked for cell in each.cells]
    return [(explanation.cell, explanation.outlines[-1]), *linked]


def _window(grid: Grid, center: Cell) -> dict[Cell, Cell]:
    """The board's cell at each place of a magnified view, except beyond a bounded edge."""
    window = {}
    for row, column in np.ndindex(_SIDE, _SIDE):
        x, y = center[0] + column - _RADIUS, center[1] + row - _RADIUS
        if grid.topology == "torus" or (0 <= x < grid.width and 0 <= y < grid.height):
            window[column, row] = x % grid.width, y % grid.height
    return window
