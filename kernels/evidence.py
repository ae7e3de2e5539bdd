"""Evidence arrays, unpacked and counted only when someone looks at them."""

import math
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from .grid import Cell, Cells, Grid, Mask, read_only
from .packing import Packed, populations, unpack

_CELLS_AT_ONCE = 1 << 19  # Each value's pass then finds them in cache.
_Array = TypeVar("_Array", bound=NDArray[Any])


def value_counts(values: Cells) -> list[int]:
    """How many cells of a `[y, x]` array hold each value from 0 to 15."""
    counts: list[int] = frame_value_counts(values)[0].tolist()
    return counts


def frame_value_counts(values: Cells) -> NDArray[np.int64]:
    """`[frame, value]` for one frame or many. `np.bincount` takes five times as long."""
    cells = values.reshape(-1, math.prod(values.shape[-2:]))
    counts = np.zeros((len(cells), 16), np.int64)
    for start in range(0, cells.shape[1], _CELLS_AT_ONCE):
        part = cells[:, start : start + _CELLS_AT_ONCE]
        counts[:, 1] += _in_each_row(part)  # All but zeros, which needs no comparison.
        for value in range(2, int(part.max()) + 1):
            counts[:, value] += _in_each_row(part == value)
    counts[:, 1] -= counts[:, 2:].sum(axis=1)
    counts[:, 0] = cells.shape[1] - counts.sum(axis=1)
    return counts


def _in_each_row(found: Cells | Mask) -> Any:
    """How many are not zero. NumPy counts along an axis far more slowly than either of these."""
    return np.count_nonzero(found) if len(found) == 1 else populations(np.packbits(found, axis=1))


class LazyArrays(Mapping[str, _Array]):
    """Read-only arrays by name, each made by `load` on first use."""

    def __init__(self, names: Collection[str], load: Callable[[str], _Array]) -> None:
        self._names = names
        self._load = load
        self._loaded: dict[str, _Array] = {}

    def __getitem__(self, name: str) -> _Array:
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


class Evidence(LazyArrays[Cells]):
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
