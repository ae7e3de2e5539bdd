"""Consecutive frames under one config, packed: the unit that is read, written and compared."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial

import numpy as np
from numpy.typing import NDArray

from ...kernels import AnyFamily, Cells, Grid
from ...kernels.evidence import LazyArrays
from ...kernels.packing import OCCUPANCY, Packed, pack, packed_length, populations, unpack
from .schema import (
    ENTRY,
    STEP,
    Config,
    Digests,
    Entries,
    frame_digests,
    has_array_digests,
    row_digests,
)


@dataclass(frozen=True, eq=False)
class Block:
    family: AnyFamily
    config: Config
    entries: Entries
    arrays: Mapping[str, Packed]
    start: int | None = None
    """The first frame's index in its replay; None for frames that are not stored."""
    deflated: Mapping[str, Packed | bytes] = field(default_factory=dict)
    """The stored bytes of each array for which this block is exactly one chunk."""

    def __len__(self) -> int:
        return len(self.entries)

    @property
    def grid(self) -> Grid:
        return self.config.settings.grid

    @property
    def generations(self) -> NDArray[np.int64]:
        generations: NDArray[np.int64] = self.entries["generation"]
        return generations

    @property
    def indices(self) -> range:
        """Where its frames are in their replay; only for frames that are stored."""
        assert self.start is not None
        return range(self.start, self.start + len(self))

    @cached_property
    def array_digests(self) -> Mapping[str, Digests]:
        arrays = self.arrays  # Holding `self` would make a cycle, and keep the arrays too long.
        return LazyArrays(arrays.keys(), lambda name: row_digests(arrays[name]))

    @property
    def digests(self) -> Digests:
        return self._hash()

    @cached_property
    def _hash(self) -> Callable[[], Digests]:
        """A function that computes `digests` once.

        Python 3.11 locks a cached property for all instances, so threads would hash in turn.
        """
        parts = self.array_digests if has_array_digests(self.grid) else self.arrays
        return cache(partial(frame_digests, self.entries, self.config, parts))

    def part(self, start: int, stop: int | None = None) -> "Block":
        """Its frames from offset `start` to `stop`, without reading any array."""
        entries = self.entries[start:stop]
        if len(entries) == len(self):
            return self
        arrays = LazyArrays(self.arrays.keys(), lambda name: self.arrays[name][start:stop])
        index = None if self.start is None else self.start + start
        return Block(self.family, self.config, entries, arrays, index)

    def cells(self, name: str, frames: int | slice | NDArray[np.intp] = slice(None)) -> Cells:
        """One array, unpacked: `[y, x]` at one offset, or `[frame, y, x]` at several or all."""
        return unpack(self.arrays[name][frames], self.family.arrays[name], self.grid.shape)

    def stored_as(self, row: int, config: Config, names: tuple[str, ...]) -> "Block":
        """This block for a file that has its config at `row` and holds the arrays `names`."""
        same_config = config.text == self.config.text and self.entries["config"][0] == row
        if same_config and set(names) == set(self.arrays):
            return self
        entries = self.entries.copy()
        entries["config"] = row
        return replace(
            self, config=config, entries=entries, arrays={n: self.arrays[n] for n in names}
        )


def block_of(
    family: AnyFamily,
    config: Config,
    generations: Sequence[int],
    event: int,
    arrays: Mapping[str, Packed],
) -> Block:
    """New frames of one kind."""
    entries = np.zeros(len(generations), ENTRY)
    entries["generation"], entries["event"] = generations, event
    entries["evidence_valid"], entries["population"] = event == STEP, populations(arrays[OCCUPANCY])
    return Block(family, config, entries, arrays)


def given_block(
    family: AnyFamily, config: Config, generation: int, event: int, values: Mapping[str, Cells]
) -> Block:
    """Frames from `generation` on that hold `values`, `[frame, y, x]`, and otherwise zeros."""
    frames, cells = len(values[OCCUPANCY]), config.settings.grid.cells
    arrays = {
        name: pack(values[name], bits)
        if name in values
        else np.zeros((frames, packed_length(cells, bits)), np.uint8)
        for name, bits in family.arrays.items()
    }
    return block_of(family, config, range(generation, generation + frames), event, arrays)
