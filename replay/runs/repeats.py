"""Simulates and deflates the chunks of a settled run once, since they come again and again."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

from ...kernels import World
from ...kernels.packing import Packed
from ..format.block import Block, block_of
from ..format.chunks import FilePlan, deflated_arrays
from ..format.hdf5_writing import Deflated
from ..format.schema import STEP, Config

# Chunks of any length then repeat in time for ash, whose periods are nearly all 1, 2 or 3.
_REMEMBERED = 6


class _Repeat(NamedTuple):
    arrays: Mapping[str, Packed]
    deflated: Callable[[], Mapping[str, Deflated]]


class FrameSource:
    """Steps from a world, and remembers a chunk once it has begun twice with the same state."""

    def __init__(self, world: World, config: Config, plan: FilePlan) -> None:
        self.stepper, self._clock = world.stepper(), world.clock
        self._config, self._plan = config, plan
        self._seen: dict[tuple[bytes, int], _Repeat | None] = {}

    def frames(self, generations: range) -> Callable[[], Block]:
        """Go through `generations`, which begin with the next one. Any thread may finish them."""
        stepper, plan = self.stepper, self._plan
        block = partial(block_of, stepper.family, self._config, generations, STEP)
        if not 1 < len(generations) == plan.chunk_frames:  # One frame may be too large to keep.
            return partial(block, stepper.arrays(generations))
        state = stepper.board.tobytes(), stepper.generation % self._clock
        if repeat := self._seen.get(state):
            stepper.advance(generations[-1])
            return lambda: replace(block(repeat.arrays), deflated=repeat.deflated())
        arrays = stepper.arrays(generations)
        deflated = cache(lambda: deflated_arrays(plan, [block(arrays)]))
        self._seen[state] = _Repeat(arrays, deflated) if state in self._seen else None
        if len(self._seen) > _REMEMBERED:
            del self._seen[next(iter(self._seen))]
        return partial(block, arrays)
