"""Two runs side by side, with their difference."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat
from pathlib import Path

import numpy as np

from .. import replay
from ..kernels import Cells, Grid, World
from ..kernels.grid import Mask
from ..replay import Frame, Progress, Replay
from ..replay.control import no_progress
from .destination import DEFAULT_FPS, Destination, Rendered
from .figure import annotated_pictures
from .marks import rings_if_rare
from .narration import Narrator, projection_lines
from .palette import Palette
from .projection import Crop, Projection
from .scene import Entry, Panel, Scene, Symbol
from .selection import Run, frames_at, opened, strided
from .theme import FAINT, MARKER, RUN_A, RUN_B
from .timeline import History

_ONLY_A, _ONLY_B, _BOTH, _EVIDENCE = 1, 2, 3, 4
_KINDS = {
    _ONLY_A: (RUN_A, "alive only in A"),
    _ONLY_B: (RUN_B, "alive only in B"),
    _BOTH: ("#4b5560", "alive in both"),
    _EVIDENCE: ("#ffe14d", "differ in evidence only"),
}
_SETTING_LINES = 4


def render_diff(
    a: Run,
    b: Run,
    output: str | Path,
    *,
    difference: "replay.Difference | None" = None,
    stride: int = 1,
    fps: float = DEFAULT_FPS,
    loop: bool = True,
    scale: float | None = None,
    crop: Crop | None = None,
    progress: Progress = no_progress,
) -> Rendered:
    """Draw A, B and their difference, which is `replay.diff(a, b)` unless it is given.

    A `.png` shows the first divergence, or the end of equal runs. An animation runs from the
    generation before it to the last that both runs have.
    """
    destination = Destination.of(output, fps, loop)
    with opened(a) as run_a, opened(b) as run_b:
        runs = run_a, run_b
        grid = Grid(*map(max, zip(*(run.store.grid.shape[::-1] for run in runs), strict=True)))
        projection = Projection.of(grid, crop, scale, panels=3)
        if difference is None:
            difference = replay.diff(run_a.path, run_b.path)
        diverged = None if difference.first is None else difference.first.generation
        generations = strided(*_shown(runs, diverged, destination.is_still), stride)
        comparer = _Comparer(runs, grid, projection, _verdict(runs, difference.equal, diverged))
        scenes = map(comparer.scene, generations, *(_frames(run, generations) for run in runs))
        first, last = min(run.span()[0] for run in runs), max(run.span()[1] for run in runs)
        history = History({RUN_A: run_a, RUN_B: run_b}, first, last)
        pictures = annotated_pictures(scenes, projection, history)
        return destination.write(pictures, generations, [run.path for run in runs], progress)


def _shown(runs: tuple[Replay, Replay], diverged: int | None, still: bool) -> tuple[int, int]:
    first = max(run.first_generation for run in runs)
    last = max(min(run.last_generation for run in runs), first)
    if diverged is None:
        return last if still else first, last
    start = min(max(diverged if still else diverged - 1, first), last)
    return start, start if still else last


def _frames(run: Replay, generations: range) -> Iterator[Frame]:
    """Runs that share no generation are shown where they come closest."""
    if generations[0] > run.last_generation:
        return repeat(run[-1])
    return frames_at(run, generations)


def _verdict(runs: tuple[Replay, Replay], equal: bool, diverged: int | None) -> str:
    if equal:
        return "The runs are equal."
    where = "differ" if diverged is None else f"first differ at generation {diverged:,}"
    spans = ["{:,} to {:,}".format(*run.span()) for run in runs]
    lengths = f" A has generations {spans[0]}; B has {spans[1]}." * (spans[0] != spans[1])
    return f"The runs {where}.{lengths}"


@dataclass(frozen=True)
class _Comparer:
    runs: tuple[Replay, Replay]
    grid: Grid
    """Large enough for both boards, which share their top left corner."""
    projection: Projection
    verdict: str

    def scene(self, generation: int, a: Frame, b: Frame) -> Scene:
        codes = self._difference(a.world, b.world)
        colors = [a.family.outcomes[0].color, *(color for color, _ in _KINDS.values())]
        rings = rings_if_rare(MARKER, self._most_telling(codes))
        precedence = 0, _BOTH, _EVIDENCE, _ONLY_A, _ONLY_B
        titles = dict.fromkeys(frame.family.title for frame in (a, b))
        return Scene(
            grid=self.grid,
            generation=generation,
            panels=[
                *(self._panel(side, frame, generation) for side, frame in enumerate((a, b))),
                Panel("Difference", codes, colors, precedence, [rings]),
            ],
            title=a.family.title if len(titles) == 1 else "Two families",
            subtitles=[
                *(f"{name}: {_board(each.world)}" for name, each in (("A", a), ("B", b))),
                *projection_lines(self.projection, self.grid.shape),
            ],
            settings_heading="Settings, A / B",
            settings=_differing_settings(a.world, b.world),
            legend_heading="Cells",
            legend=[
                Entry(Symbol("cell", color), int(np.count_nonzero(codes == code)), label)
                for code, (color, label) in _KINDS.items()
            ],
            population=f"population {a.population:,} in A, {b.population:,} in B",
            note=self.verdict,
        )

    @cached_property
    def _narrators(self) -> list[Narrator]:
        return [Narrator(Palette(run.family), self.projection) for run in self.runs]

    def _panel(self, side: int, frame: Frame, generation: int) -> Panel:
        panel = self._narrators[side].panel(frame.world)
        remark = "" if frame.event == "step" else f" ({frame.event})"
        if frame.generation != generation:
            remark = f" (generation {frame.generation:,})"
        outside = len(panel.colors)
        return Panel(
            f"{'AB'[side]}{remark}: {self.runs[side].path.name}",
            self._padded(panel.codes, outside),
            (*panel.colors, FAINT),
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


def _board(world: World) -> str:
    return f"{world.grid.width} × {world.grid.height} {world.grid.topology}"


def _differing_settings(a: World, b: World) -> list[tuple[str, str]]:
    """Always the same number of lines, since an edit can change which settings differ."""
    ours, theirs = (
        {"family": each.family.name, "seed": str(each.settings.seed), **each.settings.dynamics()}
        for each in (a, b)
    )
    unlike = [name for name in ours if theirs.get(name, ours[name]) != ours[name]]
    lines = [(name, f"{ours[name]} / {theirs[name]}") for name in unlike] or [("the same", "")]
    if len(lines) > _SETTING_LINES:
        lines[_SETTING_LINES - 1 :] = [(f"and {len(lines) - _SETTING_LINES + 1} more", "")]
    return lines + [("", "")] * (_SETTING_LINES - len(lines))
