"""One window of cells for each combination of evidence values that a cell can have.

Evidence is decided within a cell from a few wires that bring in what other cells hold. Once every
window has been tried, a window for each state of those wires serves all the settings that share
the wires.
"""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....kernels import AnyFamily, Cells, Grid, Rules, Transition, World
from ....kernels.engine.circuit import Circuit, Wiring, build_circuit
from ....kernels.engine.tracing import circuit_of, traced
from ....kernels.packing import OCCUPANCY
from ....kernels.planes import Number, Plane, sources
from ...diffing.stages import reads_other_cells
from .boards import EVERY_3X3, tiled
from .protocol import Case
from .windows import MAX_RADIUS, Windows

_MOST_WIRES, _MOST_SEARCHES, _RANDOM_WINDOWS = 20, 3, 3_000
_SEARCHED_SHAPE, _WIDEST_SHEET = (35, 8192), 1024


def whole_circuit(family: AnyFamily, rules: Rules) -> Circuit:
    return circuit_of(family, rules, tuple(family.arrays))


@lru_cache(maxsize=4)
def wires_of(family: AnyFamily, rules: Rules) -> tuple[Wiring, list[Plane]]:
    """The planes that bring in what other cells hold, and a wiring that is equal where they are."""
    outputs = (bit for array in traced(family, rules).values() for bit in array.bits)
    wires = list(filter(reads_other_cells, sources(outputs, reads_other_cells)))
    wiring = build_circuit(wires).wiring
    return wiring, list(dict(zip(wiring.outputs, wires, strict=True)).values())


def combinations(arrays: Iterable[Cells]) -> NDArray[np.uint64]:
    """A number for each cell that differs where its values do."""
    numbers = np.zeros((), np.uint64)
    for array in arrays:
        numbers = numbers * np.uint64(17) + array
    return numbers


class Taps:
    """Reads planes from inside a rule, by running it with them as its evidence."""

    def __init__(self, family: AnyFamily, rules: Rules, planes: list[Plane]) -> None:
        self._count, starts = len(planes), range(0, len(planes), 4)
        shown = {str(at): Number(tuple(planes[at : at + 4])) for at in starts}
        transition = Transition(traced(family, rules)[OCCUPANCY].bits[0], shown)
        self._family = replace(
            family, step=lambda *_: transition, evidence=dict.fromkeys(shown, 4), counters=()
        )

    def values(self, world: World) -> NDArray[np.unsignedinteger]:
        """The planes in the next Step, as the bits of one number for each cell."""
        values = np.zeros(world.grid.shape, np.min_scalar_type(2**self._count - 1))
        for at, array in (replace(world, family=self._family).step().evidence or {}).items():
            values |= np.left_shift(array, int(at), dtype=values.dtype)
        return values


class WindowPool(NamedTuple):
    windows: Cells
    """`[window, y, x]`."""
    complete: bool
    """Whether no other window gives its middle cell other evidence."""


class Witnesses:
    """For a family whose cells read no counterpart."""

    def __init__(self, family: AnyFamily) -> None:
        self._family = family
        self._pools: dict[Wiring, WindowPool] = {}
        self.pool = cache(self._pool)

    def _pool(self, rules: Rules) -> WindowPool:
        circuit = whole_circuit(self._family, rules)
        if circuit.radius <= 1:
            return WindowPool(EVERY_3X3, not circuit.clocks)
        wiring, wires = wires_of(self._family, rules)
        if wiring not in self._pools:
            searchable = circuit.radius <= MAX_RADIUS and len(wires) <= _MOST_WIRES
            self._pools[wiring] = (
                WindowPool(self._searched(rules, wires, circuit.radius), not circuit.clocks)
                if searchable and len(self._pools) < _MOST_SEARCHES
                else WindowPool(_random_windows(circuit.radius), False)
            )
        return self._pools[wiring]

    def fewest(self, rules: Rules, generation: int) -> Cells:
        """The first window of the pool for each combination of evidence values."""
        windows = self.pool(rules).windows
        if windows is EVERY_3X3:
            return windows
        side = windows.shape[1]
        blank = np.zeros([side * int(len(windows) ** 0.5 + 1)] * 2, np.uint8)
        world = self._world(rules, next(tiled(windows, blank)), generation)
        evidence = world.step().evidence or {}
        middles = (array[side // 2 :: side, side // 2 :: side] for array in evidence.values())
        _, firsts = np.unique(combinations(middles).ravel()[: len(windows)], return_index=True)
        return windows[np.sort(firsts)]

    def _searched(self, rules: Rules, wires: list[Plane], radius: int) -> Cells:
        taps, side = Taps(self._family, rules, wires), 2 * radius + 1
        unmet, found = np.ones(2 ** len(wires), bool), []
        for board in Windows(radius, _SEARCHED_SHAPE):
            values = taps.values(self._world(rules, board))
            values = values[radius:-radius, radius:-radius]
            y, x = np.divmod(np.flatnonzero(unmet.take(values)), values.shape[1])
            met, firsts = np.unique(values[y, x], return_index=True)
            unmet[met] = False
            windows = np.lib.stride_tricks.sliding_window_view(board, (side, side))
            found.append(windows[y[firsts], x[firsts]])
        return _sparsest_first(np.concatenate(found))

    def _world(self, rules: Rules, board: Cells, generation: int = 0) -> World:
        return Case(self._family, rules, Grid(*board.shape[::-1]), board, None, generation).before


def _sparsest_first(windows: Cells) -> Cells:
    return windows[np.argsort(windows.sum(axis=(1, 2)), kind="stable")]


@cache
def _random_windows(radius: int) -> Cells:
    rng, side = np.random.default_rng(radius), 2 * radius + 1
    count = min(_RANDOM_WINDOWS, (_WIDEST_SHEET // side) ** 2)
    alive = rng.random((count, side, side)) < rng.random((count, 1, 1))
    return _sparsest_first(alive.view(np.uint8))
