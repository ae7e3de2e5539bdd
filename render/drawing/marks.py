"""Rings, outlines, arrows and counts over a board. Each is clipped at the board's edge."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...kernels import Cell, Cells
from ...kernels.grid import Mask
from .canvas import Canvas
from .lettering import Style
from .projection import Projection
from .rings import Circle, Spot, circles
from .shapes import Box, Fill, Points, Polygon, Ring
from .theme import HALO

_FEW, _MANY, _CELLS_PER_RING = 12, 200, 5000
READABLE_ZOOM = 12
"""The pixels per cell from which an outline has a dark edge, and can be found unaided."""
_CELLS_AT_ONCE = 1 << 18
_DOT_ZOOM, _SMALLEST_TYPE = 6, 10


class Rings(NamedTuple):
    color: str
    cells: tuple[Cell, ...]
    dotted: bool = False
    """Whether the cells lack this color, and so need a dot where they share a ring."""


def ring_limit(crop: Box) -> int:
    """An event in more cells than this is easy to find, and its rings would hide the board."""
    return min(max(crop.width * crop.height // _CELLS_PER_RING, _FEW), _MANY)


def rings_if_rare(
    color: str, cells: Cells | Mask, crop: Box, dotted: bool = False, value: int = 1
) -> Rings:
    """Rings for the cells that hold `value`, or none if there are too many in the crop."""
    shown, rows = crop.of(cells.view(np.uint8)), 1 + _CELLS_AT_ONCE // crop.width
    found: list[Cell] = []
    for top in range(0, crop.height, rows):  # A common event is given up on in the first strip.
        places = np.flatnonzero(shown[top : top + rows] == value)
        if len(found) + len(places) > ring_limit(crop):
            return Rings(color, (), dotted)
        found += [divmod(at, crop.width) for at in (places + top * crop.width).tolist()]
    return Rings(color, tuple((crop.x + x, crop.y + y) for y, x in found), dotted)


class Overlay:
    """Draws on the board that `projection` has put in `box`."""

    def __init__(self, canvas: Canvas, box: Box, projection: Projection, stroke: int) -> None:
        self._canvas, self._box, self._projection, self._stroke = canvas, box, projection, stroke
        self._outlined: set[Box] = set()

    def square(self, cell: Cell) -> Box:
        """Where `cell` is on the canvas, or would be if it were not cropped away."""
        x, y, side, _ = self._projection.square(cell)
        return Box(self._box.x + x, self._box.y + y, side, side)

    def outline(self, cells: Iterable[Cell], color: str, dashed: bool) -> None:
        side, squares = self._projection.zoom, self._visible(cells)
        self._outlined.update(squares)
        width = min(max(side // READABLE_ZOOM, 1), 2 * self._stroke)
        if side >= READABLE_ZOOM:  # The dark edge sets it off from a live cell.
            self._canvas.draw(frames(squares, width + 2, False, HALO))
            squares = [square.inset(1) for square in squares]
        self._canvas.draw(frames(squares, width, dashed, color))

    def link(self, start: Cell, end: Cell, color: str, arrow: bool) -> None:
        """A line from the edge of one cell to the edge of the other, where an arrow points."""
        ends = self.square(start), self.square(end)
        draw_link(self._canvas, ends, self._box, color, self._stroke, arrow)

    def counts(self, values: Cells, shown: Cells, colors: Sequence[str], bold: set[Cell]) -> None:
        """Write each of the crop's `values` in its cell, but for a zero in an empty one."""
        crop, wanted = self._projection.crop, (values > 0) | (shown > 0)
        cells = {(crop.x + x, crop.y + y) for y, x in np.argwhere(wanted).tolist()}
        for x, y in sorted(cells | {cell for cell in bold if self._visible([cell])}):
            at = y - crop.y, x - crop.x
            self.count((x, y), values[at], colors[shown[at]], (x, y) in bold)

    def count(self, cell: Cell, value: int, ground: str, bold: bool) -> None:
        size = max(round(self._projection.zoom * (0.56 if bold else 0.44)), _SMALLEST_TYPE)
        self._canvas.inscribe(self.square(cell), str(value), Style(size, bold=bold), ground)

    def rings(self, kinds: Sequence[Rings]) -> None:
        """Circle each cell. Close cells share a ring, which also goes around an outline."""
        zoom, stroke = self._projection.zoom, self._stroke
        spots = [Spot(at.center, kind.color) for kind in kinds for at in self._visible(kind.cells)]
        if not spots:
            return
        spots += [Spot(square.center, None) for square in sorted(self._outlined)]
        dotted = {kind.color for kind in kinds if kind.dotted and zoom >= _DOT_ZOOM}
        slack = max(4 * stroke - zoom / 3, 0)  # A small cell needs a larger ring to be seen.
        for circle in circles(spots, zoom * 0.71 + 1, stroke + 2, slack):
            self._draw_circle(circle, dotted)

    def _draw_circle(self, circle: Circle, dotted: set[str]) -> None:
        band = self._stroke + 2
        for at, color in enumerate(circle.colors):
            self._edged_ring(circle.center, int(circle.radius) - at * band, band, color)
        radius = max(self._projection.zoom // 5, 2) + 1
        ringed = [spot for spot in circle.spots if spot.color]
        for center, wanted in ringed:
            if wanted in dotted and (len(ringed) > 1 or center != circle.center):
                self._edged_ring(center, radius, radius + 1, wanted)

    def _edged_ring(self, center: tuple[float, float], radius: int, width: int, color: str) -> None:
        self._canvas.draw(Ring(center, radius, min(width, radius), HALO, self._box))
        self._canvas.draw(Ring(center, radius - 1, width - 2, color, self._box))

    def _visible(self, cells: Iterable[Cell]) -> list[Box]:
        return [square for square in map(self.square, cells) if square.within(self._box) == square]


def frames(squares: Iterable[Box], width: int, dashed: bool, color: str) -> Fill:
    """The edge of each square; if `dashed`, with two gaps in each side."""
    boxes = []
    for x, y, side, _ in squares:
        marks = [round(side * fifth / 5) for fifth in range(6)] if dashed else [0, side]
        for start, stop in [*pairwise(marks)][::2]:
            for across in (0, side - width):
                boxes.append(Box(x + start, y + across, stop - start, width))
                boxes.append(Box(x + across, y + start, width, stop - start))
    return Fill(boxes, color)


def draw_link(
    canvas: Canvas, ends: tuple[Box, Box], clip: Box, color: str, width: int, arrow: bool
) -> None:
    """Join the edges of two squares, with an arrowhead at the second if `arrow`."""
    start, end = (np.array(square.center) for square in ends)
    if span := np.abs(end - start).max():
        along = (end - start) / np.hypot(*(end - start))
        edge = (end - start) / span * min(ends[0].width / 2, span / 2 - width)
        for rim, ink in ((1, HALO), (0, color)):
            points = _link_points(start + edge, end - edge, along, width / 2 + rim, rim, arrow)
            canvas.draw(Polygon(points, ink, clip))


def _link_points(
    start: Points, end: Points, along: Points, half: float, rim: int, arrow: bool
) -> Points:
    aside = np.array([-along[1], along[0]])
    head = (half - rim) * 6 + 8 if arrow else 0
    neck, barb = end - along * (head + rim), head * 0.5 + 2 * rim if arrow else half
    side = [(start, half), (neck, half), (neck, barb)]
    left, right = ([at + aside * out * sign for at, out in side] for sign in (1, -1))
    return np.array([*left, end + along * 2 * rim * arrow, *reversed(right)])
