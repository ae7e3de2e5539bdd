"""Counts how many cells of an array hold each value."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .grid import Cells, Mask
from .packing import populations

_CELLS_AT_ONCE = 1 << 19  # Each value's pass then finds them in cache.


def value_counts(values: Cells) -> list[int]:
    """How many cells of a `[y, x]` array hold each value from 0 to 15."""
    counts: list[int] = frame_value_counts(values)[0].tolist()
    return counts


def frame_value_counts(values: Cells) -> NDArray[np.int64]:
    """`[frame, value]` for one frame or many. `np.bincount` takes five times as long."""
    cells = values.reshape(-1, math.prod(values.shape[-2:]))
    counts = np.zeros((len(cells), 16), np.int64)
    for start in range(0, cells.shape[1], _CELLS_AT_ONCE):
        part = cells[:, start : start + _CELLS_AT_ONCE]
        counts[:, 1] += _in_each_row(part)  # All but zeros, which needs no comparison.
        for value in range(2, int(part.max()) + 1):
            counts[:, value] += _in_each_row(part == value)
    counts[:, 1] -= counts[:, 2:].sum(axis=1)
    counts[:, 0] = cells.shape[1] - counts.sum(axis=1)
    return counts


def _in_each_row(found: Cells | Mask) -> Any:
    """How many are not zero. NumPy counts along an axis far more slowly than either of these."""
    return np.count_nonzero(found) if len(found) == 1 else populations(np.packbits(found, axis=1))
