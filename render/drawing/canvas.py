"""A picture held as color indices, so that no encoder has to guess at its colors."""

from typing import NamedTuple

import numpy as np
from PIL import Image

from ...kernels import Cells
from .lettering import Style, fitted
from .palette import rgb
from .theme import FIRST_INDEX, FIXED_COLORS, PAPER


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    @property
    def right(self) -> int:
        return self.x + self.width

    @property
    def bottom(self) -> int:
        return self.y + self.height

    def of(self, array: Cells) -> Cells:
        """A view of this part of `array`."""
        return array[self.y : self.y + self.height, self.x : self.x + self.width]


class Picture(NamedTuple):
    pixels: Cells
    colors: bytes
    """Red, green and blue for each index. Later pictures of an animation only add to it."""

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
        self.pixels: Cells = np.full((height, width), self.index(PAPER), np.uint8)

    def picture(self) -> Picture:
        return Picture(self.pixels.copy(), self._colors)

    def index(self, color: str) -> int:
        if color not in self._indices:
            self._indices[color] = len(self._colors) // 3
            self._colors += bytes(rgb(color))
        return self._indices[color]

    def fill(self, box: Box, color: str = PAPER) -> None:
        box.of(self.pixels)[:] = self.index(color)

    def renew(self, box: Box, content: object) -> bool:
        """Clear `box` for `content`, unless it shows that already."""
        if box in self._shown and self._shown[box] == content:
            return False
        self._shown[box] = content
        self.fill(box)
        return True

    def write(self, box: Box, text: str, style: Style, right: bool = False) -> None:
        """One line at the top of `box`. It never reaches outside."""
        line = fitted(text, style, box.width)[: box.height]
        height, width = line.shape
        Box(box.right - width if right else box.x, box.y, width, height).of(self.pixels)[:] = line

    def rewrite(self, box: Box, text: str, style: Style, right: bool = False) -> None:
        if self.renew(box, (text, style)):
            self.write(box, text, style, right)
