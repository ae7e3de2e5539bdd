"""Boards that hold every square window of cells, with hardly a cell to spare.

The bits of a maximal shift-register sequence, written down the diagonal of a torus whose sides
share no factor, show every non-empty window exactly once (MacWilliams and Sloane).
"""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from ....kernels import Cells

MAX_RADIUS = 2
_TAPS = {1: 5, 2: 22}
"""By radius: with n cells in a window, bit i is bit i - n xor bit i - tap."""


def _sequence(order: int, tap: int) -> Cells:
    bits = np.ones(2**order - 1, np.uint8)
    done = order
    while done < len(bits):
        # The recurrence also holds with both distances doubled, which gives longer runs at once.
        scale = 1 << (done // order).bit_length() - 1
        count = min(tap * scale, len(bits) - done)
        far, near = bits[done - order * scale :], bits[done - tap * scale :]
        bits[done : done + count] = far[:count] ^ near[:count]
        done += count
    return bits


@lru_cache(maxsize=1)
def _band(radius: int) -> Cells:
    """The torus, cut open, with the margins that the windows across the cuts need."""
    side = 2 * radius + 1
    height = 2**side - 1
    bits = _sequence(side * side, _TAPS[radius]).reshape(height, -1)
    torus = np.empty_like(bits)
    for lap, row in enumerate(bits):
        for x in range(height):
            torus[(lap * len(row) + x) % height, x::height] = row[x::height]
    return np.pad(torus, ((0, side - 1), (0, side - 1)), "wrap")


class Windows:
    """Boards of one shape that between them hold every window, clear of their edges' wrapping."""

    def __init__(self, radius: int, shape: tuple[int, int]) -> None:
        self._band, self._shape = _band(radius), shape
        self._rows = min(shape[0], len(self._band))
        margin, (height, width) = 2 * radius, self._band.shape
        self._tops = range(0, height - margin, self._rows - margin)
        self._lefts = range(0, width - margin, shape[1] - margin)
        self._firsts = range(0, len(self._tops) * len(self._lefts), shape[0] // self._rows)

    def __len__(self) -> int:
        return len(self._firsts) + 1

    def __iter__(self) -> Iterator[Cells]:
        yield np.zeros(self._shape, np.uint8)
        for first in self._firsts:
            board = np.zeros(self._shape, np.uint8)
            for index in range(first, min(first + self._firsts.step, self._firsts.stop)):
                column, row = divmod(index, len(self._tops))
                piece = self._band[self._tops[row] :, self._lefts[column] :]
                piece = piece[: self._rows, : self._shape[1]]
                board[(index - first) * self._rows :][: len(piece), : piece.shape[1]] = piece
            yield board
