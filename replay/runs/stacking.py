"""One array of many frames, stacked."""

from collections.abc import Iterable, Iterator

import numpy as np

from ...kernels import Cells
from ...kernels.packing import OCCUPANCY, unpack
from ..files.threads import ordered_map
from ..format.block import Block
from ..format.integrity import checked, structure_problems
from ..format.schema import STEP, has_array_digests
from ..format.store import Store
from .gaps import stepper_from

# From here on, simulating frames and compiling for it is quicker than hashing them.
_CELLS_WORTH_SIMULATING = 1 << 25


def stacked(blocks: Iterable[Block], name: str, first: int, shape: tuple[int, ...]) -> Cells:
    """The array `name` at each generation from `first` on. An edit replaces what it follows."""
    values = np.empty(shape, np.uint8)

    def cells_of(block: Block) -> tuple[Block, Cells]:
        return block, unpack(block.arrays[name], block.family.arrays[name], block.grid.shape)

    for block, cells in ordered_map(cells_of, blocks):
        is_last = np.append(np.diff(block.generations) > 0, True)
        values[block.generations[is_last] - first] = cells if is_last.all() else cells[is_last]
    return values


def is_worth_simulating(store: Store, frames: int) -> bool:
    """Whether that many frames are slow to hash: a small board's digest covers its evidence."""
    is_long = frames * store.grid.cells > _CELLS_WORTH_SIMULATING
    return is_long and store.header.stride == 1 and not has_array_digests(store.grid)


def blocks_with_checked_boards(store: Store, start: int, stop: int) -> Iterator[Block]:
    """Stored frames whose boards follow by the rules from a checked one, or else match digests.

    Their evidence may be unchecked.
    """
    stepper = None
    for block in store.blocks(start, stop):
        are_steps = (block.entries["event"] == STEP).all() and not structure_problems(store, block)
        if stepper and are_steps:
            expected = stepper.arrays(block.generations.tolist(), evidence=False)[OCCUPANCY]
            if np.array_equal(expected, block.arrays[OCCUPANCY]):
                yield block
                continue
        yield checked(store, block)
        stepper = stepper_from(block, len(block) - 1)
