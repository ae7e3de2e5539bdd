"""Sets of cells on an endless plane.

A cell is the one number `y * ROW + x`, so that moving a shape is an addition.
"""

from collections.abc import Iterable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...grid import Cells

Integers: TypeAlias = NDArray[np.int64]
Shape: TypeAlias = frozenset[int]

ROW = 1 << 16


def shape_of(x: Integers, y: Integers) -> Shape:
    return frozenset((y * ROW + x).tolist())


def point(cell: int) -> tuple[int, int]:
    """The `x` and `y` of one cell."""
    y, x = divmod(cell + ROW // 2, ROW)
    return x - ROW // 2, y


def coordinates(cells: Iterable[int]) -> tuple[Integers, Integers]:
    """The `x` and `y` of each cell."""
    y, x = np.divmod(np.fromiter(cells, np.int64) + ROW // 2, ROW)
    return x - ROW // 2, y


def moved(shape: Shape, offset: int) -> Shape:
    return frozenset([cell + offset for cell in shape]) if offset else shape


def joined(shapes: Iterable[Shape]) -> Shape:
    return frozenset().union(*shapes)


def widened(shape: Shape, radius: int = 1) -> Shape:
    """The cells within `radius` of one of `shape`."""
    offsets = range(-radius, radius + 1)
    rows = {cell + dx for cell in shape for dx in offsets}
    return frozenset([cell + dy * ROW for cell in rows for dy in offsets])


def pieces(shape: Shape) -> list[Shape]:
    """The parts of `shape` that do not touch each other, even at a corner."""
    found = []
    while shape:
        piece = rim = frozenset([min(shape)])
        while rim := (widened(rim) & shape) - piece:
            piece |= rim
        found.append(piece)
        shape -= piece
    return found


def drawn(shape: Shape, margin: int) -> tuple[Cells, int]:
    """A board with `margin` or more dead cells round `shape`, and the cell at its top left.

    Its sides are multiples of 64, so that few sizes of board serve every shape.
    """
    x, y = coordinates(shape)
    left, top = int(x.min()) - margin, int(y.min()) - margin
    x, y = x - left, y - top
    board = np.zeros([(int(v.max()) + margin) // 64 * 64 + 64 for v in (y, x)], np.uint8)
    board[y, x] = 1
    return board, top * ROW + left
