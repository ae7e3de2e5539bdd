"""Turns a frame of each of two runs into one scene: A, B and their difference."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..kernels import Cells, Grid, World
from ..kernels.grid import Mask
from ..replay import Frame, Replay
from .marks import rings_if_rare
from .narration import Narrator, board_line, projection_lines
from .palette import Palette
from .projection import Projection
from .scene import Entry, Panel, Scene, Symbol
from .theme import MARKER, PAPER, RUN_A, RUN_B

_ONLY_A, _ONLY_B, _BOTH, _EVIDENCE = 1, 2, 3, 4
_KINDS = {
    _ONLY_A: (RUN_A, "alive only in A"),
    _ONLY_B: (RUN_B, "alive only in B"),
    _BOTH: ("#4b5560", "alive in both"),
    _EVIDENCE: ("#8f7f26", "unlike evidence"),
}
_SETTING_LINES = 4


@dataclass(frozen=True)
class Comparer:
    runs: tuple[Replay, Replay]
    grid: Grid
    """Large enough for both boards, which share their top left corner."""
    projection: Projection
    verdict: str

    def scene(self, generation: int, a: Frame, b: Frame) -> Scene:
        codes = self._difference(a.world, b.world)
        colors = [a.family.outcomes[0].color, *(color for color, _ in _KINDS.values())]
        rings = rings_if_rare(MARKER, self._most_telling(codes), self.projection.crop)
        precedence = 0, _BOTH, _EVIDENCE, _ONLY_A, _ONLY_B
        return Scene(
            grid=self.grid,
            generation=generation,
            panels=[
                *(self._panel(side, frame, generation) for side, frame in enumerate((a, b))),
                Panel("Difference", codes, colors, precedence, [rings]),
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
                Entry(Symbol("cell", color), int(np.count_nonzero(codes == code)), label)
                for code, (color, label) in _KINDS.items()
            ]
            + self._outcome_key,
            population=f"population {a.population:,} in A, {b.population:,} in B",
            note=self.verdict,
        )

    @cached_property
    def _narrators(self) -> list[Narrator]:
        return [Narrator(Palette(run.family), self.projection) for run in self.runs]

    @cached_property
    def _outcome_key(self) -> list[Entry]:
        drawn = (o for run in self.runs for o in run.family.outcomes[1:] if not o.optional)
        return [Entry(Symbol("cell", o.color), None, o.label) for o in dict.fromkeys(drawn)]

    def _panel(self, side: int, frame: Frame, generation: int) -> Panel:
        panel = self._narrators[side].panel(frame.world)
        remark = "" if frame.event == "step" else f" ({frame.event})"
        if frame.generation != generation:
            remark = f" (generation {frame.generation:,})"
        outside = len(panel.colors)
        return Panel(
            f"{'AB'[side]}{remark}: {self.runs[side].path.name}",
            self._padded(panel.codes, outside),
            (*panel.colors, PAPER),
            (outside, *panel.precedence),
        )

    def _padded(self, codes: Cells, outside: int) -> Cells:
        if codes.shape == self.grid.shape:
            return codes
        padding = [(0, side - own) for side, own in zip(self.grid.shape, codes.shape, strict=True)]
        return np.pad(codes, padding, constant_values=outside)

    def _difference(self, a: World, b: World) -> Cells:
        codes: Cells = self._padded(a.board, 0) * _ONLY_A + self._padded(b.board, 0) * _ONLY_B
        comparable = a.family is b.family and a.board.shape == b.board.shape
        if comparable and a.evidence is not None and b.evidence is not None:
            unlike = np.logical_or.reduce([a.evidence[n] != b.evidence[n] for n in a.evidence])
            codes[unlike & (a.board == b.board)] = _EVIDENCE
        return codes

    @staticmethod
    def _most_telling(codes: Cells) -> Mask:
        occupancy: Mask = (codes == _ONLY_A) | (codes == _ONLY_B)
        return occupancy if occupancy.any() else np.asarray(codes == _EVIDENCE)


def _world_line(world: World) -> str:
    return f"{world.family.title}, {board_line(world.grid)}"


def _differing_settings(a: World, b: World) -> list[tuple[str, str]]:
    """Always the same number of lines, since an edit can change which settings differ."""
    ours, theirs = (
        {"family": each.family.name, "seed": str(each.settings.seed), **each.settings.dynamics()}
        for each in (a, b)
    )
    unlike = [name for name in ours if theirs.get(name, ours[name]) != ours[name]]
    lines = [(name, f"{ours[name]} / {theirs[name]}") for name in unlike] or [("none", "")]
    if len(lines) > _SETTING_LINES:
        lines[_SETTING_LINES - 1 :] = [(f"and {len(lines) - _SETTING_LINES + 1} more", "")]
    return lines + [("", "")] * (_SETTING_LINES - len(lines))
