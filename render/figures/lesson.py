"""Turns one cell's Step into a lesson: for each stage, its close-ups, their key and a caption."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...kernels import Cell, Cells, Explanation, Grid, Outline, World
from ...kernels.explanation import AFTER, StepAccount, state
from ..drawing.palette import Palette
from .closeup import CloseUp, centers
from .inspection import outline_symbol, stage_outlines
from .scene import Symbol
from .stages import Stage, earlier_stages, last_stage

_MAX_RADIUS = 6


class Part(NamedTuple):
    """What a lesson shows of one stage."""

    stage: Stage
    outlines: Sequence[Outline]
    key: Sequence[tuple[Symbol, str]]
    caption: Sequence[tuple[str, str]]
    """A label and a text for each fact."""


class Lesson(NamedTuple):
    headline: str
    subtitle: str
    radius: int
    views: dict[Cell, CloseUp]
    """By the cell in the middle: the inspected one, then any that is linked to it."""
    parts: Sequence[Part]


def lesson_of(explanation: Explanation, before: World, after: World) -> Lesson:
    """That of the Step from `before` to `after`, which the headline is about."""
    step, cell, family = explanation.leading, explanation.cell, after.family
    middles = centers(cell, step.outlines)
    radius = _radius(after.grid, middles, step.outlines)
    views = {middle: CloseUp(after.grid, middle, radius) for middle in middles}
    palette, board = Palette(family), None if family.stages else before.board
    parts = []
    for stage in (*earlier_stages(after, palette, True, board), last_stage(after, palette, True)):
        outlines = stage_outlines(step, cell, stage.name)
        key = _key(stage, outlines, [view.values(stage.codes) for view in views.values()])
        parts.append(Part(stage, outlines, key, _caption(step, stage.name)))
    subtitle = f"{family.title}, generation {before.generation:,} to {after.generation:,}"
    if any(part.stage.counts is not None for part in parts):
        subtitle += ". Numbers are neighbor counts."
    return Lesson(explanation.headline, subtitle, radius, views, parts)


def _radius(grid: Grid, middles: Sequence[Cell], outlines: Sequence[Outline]) -> int:
    """Enough for every outlined cell, and for one more all round."""
    cells = {cell for outline in outlines for cell in outline.cells}.difference(middles)
    for radius in range(1, _MAX_RADIUS):
        if not cells.difference(*(grid.around(middle, radius) for middle in middles)):
            return radius + 1
    return _MAX_RADIUS


def _key(
    stage: Stage, outlines: Sequence[Outline], views: Sequence[Cells]
) -> list[tuple[Symbol, str]]:
    """The colors and outlines that are in view."""
    codes = (code for code in np.unique(views).tolist() if stage.colors[code] != stage.colors[0])
    cells = [(Symbol("cell", stage.colors[code]), stage.labels[code]) for code in codes]
    return cells + [(outline_symbol(each), each.label) for each in outlines[:-1] if each.cells]


def _caption(step: StepAccount, stage: str) -> list[tuple[str, str]]:
    lines = [(fact.label, fact.text) for fact in step.facts if fact.stage == stage]
    return lines + [("Result", f"{state(step.alive)} ({step.outcome})")] * (stage == AFTER)
