"""The part of a board that the page is looking at, as one color code for each picture element."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ...kernels import AnyFamily, Cell, Cells, Counter, Grid, Outcome, World
from ..drawing.palette import ALIVE, NO_EVIDENCE, Palette
from ..drawing.pooling import pooled
from ..figures.contrast import KINDS, PRECEDENCE, difference_colors
from .catalog import declaration
from .inspection import inspection
from .messages import Sight

# A board this small is sent whole, so that panning needs no round trip.
_ALWAYS_WHOLE = 256 * 256


class _Key(NamedTuple):
    """What a picture's codes stand for."""

    colors: Sequence[str]
    precedence: Sequence[int]
    legend: Sequence[Outcome]


class Pane(NamedTuple):
    """One board on the page."""

    description: dict[str, Any]
    codes: Cells

    def described(self, **more: object) -> "Pane":
        return Pane(self.description | more, self.codes)


def world_pane(
    world: World, sight: Sight, before: Cells | None = None, last_step_first: bool = False
) -> Pane:
    """A world's board, with the words that go beside it. Its last Step read `before`."""
    palette = Palette(world.family, sight.color, sight.deaths)
    key, codes = _Key(palette.colors, palette.precedence, legend(palette)), palette.codes(world)
    # The page may still hold a cell of the larger board that it showed before this action.
    cell = sight.inspect if sight.inspect and _holds(world.grid, sight.inspect) else None
    return _pane(codes, key, world.grid, sight).described(
        family=declaration(world.family),
        generation=world.generation,
        population=world.population,
        counts=_counts(world),
        inspection=cell and inspection(world, cell, before, palette, last_step_first),
    )


def difference_pane(codes: Cells, world: World, sight: Sight) -> Pane:
    key = _Key(difference_colors(world.family), PRECEDENCE, list(KINDS.values()))
    return _pane(codes, key, world.grid, sight)


def _holds(grid: Grid, cell: Cell) -> bool:
    return 0 <= cell[0] < grid.width and 0 <= cell[1] < grid.height


def caption_counters(family: AnyFamily) -> list[Counter]:
    """What a caption counts of the last Step, with each kind of event apart."""
    return [*(c for c in family.counters if not c.departure), *family.events.values()]


def _counts(world: World) -> list[tuple[str, int]]:
    counters, evidence = caption_counters(world.family), world.evidence
    return [(each.singular, each.count(evidence)) for each in counters] if evidence else []


def legend(palette: Palette) -> list[Outcome]:
    """The colors that may be drawn. Evidence makes no difference, or the board would shift."""
    if not palette.color:
        return [ALIVE]
    drawn = [each for each in palette.family.outcomes[1:] if palette.deaths or not each.optional]
    return [*drawn, NO_EVIDENCE]


def _pane(codes: Cells, key: _Key, grid: Grid, sight: Sight) -> Pane:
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
    return Pane(description, codes)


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
