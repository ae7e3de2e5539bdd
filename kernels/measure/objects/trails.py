"""Recognizes a clump by what its cells do in the watched Steps, wherever on the board it is."""

from itertools import compress, pairwise

import numpy as np

from .catalog import WATCHED_STEPS
from .clumps import Clumps, Group, spans
from .shapes import ROW

_LONGEST = 256
"""A trail is cut off at this many cells, and then identifies nothing."""
_STEP_BITS = (1 << np.arange(WATCHED_STEPS + 1, dtype=np.uint8))[:, np.newaxis]


class Trails:
    def __init__(self, clumps: Clumps) -> None:
        self._sizes = np.minimum(clumps.sizes, _LONGEST)
        self._stops = self._sizes.cumsum()
        whole = self._stops[-1] == len(clumps.places)
        cells = (
            slice(None) if whole else spans(clumps.stops - clumps.sizes + self._sizes, self._sizes)
        )
        self._states = clumps.states[:, cells]

        width, height = clumps.grid.width, clumps.grid.height
        y, x = np.divmod(clumps.places[cells], width)
        firsts = self._stops - self._sizes
        dx, dy = x - x[firsts].repeat(self._sizes), y - y[firsts].repeat(self._sizes)
        self._half_way = min(width, height) // 2 if clumps.wraps else _LONGEST
        if clumps.wraps:
            dx = (dx + width // 2) % width - width // 2
            dy = (dy + height // 2) % height - height // 2
        self._offsets = dy * ROW + dx

        history = np.bitwise_or.reduce(self._states * _STEP_BITS)
        data = (self._offsets << len(_STEP_BITS) | history).tobytes()
        self.keys = [data[start:stop] for start, stop in pairwise([0, *(8 * self._stops).tolist()])]

    def may_repeat(self, group: Group) -> Group:
        """Those of the clumps that a watched Step gives their present population and spread."""
        sizes = self._sizes[group]
        cells, starts = spans(self._stops[group], sizes), sizes.cumsum() - sizes
        states, offsets = self._states[:, cells], self._offsets[cells]
        count, total, squares = (
            np.add.reduceat(states * offsets**power, starts, axis=1) for power in range(3)
        )
        spread = count * squares - total * total
        # Offsets hold only to half way round a torus.
        again = (count == count[0]) & ((spread == spread[0]) | (sizes >= self._half_way))
        return list(compress(group, again[1:].any(axis=0) & (sizes < _LONGEST)))
