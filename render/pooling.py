"""What survives where several cells share a pixel. Pictures and the viewer share it."""

from collections.abc import Sequence

import numpy as np

from ..kernels import Cells


def pooled(codes: Cells, side: int, precedence: Sequence[int]) -> Cells:
    """One code for each block of `side` by `side`: the one that comes last in `precedence`."""
    if side == 1:
        return codes
    ranks = translated(codes, [precedence.index(code) for code in range(len(precedence))])
    return translated(_row_maxima(_row_maxima(ranks, side).T, side).T, precedence)


def translated(codes: Cells, table: Sequence[int]) -> Cells:
    """`table[codes]`, without NumPy's detour through 64-bit indices."""
    values = codes.tobytes().translate(bytes(table).ljust(256, b"\0"))
    return np.frombuffer(values, np.uint8).reshape(codes.shape)


def _row_maxima(values: Cells, count: int) -> Cells:
    """The greatest value in each `count` rows."""
    maxima = values[::count].copy()
    for offset in range(1, count):
        rows = values[offset::count]
        np.maximum(maxima[: len(rows)], rows, out=maxima[: len(rows)])
    return maxima
