"""Where in a Step two runs part: the earliest stage, its first cell, and what lies behind it."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np

from ...kernels import Cell, Cells, Explanation, LifeReplayError, World
from ...kernels.packing import OCCUPANCY
from ..format.block import Block
from ..runs.causes import events_behind
from ..runs.reader import Replay
from .difference import ArrayDifference, Divergence
from .stages import earliest_stage
from .traits import Sample, shared_traits

_CELLS_LISTED = 100


class Side(NamedTuple):
    """One run's frame."""

    run: Replay
    block: Block
    offset: int

    @property
    def frame_index(self) -> int | None:
        return None if self.block.start is None else self.block.start + self.offset

    def cells(self, name: str) -> Cells:
        return self.block.cells(name, self.offset)

    def world(self) -> World | None:
        """None if the run is too damaged to give it."""
        with suppress(LifeReplayError):
            world = self.run.checking("used").frame_of(self.block, self.offset).world
            dict(world.evidence or {})  # An array is checked when it is first read.
            return world
        return None


def divergence(a: Side, b: Side, names: list[str]) -> Divergence:
    """The account of a frame in which the arrays `names` differ."""
    array = earliest_stage(a.block.family, a.block.config.settings.rules, names)
    arrays = {name: _array_difference(a.cells(name), b.cells(name)) for name in names}
    cell, worlds = arrays[array].cells[0], (a.world(), b.world())
    witness, wrong = _witness((a, b), worlds), np.not_equal(a.cells(array), b.cells(array))
    return Divergence(
        generation=int(a.block.generations[a.offset]),
        arrays=arrays,
        cell=cell,
        frames=(a.frame_index, b.frame_index),
        explanations=(_explanation(worlds[0], cell), _explanation(worlds[1], cell)),
        array=array,
        shared=tuple(shared_traits([Sample(witness, wrong)]) if witness else ()),
        events=events_behind(witness, cell) if witness and array == OCCUPANCY else (),
    )


def _witness(sides: tuple[Side, Side], worlds: tuple[World | None, World | None]) -> World | None:
    """The world whose evidence tells the most: one that we recorded, of the richer family."""
    ranked = [
        ((side.run.store.header.origin != "imported", len(world.evidence)), world)
        for side, world in zip(sides, worlds, strict=True)
        if world and world.evidence and not (world.matching and world.matching.flaw)
    ]
    return max(ranked, key=lambda entry: entry[0])[1] if ranked else None


def _explanation(world: World | None, cell: Cell) -> Explanation | None:
    with suppress(LifeReplayError):
        return world.explain(cell) if world else None
    return None


def _array_difference(in_a: Cells, in_b: Cells) -> ArrayDifference:
    differing = np.flatnonzero(in_a != in_b)
    y, x = np.divmod(differing[:_CELLS_LISTED], in_a.shape[1])
    cells = zip(x.tolist(), y.tolist(), strict=True)
    values = zip(in_a[y, x].tolist(), in_b[y, x].tolist(), strict=True)
    return ArrayDifference(len(differing), tuple(cells), tuple(values))
