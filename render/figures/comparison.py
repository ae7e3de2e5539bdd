"""Turns a frame of each of two runs into one scene: A, B and their difference."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...kernels import Cells, Grid, World
from ...kernels.evidence import value_counts
from ...kernels.grid import Mask
from ...replay import Frame, Replay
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
    run_names,
)
from .narration import board_line, projection_lines
from .scene import Entry, Panel, Scene, Symbol

_SETTING_LINES = 4


@dataclass(frozen=True)
class Comparer:
    runs: tuple[Replay, Replay]
    grid: Grid
    """Large enough for both boards, which share their top left corner."""
    projection: Projection
    verdict: str

    def scene(self, generation: int, a: Frame, b: Frame) -> Scene:
        codes = difference_codes(a.world, b.world)
        rings = rings_if_rare(MARKER, self._most_telling(codes), self.projection.crop)
        shown, counts = self.projection.shown(codes, PRECEDENCE), value_counts(codes)
        return Scene(
            grid=self.grid,
            generation=generation,
            panels=[
                *(self._panel(side, frame, generation) for side, frame in enumerate((a, b))),
                Panel("Difference", codes, difference_colors(a.family), shown, [rings]),
            ],
            title="Two runs",
            subtitles=[
                *(f"{name}: {_world_line(each.world)}" for name, each in (("A", a), ("B", b))),
                *projection_lines(self.projection, self.grid.shape),
            ],
            settings_heading="Settings that differ, A / B",
            settings=_differing_settings(a.world, b.world),
            legend_heading="Cells",
            legend=[
                Entry(Symbol("cell", kind.color), counts[code], kind.label)
                for code, kind in KINDS.items()
            ]
            + self._outcome_key,
            population=f"population {a.population:,} in A, {b.population:,} in B",
            note=self.verdict,
        )

    @cached_property
    def _palettes(self) -> list[Palette]:
        return [Palette(run.family) for run in self.runs]

    @cached_property
    def _outcome_key(self) -> list[Entry]:
        drawn = (o for run in self.runs for o in run.family.outcomes[1:] if not o.optional)
        key = [*dict.fromkeys(drawn), NO_EVIDENCE]
        return [Entry(Symbol("cell", each.color), None, each.label) for each in key]

    @cached_property
    def _names(self) -> list[str]:
        return run_names(*(run.path for run in self.runs))

    def _panel(self, side: int, frame: Frame, generation: int) -> Panel:
        palette = self._palettes[side]
        remark = "" if frame.event == "step" else f" ({frame.event})"
        if frame.generation != generation:
            remark = f" (generation {frame.generation:,})"
        outside = len(palette.colors)
        codes = padded(palette.codes(frame.world), self.grid.shape, outside)
        return Panel(
            f"{'AB'[side]}{remark}: {self._names[side]}",
            codes,
            (*palette.colors, PAPER),
            self.projection.shown(codes, (outside, *palette.precedence)),
        )

    @staticmethod
    def _most_telling(codes: Cells) -> Mask:
        occupancy: Mask = (codes == ONLY_A) | (codes == ONLY_B)
        return occupancy if occupancy.any() else np.asarray(codes == EVIDENCE)


def _world_line(world: World) -> str:
    return f"{world.family.title}, {board_line(world.grid)}"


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
