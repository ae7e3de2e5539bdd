"""Arrays that are made from many consecutive blocks."""

from collections.abc import Iterable, Iterator

import numpy as np

from ...kernels import Cells
from ...kernels.packing import OCCUPANCY, Packed, unpack
from ..files.threads import ordered_map
from ..format.block import Block


def stacked(blocks: Iterable[Block], name: str, first: int, shape: tuple[int, ...]) -> Cells:
    """The array `name` at each generation from `first` on. An edit replaces what it follows."""
    values = np.empty(shape, np.uint8)

    def cells_of(block: Block) -> tuple[Block, Cells]:
        return block, unpack(block.arrays[name], block.family.arrays[name], block.grid.shape)

    for block, cells in ordered_map(cells_of, blocks):
        is_last = np.append(np.diff(block.generations) > 0, True)
        values[block.generations[is_last] - first] = cells if is_last.all() else cells[is_last]
    return values


def with_flips(blocks: Iterable[Block]) -> Iterator[tuple[Block, Packed]]:
    """Each block, with the cells that each frame changed. The very first frame changes none."""
    before = None
    for block in blocks:
        boards = block.arrays[OCCUPANCY]
        earlier = np.concatenate([boards[:1] if before is None else before, boards[:-1]])
        yield block, boards ^ earlier
        before = boards[-1:]
