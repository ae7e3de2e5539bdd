"""From cells to pixels: the crop and the scale."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real
from typing import TypeAlias

from ...kernels import Cell, Cells, Grid, InputError
from .pooling import pooled
from .shapes import Box

Crop: TypeAlias = tuple[int, int, int, int]
"""`(x, y, width, height)`, in cells."""

MAX_SIDE = 8192
"""Pixels along either side of the boards together; a frame then needs about 100 MB."""
_SINGLE_SIDE, _SHARED_SIDE = 600, 360
_MAX_DEFAULT_SCALE = 40
_COUNT_ZOOM, _MOST_COUNTS = 18, 128 * 128


@dataclass(frozen=True)
class Projection:
    crop: Box
    zoom: int = 1
    """Pixels per cell."""
    shrink: int = 1
    """Cells per pixel."""

    @classmethod
    def of(cls, grid: Grid, crop: Crop | None, scale: float | None, panels: int) -> "Projection":
        box = _checked_crop(grid, crop)
        factors = _default_factors(box, panels) if scale is None else _factors(scale)
        projection = cls(box, *factors)
        across, down = (1, panels) if projection.stacks else (panels, 1)
        width, height = projection.width * across, projection.height * down
        if max(width, height) > MAX_SIDE:
            raise InputError(
                f"the board would be {width:,}x{height:,} pixels, "
                f"past the limit of {MAX_SIDE:,} a side; use a smaller --scale or a --crop"
            )
        return projection

    @property
    def width(self) -> int:
        return -(-self.crop.width // self.shrink) * self.zoom

    @property
    def height(self) -> int:
        return -(-self.crop.height // self.shrink) * self.zoom

    @property
    def stacks(self) -> bool:
        """Whether several panels go one above the other, and not side by side."""
        return _is_wide(self.crop)

    def square(self, cell: Cell) -> Box:
        """The pixels of `cell`, which lie outside the picture if it is cropped away."""
        x, y = (cell[0] - self.crop.x) // self.shrink, (cell[1] - self.crop.y) // self.shrink
        return Box(x * self.zoom, y * self.zoom, self.zoom, self.zoom)

    def shown(self, codes: Cells, precedence: Sequence[int]) -> Cells:
        """The crop. Where cells share a pixel, the code that comes last in `precedence` has it."""
        return pooled(self.crop.of(codes), self.shrink, precedence)

    @property
    def has_room_for_counts(self) -> bool:
        return self.zoom >= _COUNT_ZOOM and self.crop.width * self.crop.height <= _MOST_COUNTS


def _checked_crop(grid: Grid, crop: Crop | None) -> Box:
    box = Box(0, 0, grid.width, grid.height) if crop is None else Box(*crop)
    if not (0 <= box.x < box.right <= grid.width and 0 <= box.y < box.bottom <= grid.height):
        raise InputError(
            f"the crop {box.x},{box.y},{box.width}x{box.height} does not lie on the {grid} board; "
            f"give a part of 0,0,{grid}"
        )
    return box


def _is_wide(crop: Box) -> bool:
    return crop.width >= 2 * crop.height


def _default_factors(crop: Box, panels: int) -> tuple[int, int]:
    """From one to about two times the wanted side."""
    side = max(crop.width, crop.height)
    wanted = _SINGLE_SIDE if panels == 1 or _is_wide(crop) else _SHARED_SIDE
    return min(math.ceil(wanted / side), _MAX_DEFAULT_SCALE), math.ceil(side / (2 * wanted))


def _factors(scale: float) -> tuple[int, int]:
    if isinstance(scale, Real) and 1 / MAX_SIDE <= scale < math.inf:
        if scale == int(scale):
            return int(scale), 1
        if scale < 1 and math.isclose(1 / scale, round(1 / scale), rel_tol=0.02):
            return 1, round(1 / scale)
    raise InputError(
        f"scale cannot be {scale}; use a whole number of pixels per cell, or 1/N such as 0.25"
    )
