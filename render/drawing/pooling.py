"""What survives where several cells share a pixel. Pictures and the viewer share it."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...kernels import Cells

_CELLS_AT_ONCE = 1 << 20


def pooled(codes: Cells, side: int, precedence: Sequence[int]) -> Cells:
    """One code for each block of `side` by `side`: the one that comes last in `precedence`.

    Each code becomes a bit, so that a block's codes gather by OR and are looked up only once.
    """
    if side == 1:
        return codes
    winners = _winners(tuple(precedence))
    one = np.ones((), np.min_scalar_type(len(winners) - 1))
    rows = side * max(_CELLS_AT_ONCE // (side * codes.shape[1]), 1)
    strips = (one << codes[top : top + rows] for top in range(0, len(codes), rows))
    return np.concatenate([winners.take(_block_unions(strip, side)) for strip in strips])


@lru_cache(maxsize=8)
def _winners(precedence: tuple[int, ...]) -> Cells:
    """For each set of codes, as bits, the one that is kept."""
    sets = np.arange(1 << len(precedence))
    winners = np.zeros(len(sets), np.uint8)
    for code in precedence:
        winners[sets >> code & 1 == 1] = code
    return winners


def _block_unions(bits: NDArray[Any], side: int) -> NDArray[Any]:
    rows = bits[::side].copy()
    for offset in range(1, min(side, len(bits))):
        more = bits[offset::side]
        rows[: len(more)] |= more
    # Every column is joined with the next ones, since strided loops are far slower.
    blocks = rows.copy()
    for offset in range(1, min(side, rows.shape[1])):
        blocks[:, :-offset] |= rows[:, offset:]
    return blocks[:, ::side]
