"""Cells as replays store them: 1 or 4 bits each, most significant first, rows running on."""

import math
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .grid import Cells

OCCUPANCY = "occupancy"
"""The name of the board among a Step's arrays."""

Packed: TypeAlias = NDArray[np.uint8]
"""`[byte]` or `[frame, byte]`, each frame padded with zeros to a whole byte."""


def packed_length(cells: int, bits: int) -> int:
    return -(-cells * bits // 8)


def pack(values: Cells, bits: int = 1) -> Packed:
    """Pack `[y, x]` or `[frame, y, x]` values, which must fit in `bits`."""
    flat = values.reshape(*values.shape[:-2], math.prod(values.shape[-2:]))
    if bits == 1:
        return np.packbits(flat, axis=-1)
    packed = flat[..., 0::2] * np.uint8(16)
    packed[..., : flat.shape[-1] // 2] |= flat[..., 1::2]
    return packed


def unpack(packed: Packed, bits: int, shape: tuple[int, ...]) -> Cells:
    """The values of each frame, in `shape`."""
    cells = shape[0] * shape[1]
    if bits == 1:
        flat = np.unpackbits(packed, axis=-1, count=cells)
    else:
        pairs = np.multiply(packed, 0x1001, dtype="<u2")  # Copies the second cell to the top.
        pairs >>= 4
        flat = pairs.view(np.uint8)[..., :cells]
    return flat.reshape(*packed.shape[:-1], *shape)


def cell_values(packed: Packed, bits: int, cells: Any) -> Any:
    """One frame's values at `cells`, an index `y * width + x` or an array of them."""
    byte, bit = divmod(cells * bits, 8)
    return packed[byte] >> np.uint8(8 - bits - bit) & (1 << bits) - 1


def populations(boards: Packed) -> NDArray[np.uint32]:
    """The live cells of each frame."""
    counts: NDArray[np.uint32] = np.bitwise_count(_in_words(boards)).sum(axis=-1, dtype=np.uint32)
    return counts


def differing_frames(a: Packed, b: Packed) -> NDArray[np.bool_]:
    return np.asarray((_in_words(a) != _in_words(b)).any(axis=-1))


def _in_words(packed: Packed) -> NDArray[Any]:
    """The same bits in the widest numbers that fill a frame, which NumPy goes through sooner."""
    return packed.view(f"u{math.gcd(packed.shape[-1], 8)}")
