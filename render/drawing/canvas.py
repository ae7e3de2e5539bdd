"""Paints shapes as color indices, so that no encoder has to guess at a picture's colors."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw

from ...kernels import Cells
from ...kernels.grid import Mask
from .lettering import Style, coverage, fitted, lettered
from .palette import rgb
from .shapes import Box, Curve, Fill, Polygon, Ring, Shape, Text, Tiles
from .theme import FIRST_INDEX, FIXED_COLORS, PAPER, ink_on, ramp, shaded

_SUPERSAMPLING = 3
_SHADES_ON_A_CELL = 4  # A picture has room for 256 colors in all.


class Picture(NamedTuple):
    pixels: Cells
    colors: bytes
    """Red, green and blue for each index. Later pictures of an animation only add to it."""
    shapes: Sequence[Shape] = ()
    """What was drawn since the picture before, so for a still, all of it."""

    def image(self) -> Image.Image:
        height, width = self.pixels.shape
        image = Image.frombuffer("P", (width, height), self.pixels, "raw", "P", 0, 1)
        image.putpalette(self.colors)
        return image


class Canvas:
    """Kept from frame to frame, so only what changes is drawn again."""

    def __init__(self, width: int, height: int) -> None:
        self._indices = {color: index for index, color in enumerate(FIXED_COLORS, FIRST_INDEX)}
        self._colors = b"".join(bytes(rgb(c)) for c in (PAPER,) * FIRST_INDEX + FIXED_COLORS)
        self._shown: dict[Box, object] = {}
        self._shapes: list[Shape] = []
        self.box = Box(0, 0, width, height)
        self.pixels: Cells = np.full((height, width), self._index(PAPER), np.uint8)

    def picture(self) -> Picture:
        shapes, self._shapes = self._shapes, []
        return Picture(self.pixels.copy(), self._colors, shapes)

    def draw(self, shape: Fill | Tiles | Ring | Polygon | Curve) -> None:
        self._shapes.append(shape)
        match shape:
            case Fill():
                for box in shape.boxes:
                    box.of(self.pixels)[:] = self._index(shape.color)
            case Tiles():
                self._paint_tiles(shape)
            case Ring():
                self._paint_ring(shape)
            case Polygon():
                self._paint_polygon(shape)
            case Curve():
                self._paint_curve(shape)

    def fill(self, box: Box, color: str) -> None:
        self.draw(Fill([box], color))

    def clear(self, box: Box) -> None:
        box.of(self.pixels)[:] = self._index(PAPER)

    def renew(self, box: Box, content: object) -> bool:
        """Clear `box` for `content`, unless it shows that already."""
        if box in self._shown and self._shown[box] == content:
            return False
        self._shown[box] = content
        self.clear(box)
        return True

    def write(self, box: Box, text: str, style: Style, right: bool = False) -> None:
        """One line at the top of `box`. It never reaches outside."""
        text = fitted(text, style, box.width)
        self._shapes.append(Text(box, text, style, "right" if right else "left"))
        line = lettered(text, style)[: box.height, : box.width]
        height, width = line.shape
        Box(box.right - width if right else box.x, box.y, width, height).of(self.pixels)[:] = line

    def rewrite(self, box: Box, text: str, style: Style, right: bool = False) -> None:
        if self.renew(box, (text, style)):
            self.write(box, text, style, right)

    def inscribe(self, square: Box, text: str, style: Style, ground: str) -> None:
        """Text in the middle of a cell whose color is `ground`, in an ink that shows there."""
        style = style._replace(color=ink_on(ground, style.bold))
        shades = coverage(text, style.size, style.bold) // (256 // _SHADES_ON_A_CELL)
        height, width = shades.shape
        x, y = square.x + (square.width - width) // 2, square.y + (square.height - height) // 2
        box = Box(x, y, width, height)
        self._shapes.append(Text(box, text, style, "center"))
        colors = ramp(ground, style.color, _SHADES_ON_A_CELL)
        indices = np.array([*map(self._index, colors)], np.uint8)
        np.copyto(box.of(self.pixels), indices[shades], where=shades > 0)

    def _index(self, color: str) -> int:
        if color not in self._indices:
            self._indices[color] = len(self._colors) // 3
            self._colors += bytes(rgb(color))
        return self._indices[color]

    def _paint_tiles(self, tiles: Tiles) -> None:
        indices = bytes(map(self._index, tiles.colors)).ljust(256, b"\0")
        # `translate` spares NumPy's detour through 64-bit indices.
        rows = np.frombuffer(tiles.codes.tobytes().translate(indices), np.uint8)
        rows = rows.reshape(len(tiles.codes), 1, -1)
        if tiles.zoom > 1:
            rows = rows.repeat(tiles.zoom, axis=2)
        tiles.box.of(self.pixels).reshape(len(rows), tiles.zoom, -1, copy=False)[:] = rows

    def _paint_ring(self, ring: Ring) -> None:
        x, y = ring.center
        box = Box(int(x) - ring.radius, int(y) - ring.radius, *[2 * ring.radius + 1] * 2)
        box = box.within(ring.clip)
        around = Box(box.x - int(x), box.y - int(y), box.width, box.height)
        mask = _ring_mask(around, x % 1, y % 1, ring.radius, ring.width)
        box.of(self.pixels)[mask] = self._index(ring.color)

    def _paint_polygon(self, polygon: Polygon) -> None:
        (x, y), (width, height) = polygon.points.min(axis=0), np.ptp(polygon.points, axis=0)
        box = Box(math.floor(x), math.floor(y), int(width) + 2, int(height) + 2)
        box = box.within(polygon.clip)
        image = Image.new("L", (box.width, box.height))
        ImageDraw.Draw(image).polygon((polygon.points - box[:2]).ravel().tolist(), 1)
        box.of(self.pixels)[np.asarray(image) > 0] = self._index(polygon.color)

    def _paint_curve(self, curve: Curve) -> None:
        box = curve.clip
        image = Image.new("L", (box.width * _SUPERSAMPLING, box.height * _SUPERSAMPLING))
        points = ((curve.points - box[:2]) * _SUPERSAMPLING).ravel().tolist()
        ImageDraw.Draw(image).line(points, 255, round(curve.width * _SUPERSAMPLING))
        covered = np.asarray(image.reduce(_SUPERSAMPLING))
        np.copyto(box.of(self.pixels), shaded(covered, curve.color), where=covered > 40)


@lru_cache(maxsize=32)
def _ring_mask(box: Box, x: float, y: float, radius: int, width: int) -> Mask:
    """The pixels of `box` that lie on a ring around `x, y`."""
    across = np.arange(box.x, box.right, dtype=np.float32) + 0.5 - x
    down = np.arange(box.y, box.bottom, dtype=np.float32) + 0.5 - y
    squares = across**2 + down[:, np.newaxis] ** 2
    return np.asarray((squares <= radius**2) & (squares >= (radius - width) ** 2))
