"""Joins packed frames into the chunks of HDF5's N-bit filter, which has no padding between them."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ...kernels.packing import Packed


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
