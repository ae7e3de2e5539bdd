"""Parts a run into the Steps that its rules give, and the frames that they do not."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...kernels import Stepper
from ...kernels.packing import differing_frames
from ...replay import Replay
from ...replay.format.block import Block
from ...replay.format.schema import STEP, frames_per_chunk
from ...replay.runs.gaps import simulated, stepper_from


class Break(NamedTuple):
    """A frame that the rules do not give: the first, an edit or a wrong Step."""

    block: Block
    offset: int

    @property
    def generation(self) -> int:
        return int(self.block.generations[self.offset])


def stretches(run: Replay, first: int, last: int) -> Iterator[Block | Break]:
    """In order: blocks of Steps that follow from the frame before, and each other frame."""
    stepper, most = None, 1
    for block in run.blocks(first, last):
        if stepper and block.start is None:  # The rules have just made it.
            yield block
            stepper = stepper_from(block, len(block) - 1)
            continue
        done = 0
        while done < len(block):
            rest = block.part(done, done + most)
            right = _right_steps(rest, stepper) if stepper else None
            if right:
                yield right
                done += len(right)
            if right and len(right) == len(rest):
                # A run that is wrong at every Step would waste most of a long simulation.
                most = min(2 * most, frames_per_chunk(run.grid))
            else:
                yield Break(block, done)
                stepper, done, most = stepper_from(block, done), done + 1, 1


def _right_steps(block: Block, stepper: Stepper) -> Block | None:
    """Its first frames, as far as `stepper` gives them too, with any evidence that they lack."""
    if not (steps := _leading(block.entries["event"] == STEP)):
        return None
    block = block.part(0, steps)
    expected = simulated(stepper, block.config, block.generations.tolist()).arrays
    wrong = [differing_frames(block.arrays[name], expected[name]) for name in block.arrays]
    right = _leading(~np.logical_or.reduce(wrong))
    return replace(block, arrays={**expected, **block.arrays}).part(0, right) if right else None


def _leading(flags: np.ndarray) -> int:
    return len(flags) if flags.all() else int(flags.argmin())
