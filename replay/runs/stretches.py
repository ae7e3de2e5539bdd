"""Every array of several consecutive Steps. Those of a run that has settled are made only once."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...kernels import Stepper
from ...kernels.engine.layout import Rows
from ..format.block import packed_arrays
from ..format.packing import Packed
from ..format.schema import OCCUPANCY

# Stretches of any length then repeat in time for ash, whose periods are nearly all 1, 2 or 3.
_REMEMBERED = 6


class Stretch(NamedTuple):
    arrays: Mapping[str, Packed]
    previous: Rows
    """The board before the last Step."""
    board: Rows
    """The board after it."""


class Stretches:
    def __init__(self) -> None:
        self._remembered = lru_cache(maxsize=_REMEMBERED)(_packed_stretch)

    def after(self, stepper: Stepper, board: Rows, generation: int, steps: int) -> Stretch:
        if steps == 1:  # Perhaps too large to keep, and better packed by other threads.
            return _stretch(stepper, board, generation, steps)
        return self._remembered(stepper, board.tobytes(), generation % stepper.cycle, steps)


def _stretch(stepper: Stepper, board: Rows, generation: int, steps: int) -> Stretch:
    planes = stepper.evidence(board, generation, steps)
    (boards,), arrays = planes[OCCUPANCY], packed_arrays(stepper.family, stepper.grid, planes)
    return Stretch(arrays, boards[-2:-1] if steps > 1 else board, boards[-1:])


def _packed_stretch(stepper: Stepper, board: bytes, generation: int, steps: int) -> Stretch:
    """Small boards' Steps seldom free the interpreter, so another thread would pack in fits."""
    rows = np.frombuffer(board, np.uint8).reshape(1, stepper.grid.height, -1)
    stretch = _stretch(stepper, rows, generation, steps)
    return stretch._replace(arrays=dict(stretch.arrays))
