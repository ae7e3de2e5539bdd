"""Rings, outlines and lines over a board. Each is clipped at the board's edge."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..kernels import Cell, Cells
from ..kernels.grid import Mask
from .canvas import Box, Canvas
from .projection import Projection
from .theme import HALO

MAX_RINGS = 12
"""An event in more cells than this is easy to find, and its rings would hide the board."""


class Rings(NamedTuple):
    color: str
    cells: tuple[Cell, ...]


def rings_if_rare(color: str, cells: Mask) -> Rings:
    found = np.flatnonzero(cells).tolist() if np.count_nonzero(cells) <= MAX_RINGS else []
    return Rings(color, tuple((at % cells.shape[1], at // cells.shape[1]) for at in found))


class Overlay:
    """Draws on the board that `projection` has put in `box`."""

    def __init__(self, canvas: Canvas, box: Box, projection: Projection, stroke: int) -> None:
        self._canvas = canvas
        self._pixels = box.of(canvas.pixels)
        self._projection = projection
        self._stroke = stroke

    def rings(self, rings: Rings, reach: int = 0) -> None:
        """Circle each cell, together with those within `reach` of it."""
        covered = (2 * reach + 1) * self._projection.zoom // self._projection.shrink
        side = self._projection.zoom + 2 * (round(covered * 0.72) + 4 * self._stroke)
        for square in self._visible(rings.cells):
            for color, inset, width in (
                (HALO, 0, self._stroke + 2),
                (rings.color, 1, self._stroke),
            ):
                self._stamp(square, ring(side - 2 * inset, width), color)

    def outline(self, cells: Iterable[Cell], color: str, dashed: bool) -> None:
        side = self._projection.zoom
        for square in self._visible(cells):
            if side >= 12:  # Room for a dark edge, which sets it off from a live cell.
                self._stamp(square, frame(side, side // 12 + 2, False), HALO)
                self._stamp(square, frame(side - 2, side // 12, dashed), color)
            else:
                self._stamp(square, frame(side, 1, dashed), color)

    def line(self, start: Cell, end: Cell, color: str) -> None:
        """From the edge of one cell to the edge of the other."""
        zoom, (height, width) = self._projection.zoom, self._pixels.shape
        ends = np.array([self._projection.square(cell)[:2] for cell in (start, end)]) + zoom / 2
        length = int(np.abs(ends[1] - ends[0]).max())
        steps = np.arange(zoom // 2, length - zoom // 2 + 1)[:, np.newaxis] / max(length, 1)
        points = (ends[0] + steps * (ends[1] - ends[0]) - self._stroke / 2).astype(int)
        for offset in np.ndindex(self._stroke, self._stroke):
            x, y = (points + offset).T
            inside = (x >= 0) & (x < width) & (y >= 0) & (y < height)
            self._pixels[y[inside], x[inside]] = self._canvas.index(color)

    def _visible(self, cells: Iterable[Cell]) -> list[Box]:
        height, width = self._pixels.shape
        squares = map(self._projection.square, cells)
        return [square for square in squares if 0 <= square.x < width and 0 <= square.y < height]

    def _stamp(self, square: Box, shape: Mask, color: str) -> None:
        stamp(self._pixels, square, shape, self._canvas.index(color))


def stamp(pixels: Cells, square: Box, shape: Mask, index: int) -> None:
    """Paint `shape`, centered on `square`."""
    margin = (square.width - len(shape)) // 2
    x, y = square.x + margin, square.y + margin
    target = pixels[max(y, 0) : y + len(shape), max(x, 0) : x + len(shape)]
    target[shape[max(-y, 0) :, max(-x, 0) :][: target.shape[0], : target.shape[1]]] = index


@lru_cache(maxsize=16)
def ring(side: int, width: int) -> Mask:
    offsets = np.arange(side) - (side - 1) / 2
    distance = np.hypot(offsets, offsets[:, np.newaxis])
    return np.asarray((distance <= side / 2) & (distance > side / 2 - width))


@lru_cache(maxsize=16)
def frame(side: int, width: int, dashed: bool) -> Mask:
    """A square's edge; if `dashed`, with two gaps in each side."""
    along = np.arange(side)
    edge = np.minimum(along, along[::-1]) < width
    drawn = (2 * along + 1) * 5 // (2 * side) % 2 == 0 if dashed else along >= 0
    return np.asarray(edge & drawn[:, np.newaxis] | edge[:, np.newaxis] & drawn)
