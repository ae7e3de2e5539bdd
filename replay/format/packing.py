"""Cells as HDF5's N-bit filter stores them: most significant bit first, rows running on."""

from collections.abc import Sequence
from functools import cache
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...kernels import Cells, Grid
from ...kernels.engine.layout import Rows, live_cells, pack_rows, pad_rows, unpack_rows

Packed: TypeAlias = NDArray[np.uint8]
"""`[frame, byte]`, each frame padded with zeros to a whole byte. Digests hash these bytes."""


def packed_length(cells: int, bits: int) -> int:
    return -(-cells * bits // 8)


def pack(values: Cells, bits: int) -> Packed:
    """Pack `[frame, y, x]` values, which must fit in `bits`."""
    flat = values.reshape(len(values), -1)
    if bits == 1:
        return np.packbits(flat, axis=1)
    packed = flat[:, 0::2] * np.uint8(16)
    packed[:, : flat.shape[1] // 2] |= flat[:, 1::2]
    return packed


def unpack(packed: Packed, bits: int, shape: tuple[int, ...]) -> Cells:
    """`[frame, y, x]` values."""
    cells = shape[0] * shape[1]
    if bits == 1:
        flat = np.unpackbits(packed, axis=1, count=cells)
    else:
        pairs = packed.astype("<u2")
        pairs *= 0x1001  # Copies the second cell to the top of the word.
        pairs >>= 4
        flat = pairs.view(np.uint8)[:, :cells]
    return flat.reshape(-1, *shape)


def pack_planes(planes: Sequence[Rows], bits: int, grid: Grid) -> Packed:
    """Pack the values whose bit planes are given, least significant first."""
    if grid.width * bits % 8:
        return pack(unpack_rows(planes, grid.width), bits)
    rows = planes[0] if bits == 1 else _interleaved(planes, grid.width)
    return _cut_rows(rows, grid.width * bits // 8).reshape(len(rows), -1)


def as_rows(boards: Packed, grid: Grid) -> Rows:
    if grid.width % 8:
        return pack_rows(unpack(boards, 1, grid.shape))
    return pad_rows(boards.reshape(len(boards), grid.height, -1))


def populations(boards: Packed) -> NDArray[np.uint32]:
    return live_cells(boards.view(np.uint64) if boards.shape[1] % 8 == 0 else boards)


def join_frames(parts: Sequence[Packed], frame_bits: int, frames: int) -> NDArray[np.uint8]:
    """A chunk of `frames` frames: those in `parts`, then zeros."""
    if frame_bits % 8:
        parts = [np.packbits(np.unpackbits(np.concatenate(parts), axis=1, count=frame_bits))]
    rest = frames * frame_bits // 8 + 1 - sum(part.size for part in parts)
    return np.concatenate([*parts, np.zeros(rest, np.uint8)], axis=None)


def split_frames(chunk: NDArray[np.uint8], frame_bits: int, frames: int) -> Packed:
    if frame_bits % 8:
        bits = np.unpackbits(chunk, count=frames * frame_bits)
        return np.packbits(bits.reshape(frames, frame_bits), axis=1)
    return chunk[: frames * frame_bits // 8].reshape(frames, -1)


def _cut_rows(rows: Rows, length: int) -> NDArray[np.uint8]:
    """The first bytes of each row, copied as one item, since NumPy is slow over short rows."""
    return np.ascontiguousarray(rows[..., :length].view(f"V{length}")).view(np.uint8)


def _interleaved(planes: Sequence[Rows], width: int) -> NDArray[np.uint8]:
    """Rows with one nibble for each cell."""
    table, length = _nibbles_of_sixteen_cells(), -(-width // 16)
    first, *higher = (_cut_rows(plane, 2 * length).view("<u2") for plane in planes)
    nibbles = table.take(first, mode="clip")
    for bit, plane in enumerate(higher, 1):
        # High bits are rare, and finding a few costs less than looking all of them up.
        is_set = plane.ravel() != 0
        few = np.count_nonzero(is_set) < len(is_set) // 8
        where = np.flatnonzero(is_set) if few else slice(None)
        spread = table.take(plane.ravel()[where], mode="clip")
        spread <<= bit
        nibbles.ravel()[where] |= spread
    return nibbles.view(np.uint8)


@cache
def _nibbles_of_sixteen_cells() -> NDArray[np.uint64]:
    cells = np.unpackbits(np.arange(256, dtype=np.uint8)).reshape(256, 1, 8)
    of_eight = pack(cells, 4).view("<u4").ravel().astype("<u8")
    table: NDArray[np.uint64] = (of_eight | of_eight[:, np.newaxis] << 32).ravel()
    return table
