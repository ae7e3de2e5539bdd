"""The cases of a run, in order: small before large, and the base rules before the others."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle, product

from ....kernels import InputError, Rules
from ....kernels.progress import Progress
from .boards import regular_matchings
from .cases import LATE, CaseMaker
from .protocol import Case
from .scope import Scope
from .settings import settings_to_try
from .windows import MAX_RADIUS, Windows
from .witnesses import whole_circuit

_TINY = [(6, 6), (8, 8), (7, 5), (5, 7), (5, 5), (4, 4), (4, 3), (3, 4), (3, 3), (10, 10)]
# Either side of a machine word, the usual sizes, and past 8-bit and 16-bit indexes.
_LARGE = [(3, 131), (131, 3), (31, 33), (32, 32), (33, 31), (63, 65), (64, 64), (65, 63), (66, 66)]
_LARGE += [(80, 80), (120, 120), (129, 17), (17, 129), (160, 160), (258, 258), (1030, 5), (5, 1030)]
_STRIPS = [(120, 5), (5, 120)]  # Much edge for few cells.
_DENSITIES = (None, 0.15, 0.3, 0.45, None, 0.3, 0.6, 0.85)
_ODD_DENSITIES = (0, 0.2, 0.3, 0.35, 0.4, 0.5, 0.7, 1)
_SOUPS_FOR_WITNESSES, _PROOF_SIDE = 8, 525
_MAIN_WORK, _PROOF_WORK = 60, 8
"""For the progress bar: the work of a main setting, and of a board of windows, in far settings."""


class Suite:
    def __init__(self, scope: Scope, exhaustive: bool) -> None:
        self.scope, self._make = scope, CaseMaker(scope)
        self.settings = settings_to_try(scope.family, scope.rules, scope.free)
        self.radius = max(1, whole_circuit(scope.family, scope.rules).radius)
        self.windows = self._every_window() if exhaustive else None
        self._clocks: set[tuple[int, ...]] = set()
        """Those that have been asked about at late generations."""
        self.proving = False
        """Whether the cases have reached those that hold every neighborhood."""

    def cases(self, progress: Progress) -> Iterator[Case]:
        main, near, far, _ = self.settings
        phases = self._make.phases(self.scope.rules)
        total = _MAIN_WORK * len(main) + len(near) + len(far)
        total += _PROOF_WORK * len(self.windows or ()) * len(phases)
        done = 0
        for rules in [*main, *near, *far]:
            yield from self.under(rules)
            progress(done := done + (_MAIN_WORK if rules in main else 1), total)
        self.proving = True
        for board in self.windows or ():
            grid = self.scope.grid(board.shape[1], board.shape[0], self.scope.topologies[0])
            for generation in phases:
                yield self._make.case(self.scope.rules, grid, board, generation)
                progress(done := done + _PROOF_WORK, total)

    def under(self, rules: Rules) -> Iterator[Case]:
        """The cases for one setting: the more, the nearer it is to the base."""
        main, near, _, _ = self.settings
        if rules in main:
            yield from self._thorough(rules)
        yield from self._brief(rules)
        yield from self._unusual(rules) if rules in main or rules in near else self._odd(rules)

    def _every_window(self) -> Windows:
        family, side = self.scope.family, 2 * self.radius + 1
        refusal, remedy = f"{family.title} has no exhaustive proof, since", "leave out --exhaustive"
        if whole_circuit(family, self.scope.rules).crosses:
            cause = "a cell's fate depends on counterparts anywhere on the board"
            raise InputError(f"{refusal} {cause}", remedy)
        if self.radius > MAX_RADIUS:
            raise InputError(f"{refusal} a cell has 2**{side * side} neighborhoods", remedy)
        wanted = _PROOF_SIDE if self.radius > 1 else 40
        grid = self.scope.grid(wanted, wanted, "torus")
        if min(grid.shape) < side:
            raise InputError(
                f"size {grid} holds no {side}x{side} neighborhood", "use a larger size"
            )
        return Windows(self.radius, grid.shape)

    def _brief(self, rules: Rules) -> Iterator[Case]:
        """Every combination of evidence values, and two Steps with the edges of each topology."""
        make, moments = self._make, self._make.moments(rules)
        topology = make.any_of(self.scope.topologies)
        for each in self.scope.topologies:
            if each != topology or not self.scope.size or len(self.scope.topologies) == 1:
                generation = make.any_of(moments)
                strip = self.scope.grid(*make.any_of(_STRIPS), each)
                yield replace(make.soup(rules, strip, generation), steps=2)
        for generation in make.phases(rules):
            yield from make.witnessed(rules, topology, generation)

    def _odd(self, rules: Rules) -> Iterator[Case]:
        """A tiny board for each topology, where every cell is near an edge; at any generation."""
        make, moments = self._make, self._make.moments(rules, (0, *LATE))
        size = self.scope.size  # One that is given serves as well, unless it holds no witness.
        rounds = 1 if size is None else _SOUPS_FOR_WITNESSES * (min(size) <= 2 * self.radius)
        for topology in self.scope.topologies * rounds:
            grid = self.scope.grid(*make.any_of(_TINY), topology)
            density = make.any_of(_ODD_DENSITIES)
            yield make.soup(rules, grid, make.any_of(moments), density)

    def _unusual(self, rules: Rules) -> Iterator[Case]:
        """Empty, full and sparse boards, the Steps around a clock, and late generations."""
        make, topologies = self._make, cycle(self.scope.topologies)
        due, clocks = make.phases(rules)[0], whole_circuit(self.scope.family, rules).clocks
        for density, topology in product((0, 1, 0.06), self.scope.topologies):
            yield make.soup(rules, self.scope.grid(8, 8, topology), due, density)
        for generation in make.moments(rules, (0, *LATE) if clocks not in self._clocks else (0,)):
            yield make.soup(rules, self.scope.grid(8, 6, next(topologies)), generation, 0.35)
        self._clocks.add(clocks)
        for density, topology in product((0.12, 0.35), self.scope.topologies):
            case = make.soup(rules, self.scope.grid(12, 10, topology), max(0, due - 9), density)
            yield replace(case, steps=12)

    def _thorough(self, rules: Rules) -> Iterator[Case]:
        make, scope = self._make, self.scope
        due = make.phases(rules)[0]
        tiny = dict.fromkeys(scope.grid(*size, t) for size in _TINY for t in scope.topologies)
        for grid, density in product(tiny, _DENSITIES * 3):
            yield make.soup(rules, grid, due, density)
        for grid, density in product(tiny if scope.family.matched else (), _DENSITIES[:4]):
            for matching in regular_matchings(grid):
                yield replace(make.soup(rules, grid, due, density), matching=matching)
        for generation in make.phases(rules):
            yield from make.witnessed(rules, scope.topologies[0], generation, thorough=True)
        for grid in dict.fromkeys(scope.grid(*s, t) for s in _LARGE for t in scope.topologies):
            yield make.soup(rules, grid, due, 0.35)
        for topology in scope.topologies:
            for generation in make.moments(rules, LATE):
                yield make.soup(rules, scope.grid(8, 8, topology), generation, 0.35)
            for steps in (2, 3, 5, 70, 260):
                yield replace(make.soup(rules, scope.grid(20, 16, topology), 0, 0.35), steps=steps)
