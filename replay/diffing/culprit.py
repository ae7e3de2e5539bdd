"""Where in a Step two runs part: the earliest stage, its first cell, and what lies behind it."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np

from ...kernels import Cell, Explanation, LifeReplayError, World
from ...kernels.grid import Mask
from ...kernels.packing import OCCUPANCY, Packed, cell_values, unpack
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

    def packed(self, name: str) -> Packed:
        return np.asarray(self.block.arrays[name][self.offset])

    def world(self) -> World | None:
        """None if the run is too damaged to give it."""
        with suppress(LifeReplayError):
            return self.run.checking("used").frame_of(self.block, self.offset).world
        return None


def divergence(a: Side, b: Side, names: list[str]) -> Divergence:
    """The account of a frame in which the arrays `names` differ."""
    array = earliest_stage(a.block.family, a.block.config.settings.rules, names)
    arrays = {name: _array_difference(a, b, name) for name in names}
    cell, worlds = arrays[array].cells[0], (a.world(), b.world())
    witness, wrong = _witness((a, b), worlds), _differing_cells(a, b, array)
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


def _differing_cells(a: Side, b: Side, name: str) -> Mask:
    bits = a.block.family.arrays[name]
    return unpack(a.packed(name) ^ b.packed(name), bits, a.block.grid.shape).astype(bool)


def _array_difference(a: Side, b: Side, name: str) -> ArrayDifference:
    differs, bits = _differing_cells(a, b, name), a.block.family.arrays[name]
    rows = np.flatnonzero(differs.any(axis=1))[:_CELLS_LISTED]
    row, x = np.argwhere(differs[rows])[:_CELLS_LISTED].T
    indexes = rows[row] * differs.shape[1] + x
    cells = zip(x.tolist(), rows[row].tolist(), strict=True)
    in_a, in_b = (cell_values(side.packed(name), bits, indexes).tolist() for side in (a, b))
    values = zip(in_a, in_b, strict=True)
    return ArrayDifference(int(np.count_nonzero(differs)), tuple(cells), tuple(values))
