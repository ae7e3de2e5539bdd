"""Counts what a program has answered rightly, and what it has skipped."""

from collections import Counter
from math import log

import numpy as np

from ....kernels import Grid, Rules
from .cases import witnesses_of
from .protocol import Reply
from .result import Coverage
from .suite import Suite
from .witnesses import combinations, whole_circuit

_USUAL_SIDE = 60


class Score:
    def __init__(self, suite: Suite) -> None:
        self._suite = suite
        self.skipped: Counter[str] = Counter()
        self.gaps_in_proof = self._latest = self._most_steps = 0
        self._rules: set[Rules] = set()
        self._skipped_rules: dict[Rules, set[Grid]] = {}
        self.answered: Counter[Grid] = Counter()
        """How many cases it got right on each grid."""
        self._combinations: set[int] = set()
        self._arrays: dict[str, None] = {}

    def add(self, reply: Reply) -> None:
        case = reply.case
        if not reply.arrays:
            self.skipped[reply.skip_reason] += 1
            self._skipped_rules.setdefault(case.rules, set()).add(case.grid)
            self.gaps_in_proof += self._suite.proving
            return
        self._latest = max(self._latest, case.generation + case.steps)
        self._most_steps = max(self._most_steps, case.steps)
        self._rules.add(case.rules)
        self.answered[case.grid] += 1
        self._arrays |= dict.fromkeys(reply.arrays)
        if case.rules == self._suite.scope.rules and not self._suite.proving:
            self._combinations.update(np.unique(combinations(case.expected.values())).tolist())

    def size_to_retry(self) -> Grid | None:
        """The answered size that is nearest to a usual one."""
        answered = () if self._suite.scope.size else self.answered
        return min(answered, key=lambda grid: abs(log(min(grid.shape) / _USUAL_SIDE)), default=None)

    def settings_to_retry(self) -> list[Rules]:
        """Those with a skipped case of a size that the program has never answered."""
        answered = {grid.shape for grid in self.answered}
        return [
            rules
            for rules, grids in self._skipped_rules.items()
            if any(grid.shape not in answered for grid in grids)
        ]

    def coverage(self, finished: bool) -> Coverage:
        whole = finished and not self.skipped
        grids = sorted(self.answered, key=lambda grid: grid.cells)
        return Coverage(
            cases=self.answered.total(),
            cells=sum(grid.cells for grid in self.answered.elements()),
            settings=len(self._rules),
            every_setting=whole and self._suite.settings.complete,
            combinations=len(self._combinations),
            every_combination=whole and self._met_every_combination(),
            topologies=tuple(dict.fromkeys(grid.topology for grid in self.answered)),
            sizes=tuple(dict.fromkeys(map(str, grids))),
            latest_generation=self._latest,
            most_steps=self._most_steps,
            arrays=tuple(self._arrays),
        )

    def _met_every_combination(self) -> bool:
        scope = self._suite.scope
        witnesses = witnesses_of(scope.family)
        if whole_circuit(scope.family, scope.rules).crosses:
            return False
        fits = not scope.size or min(scope.size) > 2 * self._suite.radius
        return fits and all(witnesses.pool(rules).complete for rules in self._rules)
