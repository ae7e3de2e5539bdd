"""Goes through a run for a reader that only counts, and so needs no frame of a gap rebuilt."""

from collections.abc import Iterator
from itertools import chain, groupby
from typing import Any, NamedTuple

from ...kernels.packing import OCCUPANCY, Packed
from ..format.block import Block
from .gaps import Skipped, Unstored
from .reader import Replay
from .stacking import earlier_boards, last_frames


class Stored(NamedTuple):
    """Stored frames, and the board before the first."""

    block: Block
    before: Packed

    @property
    def earlier(self) -> Packed:
        """The board before each frame."""
        return earlier_boards(self.block.arrays[OCCUPANCY], self.before)


def walk(run: Replay, first: int, last: int, edits: bool = True) -> Iterator[Stored | Unstored]:
    """Generations `first` to `last`. Without `edits`, each gives only its last frame."""
    before = run.at(max(first - 1, run.first_generation)).world.packed
    parts: Any
    for kind, parts in groupby(run.parts(first, last), type):
        if kind is Skipped:
            for stretch in chain.from_iterable(map(Skipped.stretches, parts)):
                yield stretch
            before = stretch.stepper.board
        else:
            for block in parts if edits else last_frames(parts):
                yield Stored(block, before)
                before = block.arrays[OCCUPANCY][-1]
