"""What an automaton declares. Everything else in lifereplay works from this."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, reduce
from typing import Any, Generic, NamedTuple, TypeAlias

import numpy as np

from .arrangements import COMPASS
from .errors import InputError, unknown
from .evidence import values_at
from .explanation import AFTER, Fact, Outline
from .grid import Cell, Cells, Grid, Mask
from .histogram import value_counts
from .matching import Matching
from .packing import OCCUPANCY
from .planes import Number, Plane
from .rules import R


class Transition(NamedTuple):
    """What a family's `step` returns."""

    board: Plane
    evidence: Mapping[str, Plane | Number]


class Outcome(NamedTuple):
    """One value of the `outcome` array; its position in `Family.outcomes` is the value."""

    label: str
    color: str
    alive: bool
    optional: bool = False
    """Drawn as empty unless deaths are asked for."""


class Counter(NamedTuple):
    """Something that happens in a Step: the cells where `array` holds one of `values`."""

    name: str
    singular: str
    array: str
    values: tuple[int, ...]
    cells_each: int = 1
    """2 for something that happens to a pair."""
    departure: bool = False
    """Whether it is where the family parts from ordinary Life, and so worth pointing out."""

    def cells(self, evidence: Mapping[str, Cells]) -> Mask:
        array = evidence[self.array]
        found: Mask = reduce(np.logical_or, (array == value for value in self.values))
        return found

    def pairs(self, matching: Matching | None) -> Matching | None:
        """The world's `matching` if this happens to its pairs, and otherwise None."""
        return matching if self.cells_each == 2 else None

    def places(
        self, evidence: Mapping[str, Cells], matching: Matching | None, within: Mask | None = None
    ) -> Mask:
        """A mask with one cell for each occurrence `within`. A pair counts at its first cell."""
        found = self.cells(evidence) if within is None else self.cells(evidence) & within
        if pairs := self.pairs(matching):
            ends = np.flatnonzero(found)
            others = pairs.partners[ends]
            found.flat[ends[(others < ends) & found.flat[others]]] = False
        return found

    def count(self, evidence: Mapping[str, Cells]) -> int:
        return self.count_in(value_counts(evidence[self.array]))

    def count_in(self, counts: Sequence[int]) -> int:
        """How often it happens, given the `value_counts` of its array."""
        return sum(counts[value] for value in self.values) // self.cells_each


@dataclass(frozen=True)
class StepView(Generic[R]):
    """One finished Step, as a family reads it to explain a cell."""

    rules: R
    grid: Grid
    matching: Matching | None
    generation: int
    """The generation that it produced."""
    board: Cells
    evidence: Mapping[str, Cells]

    def at(self, array: str, cell: Cell) -> int:
        grid = self.grid
        x, y = range(grid.width)[cell[0]], range(grid.height)[cell[1]]  # As an array is indexed.
        return int(values_at(self.evidence, array, y * grid.width + x))

    def ring(
        self, cell: Cell, radius: int = 1, where: tuple[str, int] | None = None
    ) -> tuple[Cell, ...]:
        """The cells exactly `radius` away; with `where`, those where that array has that value."""
        nearer = self.grid.around(cell, radius - 1)
        ring = (other for other in self.grid.around(cell, radius) if other not in nearer)
        return tuple(other for other in ring if not where or self.at(where[0], other) == where[1])

    def arrangement(self, array: str, cell: Cell) -> int:
        """Which of `cell`'s neighbors are set in `array`, with a bit for each of `COMPASS`."""
        neighbors = (self.grid.beside(cell, *offset) for offset in COMPASS.values())
        return sum(1 << bit for bit, each in enumerate(neighbors) if each and self.at(array, each))

    @property
    def pairs(self) -> Matching:
        assert self.matching, "only a family that declares `matched` has pairs"
        return self.matching


Facts: TypeAlias = Callable[[StepView[R], Cell], Iterable[Fact]]


def any_size(grid: Grid) -> str | None:
    return None


@dataclass(frozen=True, eq=False, repr=False)
class Family(Generic[R]):
    """An automaton: its rules, its Step, and how to draw and explain what the Step did."""

    name: str
    title: str
    summary: str
    rules: type[R]
    step: Callable[[Plane, R], Transition]
    evidence: Mapping[str, int]
    """Each array's name and its bits per cell, 1 or 4. One of them is `outcome`."""
    outcomes: tuple[Outcome, ...]
    facts: Facts[R] | Sequence[Facts[R]]
    """One function, or several that each read a few values."""
    outlines: Callable[[StepView[R], Cell], Iterable[Outline]] | None = None
    """By default, the square of cells that the circuit reads."""
    counters: tuple[Counter, ...] = ()
    stages: tuple[tuple[str, str], ...] = ()
    """The label and evidence array of each board that a Step passes through, if several."""
    matched: bool = False
    """Whether its cells are paired. A new seed, density or opening then rebuilds at once."""
    size_flaw: Callable[[Grid], str | None] = any_size
    event: Callable[[StepView[R], Cell], str | None] | None = None
    """Words that follow "the cell was", if it departed from Life. By default, from `counters`."""
    stage_counts: Mapping[str, str] = field(default_factory=dict)
    """For each stage, the array that counts a cell's neighbors on that board."""

    def __repr__(self) -> str:
        return f"<Family {self.name}>"

    @cached_property
    def arrays(self) -> dict[str, int]:
        """The bits per cell of each array that a Step makes: `occupancy`, then the evidence."""
        return {OCCUPANCY: 1, **self.evidence}

    @cached_property
    def departures(self) -> tuple[Counter, ...]:
        """The counters of where the family parts from ordinary Life."""
        return tuple(counter for counter in self.counters if counter.departure)

    @cached_property
    def events(self) -> dict[str, Counter]:
        """Each kind of departure by name, such as `support`, `drain` or `swap`."""
        return {kind.singular: kind for each in self.departures for kind in self.kinds_of(each)}

    @property
    def fact_functions(self) -> Sequence[Facts[R]]:
        return [self.facts] if callable(self.facts) else self.facts

    @cached_property
    def stage_names(self) -> tuple[str, ...]:
        """Every board of a Step, from the one that it reads to `after`."""
        return (*(dict(self.stages) or ["before"]), AFTER)

    def stage_named(self, name: str) -> str:
        if name and name not in self.stage_names:
            raise unknown("stage", name, self.stage_names)
        return name or self.stage_names[0]

    def kinds_of(self, counter: Counter) -> list[Counter]:
        """A counter for each outcome, if `counter` takes several together; or else itself."""
        if counter.array != "outcome" or len(counter.values) == 1:
            return [counter]
        return [
            counter._replace(name=f"{label}_{counter.name}", singular=label, values=(value,))
            for value in counter.values
            for label in [self.outcome_label(value)]
        ]

    def make_rules(self, values: Mapping[str, object] | None = None) -> R:
        """The defaults with `values` applied; each is a typed value or text as `--set` takes it."""
        return self.rules().with_changes(values or {})

    def require_size(self, grid: Grid) -> None:
        if flaw := self.size_flaw(grid):
            raise InputError(f"{self.title} cannot use size {grid}", flaw)
        if self.matched and grid.cells % 2:
            raise InputError(f"{self.title} cannot use size {grid}", "pairs need an even side")

    def outcome_label(self, value: int) -> str:
        """The name of an outcome, even of one that only an imported replay can hold."""
        return self.outcomes[value].label if value < len(self.outcomes) else f"unknown {value}"


AnyFamily: TypeAlias = Family[Any]
