"""Finds what a mistake depends on, by asking again with one thing changed at a time."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, islice, product
from typing import TypeVar

import numpy as np

from ....kernels import Grid, Rules
from ...diffing.surroundings import BOARD_WORDS
from ...diffing.traits import Sample, shared_traits
from .cases import LATE, CaseMaker
from .conditions import generation_conditions, setting_condition, size_conditions
from .habits import exchanged_axes, fails, ignored_matching, is_steady, spared_end
from .protocol import Ask, Case, Reply
from .settings import valid_rules

T = TypeVar("T")
_SIZES = [(n, n) for n in (3, 4, 5, 6, 7, 8, 12, 16, 17, 32, 33, 64, 66)]
_SIZES += [(16, 9), (9, 16), (12, 8), (8, 12), (16, 3), (3, 16), (70, 8), (8, 70)]
_SAMPLED_CELLS = 40_000


class Diagnosis:
    def __init__(self, ask: Ask, make: CaseMaker, mistake: Reply, first: Case) -> None:
        self._ask, self._make, self._scope = ask, make, make.scope
        self._array, self._case = mistake.wrong_array, mistake.case
        self._first, self._board_words = self._like(first), BOARD_WORDS[self._case.grid.topology]

    def shared(self) -> list[str]:
        """Phrases that hold for every wrong cell that was met."""
        if not is_steady(self._ask, self._case):
            return ["one request gets several replies, so the program keeps state or is random"]
        sizes = self._size()
        cells = self._cells(any_size=not sizes) if self._case.steps == 1 else []
        topology = [] if any(self._board_words in each for each in cells) else self._topology()
        settings = list(self._settings())
        habits = [] if settings else self._habits()
        conditions = [*self._steps(), *settings, *topology, *sizes, *self._generation()]
        return [*habits, *cells, *conditions] or [
            "nothing that sets them apart from the right cells"
        ]

    def _like(self, case: Case) -> Case:
        """Another board under the conditions of the mistake."""
        grid = replace(case.grid, topology=self._case.grid.topology)
        return replace(self._case, grid=grid, board=case.board, matching=case.matching)

    def _soups(self, grid: Grid, count: int) -> Iterator[Case]:
        for density in islice([None, 0.35, 0.2, 0.5] * count, count):
            yield self._like(self._make.soup(self._case.rules, grid, 0, density))

    def _habits(self) -> list[str]:
        square = self._scope.grid(20, 20, self._case.grid.topology)
        found = ignored_matching(self._ask, self._failing_soups())
        return list(found) or list(exchanged_axes(self._ask, list(self._soups(square, 40))))

    def _failing_soups(self) -> list[Case]:
        """A few that are like the mistake, on a board of its size."""
        count = min(40, _SAMPLED_CELLS // self._case.grid.cells + 4)
        replies = map(self._ask, self._soups(self._case.grid, count))
        return list(islice((reply.case for reply in replies if reply.wrong_array), 4))

    def _probes(self, rules: Rules) -> Iterator[Case]:
        """Boards that are likely to show the mistake, if these rules have it."""
        case = self._case
        soups = self._soups(case.grid, 4 if case.grid.cells < 2_000 else 1)
        witnessed = self._make.witnessed(rules, case.grid.topology, case.generation)
        for each in chain([case], soups, map(self._like, islice(witnessed, 200)), [self._first]):
            yield replace(each, rules=rules)

    def _split(
        self, values: Iterable[T], cases: Callable[[T], Iterable[Case]]
    ) -> tuple[list[T], list[T]]:
        """The values whose cases fail, and those whose cases pass. Skipped ones are in neither."""
        failed = {value: fails(self._ask, cases(value)) for value in dict.fromkeys(values)}
        return [v for v in failed if failed[v]], [v for v in failed if failed[v] is False]

    def _cells(self, any_size: bool) -> list[str]:
        case = self._case
        grid = self._scope.grid(64, 64, case.grid.topology) if any_size else case.grid
        medium = self._scope.grid(12, 12, grid.topology) if any_size else grid
        witnessed = self._make.witnessed(case.rules, grid.topology, case.generation, thorough=True)
        cases = chain(
            [case, self._first],
            self._soups(case.grid, min(60, _SAMPLED_CELLS // 4 // case.grid.cells)),
            self._soups(medium, _SAMPLED_CELLS // 2 // medium.cells * any_size),
            self._soups(grid, min(200, _SAMPLED_CELLS // grid.cells + 1)),
            map(self._like, islice(witnessed, 4 * any_size)),
        )
        samples = [
            Sample(reply.case.after, reply.wrong_in(self._array))
            for reply in map(self._ask, cases)
            if self._array in reply.arrays
        ]
        # Right cells from other sizes alone would make nearness to an edge look like a cause.
        grids = {sample.world.grid for sample in samples if sample.wrong.any()}
        samples = [sample for sample in samples if sample.world.grid in grids]
        return shared_traits(samples) or list(spared_end(samples))

    def _steps(self) -> list[str]:
        steps = self._case.steps
        return [f"only when a request asks for {steps} or more Steps"] if steps > 1 else []

    def _topology(self) -> list[str]:
        others = [t for t in self._scope.topologies if t != self._case.grid.topology]
        soups = self._soups(self._case.grid, min(300, _SAMPLED_CELLS // self._case.grid.cells))
        probes = [*self._probes(self._case.rules), *soups]
        cases = (replace(c, grid=replace(c.grid, topology=t)) for t in others for c in probes)
        return [f"only on {self._board_words}"] if fails(self._ask, cases) is False else []

    def _settings(self) -> Iterator[str]:
        for name, choices in self._scope.free.items():
            values = [getattr(self._case.rules, name), *choices.values]
            wrong, right = self._split(values, partial(self._probes_with, name))
            # A value may pass merely by making the mistake rare.
            is_rare = len(wrong) == 1 or 3 * len(wrong) <= len(right)
            if wrong and right and (choices.values[0] in right or is_rare):
                yield f"only with {setting_condition(name, wrong, right)}"

    def _probes_with(self, name: str, value: object) -> Iterator[Case]:
        """The probes with one setting changed, at each phase of its clocks."""
        rules = valid_rules(self._scope.family, self._case.rules.as_dict() | {name: value})
        if rules is not None:
            for generation in dict.fromkeys([self._case.generation, *self._make.phases(rules)]):
                yield from (replace(case, generation=generation) for case in self._probes(rules))

    def _size(self) -> list[str]:
        own = self._case.grid
        grids = [own, *(self._scope.grid(*size, own.topology) for size in _SIZES)]
        wrong, right = self._split(grids, self._sized)
        # A small board may simply lack the room for a mistake.
        right = [grid for grid in right if min(grid.shape) > 7 or min(own.shape) > 16]
        if not self._failing_soups():  # A rare mistake was looked for only where its board fits.
            right = [grid for grid in right if self._fits(grid)]
        return size_conditions(wrong, right) if wrong and right else []

    def _fits(self, grid: Grid) -> bool:
        own = self._case.grid
        return self._case.matching is None and grid.width >= own.width and grid.height >= own.height

    def _sized(self, grid: Grid) -> Iterator[Case]:
        """The failing board in each corner of `grid`, and soups."""
        case, spare = self._case, np.subtract(grid.shape, self._case.grid.shape)
        if grid == case.grid:
            yield case
        elif self._fits(grid):
            for rows, columns in product(*([(0, n), (n, 0), (n // 2, n - n // 2)] for n in spare)):
                yield replace(case, grid=grid, board=np.pad(case.board, (rows, columns)))
        yield from self._soups(grid, min(24, 1 + _SAMPLED_CELLS // 8 // grid.cells))

    def _generation(self) -> list[str]:
        case = self._case
        nearby = range(max(0, case.generation - 2), case.generation + 3)
        wrong, right = self._split(
            [*nearby, *range(6), *self._make.moments(case.rules, (0, *LATE))],
            lambda generation: (replace(c, generation=generation) for c in (case, self._first)),
        )
        return generation_conditions(wrong, right, case.before.clock) if wrong and right else []
