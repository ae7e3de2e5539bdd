"""Makes cases within a scope. Equal calls in equal order give equal cases."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import combinations as subsets

import numpy as np

from ....kernels import AnyFamily, Cells, Grid, Rules
from ....kernels.engine.tracing import traced
from ....kernels.grid import Topology
from ....kernels.planes import Plane
from ....kernels.world import MAX_GENERATION
from ...diffing.stages import sources
from .boards import contrived_matching, paired, soup, tiled
from .protocol import Case
from .scope import Scope
from .witnesses import Taps, Witnesses, combinations, whole_circuit

LATE = (2**8, 2**16, 2**24, 2**31, 2**32, MAX_GENERATION // 10 * 9)
"""Generations past which narrow counters overflow."""
_SEARCH_SIDE, _FRUITLESS_CELLS, _MOST_SEARCHED_CELLS = 96, 400_000, 2_000_000
_WIDEST, _LATEST = 240, MAX_GENERATION - 1_000

witnesses_of = lru_cache(maxsize=4)(Witnesses)


class CaseMaker:
    def __init__(self, scope: Scope) -> None:
        self.scope, self.rng = scope, np.random.default_rng(0)

    def case(self, rules: Rules, grid: Grid, board: Cells, generation: int = 0) -> Case:
        matched = self.scope.family.matched
        matching = paired(self.rng.permutation(grid.cells)) if matched else None
        return Case(self.scope.family, rules, grid, board, matching, generation)

    def soup(self, rules: Rules, grid: Grid, generation: int, density: float | None = None) -> Case:
        return self.case(rules, grid, soup(self.rng, grid, density), generation)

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
            side = _SEARCH_SIDE if thorough else _SEARCH_SIDE // 3
            grid = self.scope.grid(side, side, topology)
            searched = self._contrived(rules, grid, generation)
            yield from searched if thorough else [self.soup(rules, grid, generation)]
            return
        witnesses = witnesses_of(self.scope.family)
        windows = witnesses.pool(rules).windows if thorough else witnesses.fewest(rules, generation)
        side = min(_WIDEST, windows.shape[1] * math.ceil(len(windows) ** 0.5))
        grid = self.scope.grid(side, side, topology)
        for board in tiled(windows, soup(self.rng, grid)):
            yield self.case(rules, grid, board, generation)

    def _contrived(self, rules: Rules, grid: Grid, generation: int) -> Iterator[Case]:
        """Soups with contrived matchings, each with a new combination, until none comes."""
        crossing = Taps(self.scope.family, rules, _first_to_cross(self.scope.family, rules))
        met: set[int] = set()
        fruitless = 0
        for _ in range(min(2_000, _MOST_SEARCHED_CELLS // grid.cells + 1)):
            case = self.soup(rules, grid, generation)
            kinds = crossing.values(case.before).astype(np.uint8) * 2 + case.board
            case = replace(case, matching=contrived_matching(self.rng, kinds))
            found = set(np.unique(combinations(case.expected.values())).tolist())
            fruitless = fruitless + grid.cells if found <= met else 0
            if fruitless > _FRUITLESS_CELLS:
                return
            if not fruitless:
                met |= found
                yield case


def _first_to_cross(family: AnyFamily, rules: Rules) -> list[Plane]:
    """The planes that cells show their counterparts, whoever those are."""

    def crossings(planes: list[Plane]) -> list[Plane]:
        return [plane.args[0] for plane in sources(planes) if plane.op == "counterpart"]

    outputs = [bit for array in traced(family, rules).values() for bit in array.bits]
    return [plane for plane in crossings(outputs) if not crossings([plane])][:4]
