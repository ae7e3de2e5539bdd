"""Turns frames into the hashed and deflated chunks that a writer appends."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...kernels import AnyFamily, Grid
from ...kernels.packing import OCCUPANCY
from ...kernels.registry import is_built_in
from .block import Block
from .hdf5_writing import Deflated, deflate
from .nbit import join_frames
from .schema import (
    ARRAY_DIGESTS,
    CARRYING_VERSION,
    COLUMNS,
    PLAIN_VERSION,
    Digests,
    Origin,
    frames_per_chunk,
    has_array_digests,
)
from .store import Store

_CELL_STEPS_PER_CHUNK = 1 << 30
# About what a board deflates to when a tenth of it is alive at random.
_NOISE_BITS_PER_CELL = 0.45
_SAMPLING = 251  # A prime, so that it does not keep to one column.


class FilePlan(NamedTuple):
    """What is fixed for a whole file."""

    family: AnyFamily
    grid: Grid
    arrays: tuple[str, ...]
    stride: int
    origin: Origin
    open_plane: bool = False
    """Whether the board stands in for the endless plane, so that a run must stay off its edge."""
    may_carry: bool = True
    """False for a replay of format 1.0, which stays in it so that its frames keep their digests."""

    @property
    def carried(self) -> AnyFamily | None:
        """The family, if its rule is to be stored."""
        return self.family if not is_built_in(self.family) and self.may_carry else None

    @property
    def version(self) -> tuple[int, int]:
        return CARRYING_VERSION if self.carried else PLAIN_VERSION

    @property
    def chunk_frames(self) -> int:
        """The frames in a chunk: fewer under a long stride, so that commits stay seconds apart."""
        affordable = _CELL_STEPS_PER_CHUNK // (max(self.grid.cells, 1 << 12) * self.stride)
        return min(frames_per_chunk(self.grid), max(affordable, 1))

    @classmethod
    def of(cls, store: Store) -> "FilePlan":
        """The plan of a file that goes on from `store`."""
        stride, origin = store.header.stride, store.header.origin
        plan = cls(store.family, store.grid, store.array_names, stride, origin)
        return plan._replace(open_plane=store.open_plane, may_carry=bool(store.configs.carrier))


class Chunk(NamedTuple):
    columns: dict[str, NDArray[Any]]
    """Its rows of each dataset in `/frames`, but for the digests that commit them."""
    digests: Digests
    arrays: dict[str, Deflated]


def encode(plan: FilePlan, pieces: Sequence[Callable[[], Block]]) -> Chunk:
    """Make, hash and deflate the frames of one chunk."""
    blocks = [make() for make in pieces]
    digests = np.concatenate([block.digests for block in blocks])
    return Chunk(_columns(plan, blocks), digests, deflated_arrays(plan, blocks))


def unread_chunk(block: Block, store: Store) -> Chunk:
    """A whole stored chunk with the digests that it has, so that any damage stays detectable."""
    columns = {name: block.entries[name] for name in COLUMNS}
    if has_array_digests(block.grid):
        columns[ARRAY_DIGESTS] = np.stack(list(store.array_digests(block.indices).values()), axis=1)
    return Chunk(columns, store.digests(block.indices), dict(block.deflated))


def _columns(plan: FilePlan, blocks: list[Block]) -> dict[str, NDArray[Any]]:
    entries = np.concatenate([block.entries for block in blocks])
    columns = {name: entries[name] for name in COLUMNS}
    if has_array_digests(plan.grid):
        by_name = [[b.array_digests[name] for name in sorted(plan.arrays)] for b in blocks]
        columns[ARRAY_DIGESTS] = np.concatenate([np.stack(each, axis=1) for each in by_name])
    return columns


def deflated_arrays(plan: FilePlan, blocks: list[Block]) -> dict[str, Deflated]:
    """Each array's deflated chunk. How well the boards deflate tells if the evidence is noise."""
    frames, bits = plan.chunk_frames, plan.family.arrays
    ready = blocks[0].deflated if len(blocks[0]) == frames else {}

    def array(name: str, is_noise: bool) -> Deflated:
        if name in ready:
            return ready[name]
        parts = [block.arrays[name] for block in blocks]
        data = join_frames(parts, plan.grid.cells * bits[name], frames)
        sample = data[::_SAMPLING]
        # Taken for noise, an array of mostly zeros would inflate at half the speed.
        return deflate(data, is_noise and 3 * int(np.count_nonzero(sample)) > len(sample))

    boards = array(OCCUPANCY, is_noise=False)
    is_noise = 8 * len(boards) > _NOISE_BITS_PER_CELL * frames * plan.grid.cells
    return {name: boards if name == OCCUPANCY else array(name, is_noise) for name in plan.arrays}
