"""The boards that a Step passes through, colored for a picture."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ...kernels import Cells, Outcome, World
from ...kernels.explanation import AFTER
from ..drawing.palette import ALIVE, Palette

LOST, GAINED = 1, 2
PRECEDENCE = 0, LOST, 3, GAINED
# A cell that lost its life is dark, so that the bright ones are the board's live cells.
_CHANGES = Outcome("lost", "#5b2a72", alive=False), Outcome("gained", "#2f95ff", alive=True)


class Stage(NamedTuple):
    name: str
    codes: Cells
    colors: Sequence[str]
    labels: Sequence[str]
    """What each code stands for."""
    counts: Cells | None
    """Each cell's neighbors on this board, if the family counts them and they were asked for."""


def earlier_stages(
    world: World, palette: Palette, counted: bool, before: Cells | None = None
) -> Iterator[Stage]:
    """The boards of `world`'s last Step but its result, each colored by how it left the one before.

    `before` is the board that the Step read, for a family that declares no stages.
    """
    family, evidence, empty = world.family, world.evidence, palette.colors[0]
    changes = [each.color for each in _CHANGES] if palette.color else [empty, ALIVE.color]
    colors = empty, *changes, ALIVE.color
    labels = "dead", *(each.label for each in _CHANGES), ALIVE.label
    if evidence is None:
        blank = np.zeros_like(world.board)
        yield from (Stage(name, blank, colors, labels, None) for name, _ in family.stages)
        return
    boards = [evidence[array] for _, array in family.stages] if before is None else [before]
    for name, earlier, board in zip(family.stage_names, boards[:1] + boards, boards, strict=False):
        yield Stage(name, earlier + 2 * board, colors, labels, _counts(world, name, counted))


def last_stage(world: World, palette: Palette, counted: bool) -> Stage:
    labels = [swatch.label for swatch in palette.swatches]
    return Stage(
        AFTER, palette.codes(world), palette.colors, labels, _counts(world, AFTER, counted)
    )


def _counts(world: World, stage: str, wanted: bool) -> Cells | None:
    array = world.family.stage_counts.get(stage)
    return world.evidence[array] if wanted and array and world.evidence else None
