"""What a picture is made of, measured in pixels. The same shapes become a PNG, an SVG or a PDF."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...kernels import Cells
from .lettering import Style

Points: TypeAlias = NDArray[np.float64]
"""`[point, (x, y)]`."""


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

    @property
    def center(self) -> tuple[float, float]:
        return self.x + self.width / 2, self.y + self.height / 2

    def of(self, array: Cells) -> Cells:
        """A view of this part of `array`."""
        return array[self.y : self.y + self.height, self.x : self.x + self.width]

    def inset(self, by: int) -> "Box":
        return Box(self.x + by, self.y + by, self.width - 2 * by, self.height - 2 * by)

    def within(self, other: "Box") -> "Box":
        """The part that lies in `other`, which may have no area."""
        x, y = max(self.x, other.x), max(self.y, other.y)
        right, bottom = min(self.right, other.right), min(self.bottom, other.bottom)
        return Box(x, y, max(right - x, 0), max(bottom - y, 0))


class Fill(NamedTuple):
    boxes: Sequence[Box]
    color: str


class Tiles(NamedTuple):
    """A board: each of `codes` is a square of `zoom` pixels a side, in `colors[code]`."""

    box: Box
    codes: Cells
    colors: Sequence[str]
    zoom: int


class Text(NamedTuple):
    """One line, at the top of `box`."""

    box: Box
    text: str
    style: Style
    align: Literal["left", "center", "right"]


class Ring(NamedTuple):
    """A circle's edge, which runs inward from `radius`; a disk if it is that wide."""

    center: tuple[float, float]
    radius: int
    width: int
    color: str
    clip: Box


class Polygon(NamedTuple):
    points: Points
    color: str
    clip: Box


class Curve(NamedTuple):
    """A smoothed line on the paper, in one of the colors of text."""

    points: Points
    width: float
    color: str
    clip: Box


Shape: TypeAlias = Fill | Tiles | Text | Ring | Polygon | Curve
