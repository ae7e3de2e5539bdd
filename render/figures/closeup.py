"""A magnified view of the cells around one cell. Pictures and the viewer share its window."""

from collections.abc import Iterable, Sequence

import numpy as np

from ...kernels import Cell, Cells, Grid, Outline
from ..drawing.canvas import Canvas
from ..drawing.marks import Overlay
from ..drawing.projection import Projection
from ..drawing.shapes import Box, Tiles
from ..drawing.theme import PAPER

CLOSEUP_RADIUS = 3
_MAX_VIEWS = 2


def window(grid: Grid, center: Cell, radius: int) -> list[list[Cell | None]]:
    """Rows of the cells around `center`. They wrap on a torus, and are None beyond an edge."""
    offsets = range(-radius, radius + 1)
    return [[grid.beside(center, dx, dy) for dx in offsets] for dy in offsets]


def centers(cell: Cell, outlines: Iterable[Outline]) -> list[Cell]:
    """The inspected cell, then the first that a line joins to it."""
    linked = (other for each in outlines if each.linked for other in each.cells)
    return [*dict.fromkeys([cell, *linked])][:_MAX_VIEWS]


class CloseUp:
    def __init__(self, grid: Grid, center: Cell, radius: int = CLOSEUP_RADIUS) -> None:
        self._radius, self._side = radius, 2 * radius + 1
        rows = enumerate(window(grid, center, radius))
        self._cells = {(x, y): cell for y, row in rows for x, cell in enumerate(row) if cell}

    def values(self, array: Cells, outside: int = 0) -> Cells:
        """The part of a whole board's `array` that is in view."""
        values = np.full((self._side, self._side), outside, np.uint8)
        for (column, row), (x, y) in self._cells.items():
            values[row, column] = array[y, x]
        return values

    def draw(
        self,
        canvas: Canvas,
        box: Box,
        codes: Cells,
        colors: Sequence[str],
        outlines: Iterable[Outline],
        stroke: int,
        counts: Cells | None = None,
    ) -> Box:
        """Fill `box`, whose side is a multiple of the view's. Gives the middle cell's square.

        `counts` are written in that cell, and in those with a solid outline.
        """
        projection = Projection(Box(0, 0, self._side, self._side), box.width // self._side)
        shown, middle = self.values(codes, len(colors)), (self._radius, self._radius)
        canvas.draw(Tiles(box, shown, (*colors, PAPER), projection.zoom))
        overlay, counted = Overlay(canvas, box, projection, stroke), {middle}
        for outline in outlines:
            places = [place for place, cell in self._cells.items() if cell in outline.cells]
            overlay.outline(places, outline.color, outline.dashed)
            counted.update(() if outline.dashed else places)
        if counts is not None:
            values = self.values(counts)
            for x, y in sorted(counted):
                overlay.count((x, y), values[y, x], colors[shown[y, x]], (x, y) == middle)
        return overlay.square(middle)
