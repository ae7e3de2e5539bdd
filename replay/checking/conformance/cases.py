"""Makes cases within a scope. Equal calls in equal order give equal cases."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import combinations as subsets
from typing import TypeVar

import numpy as np

from ....kernels import AnyFamily, Cells, Grid, Rules
from ....kernels.grid import Topology
from ....kernels.matching import paired
from ....kernels.world import MAX_GENERATION
from .boards import soup, tiled
from .crossings import Crossings
from .protocol import Case
from .scope import Scope
from .witnesses import Witnesses, whole_circuit, wires_of

T = TypeVar("T")
LATE = (2**8, 2**16, 2**24, 2**31, 2**32, MAX_GENERATION // 10 * 9)
"""Generations past which narrow counters overflow."""
_CROSSED_SIDES = (20, 40, 60, 80, 100, 120)
_WIDEST, _LATEST = 240, MAX_GENERATION - 1_000

witnesses_of = lru_cache(maxsize=4)(Witnesses)


@lru_cache(maxsize=4)
def _known_crossings(family: AnyFamily, base: Rules) -> dict[tuple[object, ...], Crossings]:
    return {}


class CaseMaker:
    def __init__(self, scope: Scope) -> None:
        self.scope, self._rng = scope, np.random.default_rng(0)
        self._crossings = _known_crossings(scope.family, scope.rules)

    def any_of(self, choices: Sequence[T]) -> T:
        return choices[int(self._rng.integers(len(choices)))]

    def case(self, rules: Rules, grid: Grid, board: Cells, generation: int = 0) -> Case:
        matched = self.scope.family.matched
        matching = paired(self._rng.permutation(grid.cells)) if matched else None
        return Case(self.scope.family, rules, grid, board, matching, generation)

    def soup(self, rules: Rules, grid: Grid, generation: int, density: float | None = None) -> Case:
        return self.case(rules, grid, soup(self._rng, grid, density), generation)

    def phases(self, rules: Rules) -> list[int]:
        """For each set of clocks, the largest first, a generation whose next Step has it due."""
        clocks = sorted(set(whole_circuit(self.scope.family, rules).clocks))
        steps = [math.lcm(*due) for n in range(len(clocks), -1, -1) for due in subsets(clocks, n)]
        return [step - 1 for step in dict.fromkeys(steps) if step < _LATEST]

    def moments(self, rules: Rules, starts: tuple[int, ...] = (0,)) -> list[int]:
        """Generations around the first Steps past `starts` that a clock makes due.

        Any whole-number setting counts as a clock here, since a program may take it for one.
        """
        numbers = [value for value in rules.as_dict().values() if type(value) is int]
        periods = whole_circuit(self.scope.family, rules).clocks or [n for n in numbers if n > 1]
        due = [(start // n + laps) * n for start in starts for n in periods for laps in (1, 2)]
        around = [step + shift for step in due for shift in (-1, -2, 0)]
        return [g for g in dict.fromkeys([*around, *starts]) if 0 <= g < _LATEST]

    def witnessed(
        self, rules: Rules, topology: Topology, generation: int, thorough: bool = False
    ) -> Iterator[Case]:
        """Cases that meet each combination of evidence values; a search, if cells cross."""
        if whole_circuit(self.scope.family, rules).crosses:
            yield from self._crossed(rules, topology, generation)
            return
        witnesses = witnesses_of(self.scope.family)
        windows = witnesses.pool(rules).windows if thorough else witnesses.fewest(rules, generation)
        side = min(_WIDEST, windows.shape[1] * math.ceil(len(windows) ** 0.5))
        grid = self.scope.grid(side, side, topology)
        for board in tiled(windows, soup(self._rng, grid)):
            yield self.case(rules, grid, board, generation)

    def _crossed(self, rules: Rules, topology: Topology, generation: int) -> Iterator[Case]:
        family = self.scope.family
        due = ((generation + 1) % clock == 0 for clock in whole_circuit(family, rules).clocks)
        alike = wires_of(family, rules)[0], *due
        if alike not in self._crossings:
            self._crossings[alike] = Crossings(family, rules, generation)
        grids = dict.fromkeys(self.scope.grid(side, side, topology) for side in _CROSSED_SIDES)
        for sheet in self._crossings[alike].sheets(tuple(grids)):
            yield replace(sheet, rules=rules, generation=generation)
