"""Goes through a run for a reader that only counts, and so needs no frame of a gap rebuilt."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import groupby
from operator import call
from typing import TypeVar, cast

from ...kernels import Stepper
from ...kernels.packing import OCCUPANCY, Packed
from ..files.threads import ordered_map
from ..format.block import Block
from .gaps import Skipped
from .reader import Replay
from .stacking import last_frames

_Counts = TypeVar("_Counts")


def walk(
    run: Replay,
    generations: range,
    of_frames: Callable[[Block, Packed | None], _Counts],
    of_steps: Callable[[Stepper, int], _Counts],
    before: Packed | None,
    edits: bool = True,
) -> Iterator[_Counts]:
    """The counts of each part of `generations`. Without `edits`, each gives only its last frame.

    `of_frames` gets stored frames and the board before them, on any thread; the first get `before`.
    `of_steps` gets a stepper in a gap, and takes that many Steps.
    """

    def jobs(before: Packed | None) -> Iterator[Callable[[], _Counts]]:
        for kind, parts in groupby(run.parts(generations[0], generations[-1]), type):
            if kind is Block:
                blocks = cast(Iterator[Block], parts)
                for block in blocks if edits else last_frames(blocks):
                    yield partial(of_frames, block, before)
                    before = block.arrays[OCCUPANCY][-1]
                continue
            for skipped in cast(Iterator[Skipped], parts):
                for stepper, steps in skipped.stretches():
                    yield _giving(of_steps(stepper, steps))
                before = stepper.board

    return ordered_map(call, jobs(before))


def _giving(counts: _Counts) -> Callable[[], _Counts]:
    return lambda: counts
