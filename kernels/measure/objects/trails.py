"""Recognizes a clump by what its cells do in the watched Steps, wherever on the board it is."""

from itertools import compress, pairwise

import numpy as np

from .catalog import WATCHED_STEPS
from .clumps import Clumps, Group
from .shapes import ROW, Integers

_LONGEST = 256
"""The trail of a clump with this many cells identifies nothing."""
_STEPS = np.arange(WATCHED_STEPS + 1, dtype=np.uint8)[:, np.newaxis]


def trails_of(clumps: Clumps) -> list[bytes]:
    marks, bounds = clumps.marks.tobytes(), pairwise([0, *(2 * clumps.stops).tolist()])
    return [marks[start:stop] if stop - start < 2 * _LONGEST else b"" for start, stop in bounds]


def may_repeat(clumps: Clumps, group: Group) -> Group:
    """Those of the clumps that a watched Step gives their present population and spread."""
    if not (group := list(compress(group, clumps.sizes[group] < _LONGEST))):
        return []
    sizes, grid = clumps.sizes[group], clumps.grid
    starts = sizes.cumsum() - sizes
    cells = (clumps.stops[group] - sizes - starts).repeat(sizes) + np.arange(sizes.sum())
    states, offsets = clumps.marks[cells, 0] >> _STEPS & 1, _offsets(clumps, cells, starts, sizes)
    count, total, squares = (
        np.add.reduceat(states * offsets**power, starts, axis=1) for power in range(3)
    )
    spread = count * squares - total * total
    # Offsets hold only to half way round a torus.
    half_way = min(grid.shape) // 2 if clumps.wraps else _LONGEST
    again = (count == count[0]) & ((spread == spread[0]) | (sizes >= half_way))
    return list(compress(group, again[1:].any(axis=0)))


def _offsets(clumps: Clumps, cells: Integers, starts: Integers, sizes: Integers) -> Integers:
    """Of each cell from the first of its clump."""
    height, width = clumps.grid.shape
    y, x = np.divmod(clumps.places[cells].astype(np.int64), width)
    dx, dy = x - x[starts].repeat(sizes), y - y[starts].repeat(sizes)
    if clumps.wraps:
        dx = (dx + width // 2) % width - width // 2
        dy = (dy + height // 2) % height - height // 2
    offsets: Integers = dy * ROW + dx
    return offsets
