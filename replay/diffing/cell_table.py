"""The CSV of differing cells. It can run to millions of rows, so NumPy spells them."""

from collections.abc import Iterator
from functools import cache

import numpy as np
from numpy.typing import NDArray

from ...kernels.grid import MAX_SIDE
from ..format.block import Block

HEADER = b"generation,array,x,y,a,b\n"
_CELLS_AT_ONCE = 1 << 18


def differing_rows(a: Block, b: Block, offset: int, name: str) -> Iterator[bytes]:
    in_a, in_b = a.cells(name, offset).ravel(), b.cells(name, offset).ravel()
    lead = np.bytes_(f"{a.generations[offset]},{name},")
    row = np.dtype([("lead", lead.dtype), ("x", "S5"), ("y", "S5"), ("values", "S6")])
    for start in range(0, len(in_a), _CELLS_AT_ONCE):
        span = slice(start, start + _CELLS_AT_ONCE)
        cells = np.flatnonzero(in_a[span] != in_b[span]) + start
        y, x = np.divmod(cells, a.grid.width)
        rows = np.empty(len(cells), row)
        rows["lead"], rows["x"], rows["y"] = lead, _coordinates().take(x), _coordinates().take(y)
        rows["values"] = _value_pairs().take(in_a.take(cells) * 16 + in_b.take(cells))
        yield rows.tobytes().translate(None, b"\0")


@cache
def _coordinates() -> NDArray[np.bytes_]:
    return np.array([f"{number}," for number in range(MAX_SIDE)], "S5")


@cache
def _value_pairs() -> NDArray[np.bytes_]:
    return np.array([f"{a},{b}\n" for a in range(16) for b in range(16)], "S6")
