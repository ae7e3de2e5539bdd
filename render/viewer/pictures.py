"""The part of a board that the page is looking at, as one color code for each picture element."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ...kernels import Cell, Cells, Grid, Outcome, World
from ..drawing.palette import ALIVE, NO_EVIDENCE, Palette
from ..drawing.pooling import pooled
from ..figures.contrast import KINDS, PRECEDENCE, difference_colors
from .messages import Sight

# A board this small is sent whole, so that panning needs no round trip.
_ALWAYS_WHOLE = 256 * 256
_CLOSEUP_RADIUS = 3


class _Key(NamedTuple):
    """What a picture's codes stand for."""

    colors: Sequence[str]
    precedence: Sequence[int]
    legend: Sequence[Outcome]


class Picture(NamedTuple):
    description: dict[str, Any]
    codes: Cells


def world_picture(world: World, sight: Sight) -> Picture:
    palette = Palette(world.family, sight.color, sight.deaths)
    key = _Key(palette.colors, palette.precedence, _legend(palette))
    return _picture(palette.codes(world), key, world.grid, sight)


def closeup(world: World, cell: Cell, sight: Sight) -> list[list[tuple[int, int, int] | None]]:
    """Rows of `(x, y, code)` around `cell`, with None beyond a bounded edge."""
    codes, grid = Palette(world.family, sight.color, sight.deaths).codes(world), world.grid

    def entry(x: int, y: int) -> tuple[int, int, int] | None:
        wrapped = x % grid.width, y % grid.height
        if wrapped != (x, y) and grid.topology == "bounded":
            return None
        return *wrapped, int(codes[wrapped[1], wrapped[0]])

    offsets = range(-_CLOSEUP_RADIUS, _CLOSEUP_RADIUS + 1)
    return [[entry(cell[0] + dx, cell[1] + dy) for dx in offsets] for dy in offsets]


def difference_picture(codes: Cells, world: World, sight: Sight) -> Picture:
    key = _Key(difference_colors(world.family), PRECEDENCE, list(KINDS.values()))
    return _picture(codes, key, world.grid, sight)


def _legend(palette: Palette) -> list[Outcome]:
    """The same with or without evidence, or the board would shift under a painting hand."""
    if not palette.color:
        return [ALIVE]
    drawn = [each for each in palette.family.outcomes[1:] if palette.deaths or not each.optional]
    return [*drawn, NO_EVIDENCE]


def _picture(codes: Cells, key: _Key, grid: Grid, sight: Sight) -> Picture:
    rows, columns, shrink = _window(grid, sight)
    codes = pooled(codes[rows, columns], shrink, key.precedence)
    description = {
        "left": columns.start,
        "top": rows.start,
        "width": codes.shape[1],
        "height": codes.shape[0],
        "shrink": shrink,
        "colors": key.colors,
        "legend": [(swatch.label, swatch.color) for swatch in key.legend],
    }
    return Picture(description, codes)


def _window(grid: Grid, sight: Sight) -> tuple[slice, slice, int]:
    """The rows and columns to send, and how many of each go into one element."""
    left, top, right, bottom = 0, 0, grid.width, grid.height
    if grid.cells <= _ALWAYS_WHOLE:
        return slice(top, bottom), slice(left, right), 1
    if sight.window and sight.window[0] < right and sight.window[1] < bottom:
        left, top = sight.window[:2]
        right = max(left + 1, min(right, sight.window[2]))
        bottom = max(top + 1, min(bottom, sight.window[3]))
    shrink = -(-max(right - left, bottom - top) // sight.pixels)
    # Aligned blocks do not shimmer while the board is dragged.
    return slice(top - top % shrink, bottom), slice(left - left % shrink, right), shrink
