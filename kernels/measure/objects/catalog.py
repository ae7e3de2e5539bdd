"""What shapes turn out to be under one rule, remembered from board to board."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple, TypeAlias

import numpy as np

from ...family import AnyFamily
from ...grid import Grid
from ...rules import Rules
from .apgcodes import Turn, canonical, lattice_turns
from .cycles import Cycle, cycle_of, independent_parts
from .names import LIFE_NAMES
from .open_rule import OpenRule
from .shapes import Integers, Shape, coordinates, moved, widened

WATCHED_STEPS = 4
"""An object runs undisturbed for a whole period, and for at least this long."""
_REMEMBERED_CELLS = 128
"""Larger shapes seldom come twice, and would fill the memory."""
_REMEMBERED_SHAPES = 1 << 13


class Kind(NamedTuple):
    apgcode: str
    name: str | None
    period: int
    displacement: tuple[int, int]


Finding: TypeAlias = tuple[Kind | str, int]
"""An object, or the reason why some cells are none; and how many live cells that covers."""
_Trails: TypeAlias = dict[bytes, tuple[Finding, ...]]


@dataclass(frozen=True, eq=False)
class Constellation:
    """One or more objects that come back together."""

    cycle: Cycle
    findings: tuple[Finding, ...]

    @cached_property
    def probes(self) -> Integers:
        """Rows of `step, x, y, alive`: what a run shows in and around it if nothing disturbs it."""
        rows = []
        for step in range(1, max(self.cycle.period, WATCHED_STEPS) + 1):
            alive = self.cycle.at(step)
            cells = widened(alive | self.cycle.at(step - 1))
            states = [cell in alive for cell in cells]
            rows.append(np.stack([np.full(len(cells), step), *coordinates(cells), states]))
        return np.concatenate(rows, axis=1)


class Catalog:
    def __init__(self, family: AnyFamily, rules: Rules) -> None:
        self.rule = OpenRule(family, rules)
        self._trails: Callable[[Grid], _Trails] = lru_cache(4)(lambda _: {})
        self._remembered = lru_cache(_REMEMBERED_SHAPES)(self._examine)

    def identify(self, shape: Shape) -> Constellation | None:
        """What `shape` is when alone, if it comes back. The result has its first cell at 0."""
        examine = self._remembered if len(shape) <= _REMEMBERED_CELLS else self._examine
        return examine(moved(shape, -min(shape)))

    def trails_on(self, grid: Grid) -> _Trails:
        """The findings for each of `trails_of` that has been confirmed. The caller adds to it."""
        if len(trails := self._trails(grid)) > _REMEMBERED_SHAPES:
            trails.clear()
        return trails

    def _examine(self, shape: Shape) -> Constellation | None:
        if not (cycle := cycle_of(shape, self.rule)):
            return None
        parts = independent_parts(cycle, self.rule)
        found = [self.identify(part) for part in parts] if len(parts) > 1 else [None]
        if all(found):
            return Constellation(cycle, tuple(f for each in found if each for f in each.findings))
        kind = self.rule.dependence(cycle.phases) or self._kind(cycle)
        return Constellation(cycle, ((kind, len(shape)),))

    def _kind(self, cycle: Cycle) -> Kind:
        apgcode, displacement = canonical(cycle, self.rule, self._turns)
        as_in_life = apgcode in LIFE_NAMES and cycle.obeys(self.rule.life)
        name = LIFE_NAMES[apgcode] if as_in_life else None
        return Kind(apgcode, name, cycle.period, displacement)

    @cached_property
    def _turns(self) -> list[Turn]:
        return lattice_turns(self.rule)


@lru_cache(maxsize=8)
def catalog_for(family: AnyFamily, rules: Rules) -> Catalog:
    return Catalog(family, rules)
