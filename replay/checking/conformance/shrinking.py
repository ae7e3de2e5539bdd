"""Makes a failing case smaller for as long as the program still gets it wrong."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from difflib import SequenceMatcher, ndiff
from functools import partial
from itertools import product

import numpy as np

from ....kernels.grid import Mask
from ....kernels.matching import paired
from .cases import CaseMaker
from .protocol import Ask, Case, Reply
from .settings import valid_rules

_MOST_TRIES = 4_000


class Shrinker:
    def __init__(self, ask: Ask, make: CaseMaker, mistake: Reply) -> None:
        self._ask, self._make, self._scope = ask, make, make.scope
        self.best = mistake
        self._tries = 0

    def run(self) -> None:
        start = None
        while start is not self.best:
            start = self.best
            for move in (self._fewer_steps, self._nearer_rules, self._plainer, self._only_near):
                self._exhaust(move)
            self._thin_out()
            self._exhaust(self._smaller)

    def _exhaust(self, move: Callable[[Case], Iterator[Case]]) -> None:
        """Take the move until none of its cases fails."""
        while self._tries < _MOST_TRIES and any(map(self._adopted, move(self.best.case))):
            pass

    def _adopted(self, case: Case) -> bool:
        self._tries += 1
        if self._tries > _MOST_TRIES or not (reply := self._ask(case)).wrong_array:
            return False
        self.best = reply
        return True

    def _fewer_steps(self, case: Case) -> Iterator[Case]:
        for dropped in _halvings(case.steps - 1):
            yield replace(case, steps=case.steps - dropped)
            later = case.before.step(dropped)
            yield replace(
                case, board=later.board, generation=later.generation, steps=case.steps - dropped
            )

    def _nearer_rules(self, case: Case) -> Iterator[Case]:
        values = case.rules.as_dict()
        for name, choices in self._scope.free.items():
            distance = partial(_distance, default=choices.values[0])
            for value in _nearer(values[name], choices.values):
                rules = valid_rules(case.family, values | {name: value})
                if rules is not None and distance(getattr(rules, name)) < distance(values[name]):
                    for generation in dict.fromkeys([case.generation, *self._make.phases(rules)]):
                        yield replace(case, rules=rules, generation=generation)

    def _plainer(self, case: Case) -> Iterator[Case]:
        clock = case.before.clock
        if case.grid.topology != self._scope.topologies[0]:
            yield replace(case, grid=replace(case.grid, topology=self._scope.topologies[0]))
        if case.generation and clock > 1:
            yield replace(case, generation=0)
        for laps in _halvings(case.generation // clock):
            yield replace(case, generation=case.generation - laps * clock)

    def _only_near(self, case: Case) -> Iterator[Case]:
        """The cells around the wrong one, alone or with those around their counterparts."""
        near = np.zeros(case.grid.shape, bool)
        near[self.best.wrong_cell[::-1]] = True
        for _ in range(4):
            near = case.grid.widen(near)
            kept = [near]
            if case.matching is not None:
                kept.append(case.grid.widen(near | near.ravel()[case.matching].reshape(near.shape)))
            boards = (case.board & cells for cells in kept)
            yield from (replace(case, board=each) for each in boards if (each != case.board).any())

    def _thin_out(self) -> None:
        """Kill each run of live cells that the mistake can do without, long runs first."""
        for count in _halvings(int(self.best.case.board.sum())):
            live = np.flatnonzero(self.best.case.board)
            for first in range(0, len(live), count):
                board = self.best.case.board.copy()
                board.ravel()[live[first : first + count]] = 0
                self._adopted(replace(self.best.case, board=board))

    def _smaller(self, case: Case) -> Iterator[Case]:
        height, width = case.grid.shape
        busy = case.board.astype(bool)
        busy[self.best.wrong_cell[::-1]] = True
        for cut in dict.fromkeys([*_halvings(max(width, height) - 3), 2]):
            for fewer_rows, fewer_columns in ((cut, cut), (cut, 0), (0, cut)):
                if self._scope.allows(width - fewer_columns, height - fewer_rows):
                    rows = _kept_lines(busy.max(axis=1), fewer_rows)
                    columns = _kept_lines(busy.max(axis=0), fewer_columns)
                    yield from (_cropped(case, *kept) for kept in product(rows, columns))


def _halvings(count: int) -> Iterator[int]:
    while count > 0:
        yield count
        count //= 2


def _nearer(value: object, samples: tuple[object, ...]) -> list[object]:
    """Values that may lie between `value` and the default, which is the first sample."""
    default = samples[0]
    if isinstance(value, str) and isinstance(default, str):
        changes = list(ndiff(value, default))
        undone = (
            "".join(c[2] for at, c in enumerate(changes) if c[0] != ("-" if at == chosen else "+"))
            for chosen, change in enumerate(changes)
            if change[0] != " "
        )
        return [default, *undone]
    if isinstance(value, tuple):
        return [default, *(value[:at] + value[at + 1 :] for at in range(len(value))), *samples]
    return sorted(samples, key=lambda sample: _distance(sample, default))


def _distance(value: object, default: object) -> float:
    if isinstance(value, int | float) and isinstance(default, int | float):
        return abs(value - default)
    if isinstance(value, str | tuple) and isinstance(default, str | tuple):
        shared = sum(b.size for b in SequenceMatcher(None, value, default).get_matching_blocks())
        return len(value) + len(default) - 2 * shared
    return float("inf") if value != default else 0


def _kept_lines(busy: Mask, cut: int) -> list[tuple[int, ...]]:
    """Ways to drop `cut` rows or columns: those furthest from a busy one, or those at an end."""
    lines = np.arange(len(busy))
    apart = abs(lines[:, np.newaxis] - np.flatnonzero(busy))
    by_need = np.argsort(np.minimum(apart, len(busy) - apart).min(axis=1), kind="stable")
    keep, half = len(busy) - cut, (len(busy) - cut) // 2
    ways = [np.sort(by_need[:keep]), lines[:keep], lines[cut:], lines[cut // 2 :][:keep]]
    ways.append(np.delete(lines, slice(half, half + cut)))
    return list(dict.fromkeys(tuple(way.tolist()) for way in ways))


def _cropped(case: Case, rows: tuple[int, ...], columns: tuple[int, ...]) -> Case:
    """The case on these rows and columns. Cells that lose their partners pair with each other."""
    kept = np.arange(case.grid.cells).reshape(case.grid.shape)[np.ix_(rows, columns)]
    grid, matching = replace(case.grid, width=len(columns), height=len(rows)), None
    if case.matching is not None:
        renumbered = np.full(case.grid.cells, -1)
        renumbered[kept.ravel()] = own = np.arange(kept.size)
        partners = renumbered[case.matching[kept.ravel()]]
        pairs = np.column_stack([own, partners])[own < partners].ravel()
        matching = paired(np.concatenate([pairs, own[partners < 0]]))
    return replace(case, grid=grid, board=case.board.ravel()[kept], matching=matching)
