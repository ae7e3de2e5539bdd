"""Evidence arrays, unpacked and counted only when someone looks at them."""

from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cache
from typing import Any, TypeAlias

import numpy as np

from .grid import Cell, Cells, Grid, read_only
from .packing import Packed, unpack

_CELLS_AT_ONCE = 1 << 19  # Each value's pass then finds them in cache.

ValueCounts: TypeAlias = Callable[[str], list[int]]
"""The `value_counts` of each of a Step's arrays, by name."""


def value_counts(values: Cells) -> list[int]:
    """How many cells hold each value from 0 to 15. `np.bincount` takes five times as long."""
    counts, cells = [0] * 16, values.ravel()
    for start in range(0, len(cells), _CELLS_AT_ONCE):
        part = cells[start : start + _CELLS_AT_ONCE]
        ones = int(np.count_nonzero(part))
        for value in range(2, int(part.max()) + 1):
            found = int(np.count_nonzero(part == value))
            counts[value] += found
            ones -= found
        counts[1] += ones
    counts[0] = len(cells) - sum(counts)
    return counts


def value_counts_by_name(evidence: Mapping[str, Cells]) -> ValueCounts:
    """Counts each array when it is first asked for."""
    return cache(lambda name: value_counts(evidence[name]))


class LazyArrays(Mapping[str, Cells]):
    """Read-only arrays by name, each made by `load` on first use."""

    def __init__(self, names: Collection[str], load: Callable[[str], Cells]) -> None:
        self._names = names
        self._load = load
        self._loaded: dict[str, Cells] = {}

    def __getitem__(self, name: str) -> Cells:
        if name not in self._names:
            raise KeyError(name)
        if name not in self._loaded:
            self._loaded[name] = read_only(self._load(name))
        return self._loaded[name]

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    def __repr__(self) -> str:
        return f"<arrays {', '.join(self._names)}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)


class Evidence(LazyArrays):
    """A Step's `[y, x]` arrays, each unpacked on first use."""

    def __init__(self, bits: Mapping[str, int], grid: Grid, packed: Callable[[str], Packed]):
        super().__init__(bits, lambda name: unpack(packed(name), bits[name], grid.shape))
        self._bits, self._grid, self._packed = bits, grid, packed

    def at(self, name: str, cell: Cell) -> int:
        """One cell's value, for which a large array need not be unpacked."""
        grid, bits = self._grid, self._bits[name]
        x, y = range(grid.width)[cell[0]], range(grid.height)[cell[1]]  # As an array is indexed.
        byte, bit = divmod((y * grid.width + x) * bits, 8)
        return int(self._packed(name)[byte]) >> 8 - bits - bit & (1 << bits) - 1
