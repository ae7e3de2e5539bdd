"""The part of a board that the page is looking at, as one color code for each picture element."""

from typing import Any, NamedTuple

import numpy as np

from ...kernels import Cell, Cells, Grid, Outcome, World
from ..palette import ALIVE, Palette
from ..theme import RUN_A, RUN_B
from .messages import Sight

# A board this small is sent whole, so that panning needs no round trip.
_ALWAYS_WHOLE = 256 * 256
_CLOSEUP_RADIUS = 3
_LIVE_BIT = np.uint8(0x80)

_BOTH = Outcome("alive in both", "#4b5560", alive=True)
_EVIDENCE = Outcome("differ in evidence only", "#ffe14d", alive=False)
_ONLY_A = Outcome("alive only in A", RUN_A, alive=True)
_ONLY_B = Outcome("alive only in B", RUN_B, alive=True)


class Picture(NamedTuple):
    description: dict[str, Any]
    codes: Cells


def world_picture(world: World, sight: Sight) -> Picture:
    palette = Palette(world.family, sight.color, sight.deaths)
    legend = _legend(palette)
    return _picture(palette.codes(world), world.board, world.grid, sight, palette.colors, legend)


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


def difference_codes(a: World, b: World) -> Cells:
    """0 and 1 where both are dead or alive, 2 for unlike evidence, 3 only in `a`, 4 only in `b`."""
    codes = a.board & b.board
    if a.evidence and b.evidence and a.family is b.family:
        for name in a.evidence:
            codes[a.evidence[name] != b.evidence[name]] = 2
    codes[a.board > b.board] = 3
    codes[a.board < b.board] = 4
    return codes


def difference_picture(codes: Cells, world: World, sight: Sight) -> Picture:
    legend = [_BOTH, _EVIDENCE, _ONLY_A, _ONLY_B]
    colors = tuple(swatch.color for swatch in (world.family.outcomes[0], *legend))
    return _picture(codes, None, world.grid, sight, colors, legend)


def _legend(palette: Palette) -> list[Outcome]:
    """The same with or without evidence, or the board would shift under a painting hand."""
    if not palette.color:
        return [ALIVE]
    drawn = [each for each in palette.family.outcomes[1:] if palette.deaths or not each.optional]
    return [*drawn, ALIVE._replace(label="alive, no evidence")]


def _picture(
    codes: Cells,
    board: Cells | None,
    grid: Grid,
    sight: Sight,
    colors: tuple[str, ...],
    legend: list[Outcome],
) -> Picture:
    rows, columns, shrink = _window(grid, sight)
    codes = codes[rows, columns]
    if shrink > 1:
        # The highest code wins and life before all, so that a lone glider stays in sight.
        ranked = codes if board is None else codes | board[rows, columns] * _LIVE_BIT
        codes = _pooled(_pooled(ranked, shrink).T, shrink).T & ~_LIVE_BIT
    description = {
        "left": columns.start,
        "top": rows.start,
        "width": codes.shape[1],
        "height": codes.shape[0],
        "shrink": shrink,
        "colors": colors,
        "legend": [(swatch.label, swatch.color) for swatch in legend],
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


def _pooled(values: Cells, shrink: int) -> Cells:
    """The greatest value in each `shrink` rows."""
    pooled = values[::shrink].copy()
    for offset in range(1, shrink):
        rows = values[offset::shrink]
        np.maximum(pooled[: len(rows)], rows, out=pooled[: len(rows)])
    return pooled
