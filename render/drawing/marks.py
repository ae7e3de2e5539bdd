"""Rings, outlines and lines over a board. Each is clipped at the board's edge."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...kernels import Cell, Cells
from ...kernels.grid import Mask
from .canvas import Box, Canvas
from .projection import Projection
from .theme import HALO

_FEW, _MANY, _CELLS_PER_RING = 12, 200, 5000


class Rings(NamedTuple):
    color: str
    cells: tuple[Cell, ...]


def ring_limit(crop: Box) -> int:
    """An event in more cells than this is easy to find, and its rings would hide the board."""
    return min(max(crop.width * crop.height // _CELLS_PER_RING, _FEW), _MANY)


def rings_if_rare(color: str, cells: Mask, crop: Box) -> Rings:
    shown = crop.of(cells.view(np.uint8))
    found = np.flatnonzero(shown != 0) if np.count_nonzero(shown) <= ring_limit(crop) else ()
    places = (divmod(int(at), crop.width) for at in found)
    return Rings(color, tuple((crop.x + x, crop.y + y) for y, x in places))


class Overlay:
    """Draws on the board that `projection` has put in `box`."""

    def __init__(self, canvas: Canvas, box: Box, projection: Projection, stroke: int) -> None:
        self._canvas = canvas
        self._pixels = box.of(canvas.pixels)
        self._projection = projection
        self._stroke = stroke

    def rings(self, rings: Rings, reach: int = 0) -> None:
        """Circle each cell with those within `reach` of it. Rings that overlap merge."""
        covered = (2 * reach + 1) * self._projection.zoom // self._projection.shrink
        side = self._projection.zoom + 2 * (round(covered * 0.72) + 4 * self._stroke)
        layers = _ring_layers(side, self._stroke)
        windows = [_under(self._pixels, square, layers) for square in self._visible(rings.cells)]
        kept = [pixels.copy() for pixels, _ in windows]
        for layer, color in enumerate((HALO, rings.color, HALO)):
            for pixels, disks in windows:
                pixels[disks[layer]] = self._canvas.index(color)
        for (pixels, disks), before in zip(windows, kept, strict=True):
            np.copyto(pixels, before, where=disks[-1])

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
    target, shape = _under(pixels, square, shape)
    target[shape] = index


def _under(pixels: Cells, square: Box, shape: Mask) -> tuple[Cells, Mask]:
    """The parts of `pixels` and `shape` that meet when `shape` is centered on `square`."""
    side = shape.shape[-1]
    x, y = square.x + (square.width - side) // 2, square.y + (square.height - side) // 2
    target = pixels[max(y, 0) : y + side, max(x, 0) : x + side]
    top, left = max(-y, 0), max(-x, 0)
    return target, shape[..., top : top + target.shape[0], left : left + target.shape[1]]


@lru_cache(maxsize=8)
def _ring_layers(side: int, stroke: int) -> Mask:
    """Disks from the outside in: a dark edge, the color, a dark edge and the hole."""
    return np.array([disk(side, inset) for inset in (0, 1, stroke + 1, stroke + 2)])


def disk(side: int, inset: int = 0) -> Mask:
    offsets = np.arange(side) - (side - 1) / 2
    return np.asarray(np.hypot(offsets, offsets[:, np.newaxis]) <= side / 2 - inset)


@lru_cache(maxsize=16)
def frame(side: int, width: int, dashed: bool) -> Mask:
    """A square's edge; if `dashed`, with two gaps in each side."""
    along = np.arange(side)
    edge = np.minimum(along, along[::-1]) < width
    drawn = (2 * along + 1) * 5 // (2 * side) % 2 == 0 if dashed else along >= 0
    return np.asarray(edge & drawn[:, np.newaxis] | edge[:, np.newaxis] & drawn)
