"""Simulates a replay's frames: those that a stride skipped, and those to be stored or checked."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...kernels import Stepper
from ...kernels.packing import OCCUPANCY
from ..errors import DamagedReplay, Problem
from ..format.block import Block, block_of
from ..format.integrity import checked_on_use
from ..format.schema import STEP, Config, frames_per_chunk
from ..format.store import Store

_CHECKPOINT_BYTES, _MOST_CHECKPOINTS, _LEAST_SPACING = 1 << 27, 256, 64


def stepper_from(block: Block, offset: int) -> Stepper:
    """A run that goes on from one frame."""
    config, board = block.config, block.arrays[OCCUPANCY][offset]
    generation = int(block.generations[offset])
    return Stepper(block.family, config.settings, config.matching, board, generation)


def simulated(stepper: Stepper, config: Config, generations: Sequence[int]) -> Block:
    """Take `stepper` through `generations`, and give their frames."""
    return block_of(stepper.family, config, generations, STEP, stepper.arrays(generations))


def missed_arrival(store: Store, frame: int) -> DamagedReplay:
    origin, arrival = store.generation(frame - 1), store.generation(frame)
    message = f"the Steps from generation {origin} to {arrival} do not arrive at this occupancy"
    return store.damaged(Problem(message, arrival, frame, OCCUPANCY))


class Gap:
    """The generations before a stored `frame` that are not stored, once they are seen to arrive."""

    def __init__(self, store: Store, frame: int) -> None:
        start, end = checked_on_use(store, store.block(frame - 1)), store.block(frame)
        self._family, self._config = store.family, end.config
        stepper, arrival = stepper_from(start, 0), int(end.generations[0])
        room = min(_CHECKPOINT_BYTES * 8 // store.grid.cells, _MOST_CHECKPOINTS)
        spacing = max((arrival - stepper.generation) // room, _LEAST_SPACING)
        self._kept = range(stepper.generation, arrival, spacing)
        self._boards = [stepper.advance(generation).board for generation in self._kept]
        if not np.array_equal(stepper.advance(arrival).board, end.arrays[OCCUPANCY][0]):
            raise missed_arrival(store, frame)

    def blocks(self, wanted: range) -> Iterator[Block]:
        config, nearest = self._config, (wanted.start - 1 - self._kept.start) // self._kept.step
        board, generation = self._boards[nearest], self._kept[nearest]
        stepper = Stepper(self._family, config.settings, config.matching, board, generation)
        size = frames_per_chunk(config.settings.grid)
        for start in range(0, len(wanted), size):
            yield simulated(stepper, config, wanted[start : start + size])
