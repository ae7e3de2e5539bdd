"""Turns a frame of each of two runs into one scene: A, B and their difference."""

from collections.abc import Sequence

from ...kernels import Grid, Outcome, World
from ...kernels.histogram import value_counts
from ...replay import Frame
from ..drawing.marks import rings_if_rare
from ..drawing.palette import NO_EVIDENCE, Palette
from ..drawing.projection import Projection
from ..drawing.theme import MARKER, PAPER
from .contrast import (
    EVIDENCE,
    KINDS,
    ONLY_A,
    ONLY_B,
    PRECEDENCE,
    difference_codes,
    difference_colors,
    padded,
)
from .narration import board_line, projection_lines
from .scene import Entry, Panel, Scene, Symbol

_SETTING_LINES = 4


def comparison_scene(
    names: Sequence[str], note: str, projection: Projection, generation: int, a: Frame, b: Frame
) -> Scene:
    """Boards of unlike sizes share their top left corner."""
    codes = difference_codes(a.world, b.world)
    grid, counts = Grid(*codes.shape[::-1]), value_counts(codes)
    unlike = (codes == ONLY_A) | (codes == ONLY_B)
    rings = rings_if_rare(MARKER, unlike if unlike.any() else codes == EVIDENCE, projection.crop)
    shown = projection.shown(codes, PRECEDENCE)
    drawn = (each for run in (a, b) for each in run.family.outcomes[1:] if not each.optional)
    key: dict[Outcome, int | None] = {kind: counts[code] for code, kind in KINDS.items()}
    key |= dict.fromkeys([*drawn, NO_EVIDENCE])
    return Scene(
        grid=grid,
        generation=generation,
        panels=[
            _panel(f"A{_remark(a, generation)}: {names[0]}", a.world, grid, projection),
            _panel(f"B{_remark(b, generation)}: {names[1]}", b.world, grid, projection),
            Panel("Difference", codes, difference_colors(a.family), shown, [rings]),
        ],
        title="Two runs",
        subtitles=[
            f"A: {a.family.title}, {board_line(a.world.grid)}",
            f"B: {b.family.title}, {board_line(b.world.grid)}",
            *projection_lines(projection, grid.shape),
        ],
        settings_heading="Settings that differ, A / B",
        settings=_differing_settings(a.world, b.world),
        legend_heading="Cells",
        legend=[Entry(Symbol("cell", each.color), key[each], each.label) for each in key],
        population=f"population {a.population:,} in A, {b.population:,} in B",
        note=note,
    )


def _panel(label: str, world: World, grid: Grid, projection: Projection) -> Panel:
    palette = Palette(world.family)
    outside = len(palette.colors)
    codes = padded(palette.codes(world), grid.shape, outside)
    shown = projection.shown(codes, (outside, *palette.precedence))
    return Panel(label, codes, (*palette.colors, PAPER), shown)


def _remark(frame: Frame, generation: int) -> str:
    if frame.generation != generation:
        return f" (generation {frame.generation:,})"
    return "" if frame.event == "step" else f" ({frame.event})"


def _settings(world: World) -> dict[str, str]:
    seed = {} if world.settings.seed is None else {"seed": str(world.settings.seed)}
    return {"family": world.family.name, **seed, **world.settings.dynamics()}


def _differing_settings(a: World, b: World) -> list[tuple[str, str]]:
    """Always the same number of lines, since an edit can change which settings differ."""
    ours, theirs = _settings(a), _settings(b)
    unlike = [name for name in ours if theirs.get(name, ours[name]) != ours[name]]
    lines = [(name, f"{ours[name]} / {theirs[name]}") for name in unlike] or [("none", "")]
    if len(lines) > _SETTING_LINES:
        lines[_SETTING_LINES - 1 :] = [(f"and {len(lines) - _SETTING_LINES + 1} more", "")]
    return lines + [("", "")] * (_SETTING_LINES - len(lines))
