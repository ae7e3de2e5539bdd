"""The part of a board that the page is looking at, as one color code for each picture element."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from ...kernels import AnyFamily, Cells, Counter, Outcome, World
from ..drawing.palette import ALIVE, NO_EVIDENCE, Palette
from ..drawing.pooling import pooled
from ..figures.contrast import KINDS, difference_colors
from .catalog import declaration
from .inspection import inspection
from .messages import Sight

# A board this small is sent whole, so that panning needs no round trip.
_ALWAYS_WHOLE = 256 * 256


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
    palette, cell = Palette(world.family, sight.color, sight.deaths), sight.inspect
    counters, evidence = caption_counters(world.family), world.evidence
    # The page may still hold a cell of the larger board that it showed before this action.
    if cell and not (0 <= cell[0] < world.grid.width and 0 <= cell[1] < world.grid.height):
        cell = None
    return pane_of(palette.codes(world), palette.precedence, sight).described(
        **color_key(palette),
        family=declaration(world.family),
        generation=world.generation,
        population=world.population,
        counts=[(each.singular, each.count(evidence)) for each in counters] if evidence else [],
        inspection=cell and inspection(world, cell, before, palette, last_step_first),
    )


def caption_counters(family: AnyFamily) -> list[Counter]:
    """What a caption counts of the last Step, with each kind of event apart."""
    return [*(c for c in family.counters if not c.departure), *family.events.values()]


def color_key(palette: Palette) -> dict[str, Any]:
    """The colors that may be drawn. Evidence makes no difference, or the board would shift."""
    drawn = [each for each in palette.family.outcomes[1:] if palette.deaths or not each.optional]
    return _key(palette.colors, [*drawn, NO_EVIDENCE] if palette.color else [ALIVE])


def difference_key(family: AnyFamily) -> dict[str, Any]:
    return _key(difference_colors(family), KINDS.values())


def _key(colors: Sequence[str], legend: Iterable[Outcome]) -> dict[str, Any]:
    return {"colors": colors, "legend": [(each.label, each.color) for each in legend]}


def pane_of(codes: Cells, precedence: Sequence[int], sight: Sight) -> Pane:
    """The part of a whole board's `codes` that is in sight, shrunk to fit the screen."""
    rows, columns, shrink = _window(codes, sight)
    shown = pooled(codes[rows, columns], shrink, precedence)
    place = {"left": columns.start, "top": rows.start, "shrink": shrink}
    return Pane(place | {"width": shown.shape[1], "height": shown.shape[0]}, shown)


def _window(codes: Cells, sight: Sight) -> tuple[slice, slice, int]:
    """The rows and columns to send, and how many of each go into one element."""
    (top, left), (bottom, right) = (0, 0), codes.shape
    if codes.size <= _ALWAYS_WHOLE:
        return slice(top, bottom), slice(left, right), 1
    if sight.window and sight.window[0] < right and sight.window[1] < bottom:
        left, top = sight.window[:2]
        right = max(left + 1, min(right, sight.window[2]))
        bottom = max(top + 1, min(bottom, sight.window[3]))
    shrink = -(-max(right - left, bottom - top) // sight.pixels)
    # Aligned blocks do not shimmer while the board is dragged.
    return slice(top - top % shrink, bottom), slice(left - left % shrink, right), shrink
