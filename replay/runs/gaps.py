"""Simulates a replay's frames: those that a stride skipped, and those to be stored or checked."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from ...kernels import Stepper
from ...kernels.engine.tracing import copies_of_board
from ...kernels.evidence import LazyArrays
from ...kernels.packing import OCCUPANCY, Packed
from ..errors import DamagedReplay, Problem
from ..format.block import Block, block_of
from ..format.integrity import checked_on_use
from ..format.schema import STEP, Config, frames_per_chunk
from ..format.store import Store
from .stacking import earlier_boards

_CHECKPOINT_BYTES, _MOST_CHECKPOINTS, _LEAST_SPACING = 1 << 27, 256, 64
_MOST_STEPS_AT_ONCE = 1 << 12
_EAGER_BLOCKS = 16  # More than any reader asks for ahead of those that it uses.


def stepper_under(block: Block, board: Packed, generation: int) -> Stepper:
    """A run that goes on from any board, under the block's settings and matching."""
    return Stepper(block.family, block.config.settings, block.config.matching, board, generation)


def stepper_from(block: Block, offset: int) -> Stepper:
    """A run that goes on from one frame."""
    return stepper_under(block, block.arrays[OCCUPANCY][offset], int(block.generations[offset]))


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
        self.grid, self._end, self._eager_blocks = store.grid, end, 0
        stepper, arrival = stepper_from(start, 0), int(end.generations[0])
        room = min(_CHECKPOINT_BYTES * 8 // store.grid.cells, _MOST_CHECKPOINTS)
        spacing = max((arrival - stepper.generation) // room, _LEAST_SPACING)
        self._kept = range(stepper.generation, arrival, spacing)
        self._boards = [stepper.advance(generation).board for generation in self._kept]
        if not np.array_equal(stepper.advance(arrival).board, end.arrays[OCCUPANCY][0]):
            raise missed_arrival(store, frame)
        self._latest = self._boards[0], self._kept.start
        """The last board that was given and its generation, for a reader who seeks forward."""

    def stepper_at(self, generation: int) -> Stepper:
        """A run that has reached a generation of the gap, or that of the frame before it."""
        nearest = (generation - self._kept.start) // self._kept.step
        board, reached = self._latest
        if not self._kept[nearest] <= reached <= generation:
            board, reached = self._boards[nearest], self._kept[nearest]
        return stepper_under(self._end, board, reached).advance(generation)

    def blocks(self, wanted: range) -> Iterator[Block]:
        """Boards alone are several times as quick, so evidence is made only while it is used."""
        end, stepper = self._end, self.stepper_at(wanted.start - 1)
        board, size = stepper.board, frames_per_chunk(end.grid)
        for part in (wanted[start : start + size] for start in range(0, len(wanted), size)):
            arrays = self._arrays(stepper, board, part)
            board = arrays[OCCUPANCY][-1]
            self._latest = board, part[-1]
            yield block_of(end.family, end.config, part, STEP, arrays)

    def _arrays(self, stepper: Stepper, before: Packed, generations: range) -> Mapping[str, Packed]:
        """Take the Steps now. Evidence that they leave out is made on first use."""
        origin, end, is_eager = stepper.generation, self._end, self._eager_blocks > 0
        self._eager_blocks -= is_eager
        made = stepper.arrays(generations, evidence=is_eager)
        again = cache(lambda: stepper_under(end, before, origin).arrays(generations))

        def array(name: str) -> Packed:
            if name == OCCUPANCY:
                return made[name]
            if name in copies_of_board(end.family, end.config.settings.rules):
                return earlier_boards(made[OCCUPANCY], before)
            self._eager_blocks = _EAGER_BLOCKS
            return (made if is_eager else again())[name]

        return LazyArrays(end.family.arrays, array)


class Skipped(NamedTuple):
    """Some generations of a gap."""

    gap: Gap
    generations: range

    def blocks(self) -> Iterator[Block]:
        return self.gap.blocks(self.generations) if self.generations else iter(())

    def stretches(self) -> Iterator[tuple[Stepper, int]]:
        """All of them in short stretches: a stepper at the start of each, and its Steps to take."""
        stepper, last = self.gap.stepper_at(self.generations.start - 1), self.generations[-1]
        most = min(stepper.brief_steps, _MOST_STEPS_AT_ONCE)
        for start in range(stepper.generation, last, most):
            yield stepper.advance(start), min(most, last - start)
