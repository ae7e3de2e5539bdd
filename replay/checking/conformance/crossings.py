"""Boards and matchings that meet each combination of evidence values, where cells cross.

A cell's *kind* is its state together with what it shows its counterpart. A *witness* is a window
of cells, and the kind of counterpart that each of its middle nine needs. This is a search among
likely witnesses, and proves nothing about the rest.
"""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ....kernels import AnyFamily, Cells, Grid, Rules
from ....kernels.engine.tracing import traced
from ....kernels.grid import Mask
from ....kernels.matching import paired
from ....kernels.planes import Plane, sources
from ...diffing.surroundings import Indexes
from .boards import EVERY_3X3, tiled
from .protocol import Case
from .witnesses import Taps, combinations, whole_circuit

_SEARCHED, _MOST_CANDIDATES, _MOST_SHOWN = Grid(320, 320), 12_000, 4
_MIDDLE = 4

Grids: TypeAlias = tuple[Grid, ...]
"""Those that a board may have, smallest first."""


class _Witnesses(NamedTuple):
    windows: Cells
    """`[witness, y, x]`."""
    wanted: Cells
    """`[witness, 9]`: the kinds of counterpart, in row order."""

    def at(self, index: Indexes | slice) -> "_Witnesses":
        return _Witnesses(self.windows[index], self.wanted[index])


class Crossings:
    """For one setting, in Steps that have the same clocks due as the one after `generation`."""

    def __init__(self, family: AnyFamily, rules: Rules, generation: int) -> None:
        radius = whole_circuit(family, rules).radius
        self._case = partial(Case, family, rules, generation=generation)
        self._side = 2 * max(1, radius) + 1
        self._shown = Taps(family, rules, _first_to_cross(family, rules))
        self._rng = np.random.default_rng(0)
        self._survey_kinds()
        self._witnesses = self._cheapest(self._candidates())
        self._sheets: dict[Grids, list[Case]] = {}

    def sheets(self, grids: Grids) -> list[Case]:
        """Boards that between them hold each witness that there is room for."""
        if grids not in self._sheets:
            self._rng = np.random.default_rng(1)  # Whatever was asked for before.
            self._sheets[grids] = [sheet for sheet, _, _ in self._laid_out(self._witnesses, grids)]
        return self._sheets[grids]

    def _survey_kinds(self) -> None:
        """Learn how common each kind is in a soup, and which repeated tile is richest in it."""
        tiles = np.tile(EVERY_3X3, (1, 3, 3)).reshape(-1, 9)
        middles = (
            self._kinds(tiles, Grid(9, len(tiles))).reshape(-1, 9, 9)[:, 3:6, 3:6].reshape(-1, 9)
        )
        self._known = np.unique(middles)
        shares = (middles == self._known[:, np.newaxis, np.newaxis]).mean(axis=2)
        self._in_soup, self._in_tile = shares.mean(axis=1), shares.max(axis=1)
        self._tiles = EVERY_3X3[shares.argmax(axis=1)]

    def _candidates(self) -> _Witnesses:
        """Each state and count, with any kind for the middle and a run of one kind in another."""
        kinds = len(self._known)
        shape = 2, 9, 9, kinds, kinds, kinds
        chosen = self._rng.permutation(np.prod(shape))[:_MOST_CANDIDATES, np.newaxis]
        alive, count, until, own, most, run = np.unravel_index(chosen, shape)
        rank = self._rng.permuted(np.tile(np.arange(8), (len(chosen), 1)), axis=1)
        cores = np.insert(rank < count, [_MIDDLE], alive, axis=1)
        ring = np.where((rank < count) != (rank < until), run, most)
        windows = self._rng.integers(2, size=(len(chosen), self._side, self._side), dtype=np.uint8)
        core = np.s_[self._side // 2 - 1 : self._side // 2 + 2]
        windows[:, core, core] = cores.reshape(-1, 3, 3)
        return _Witnesses(windows, self._known[np.insert(ring, [_MIDDLE], own, axis=1)])

    def _cheapest(self, candidates: _Witnesses) -> _Witnesses:
        """For each combination, the candidate that needs the fewest rare counterparts."""
        states = np.zeros(len(candidates.windows), np.uint64)
        served = np.zeros(len(states), bool)
        for sheet, placed, middles in self._laid_out(candidates, (_SEARCHED,)):
            evidence = sheet.after.evidence or {}
            states[placed] = combinations(array.ravel()[middles] for array in evidence.values())
            served[placed] = True
        costs = self._demand(candidates) @ (1 / self._in_soup)
        order = np.flatnonzero(served)[np.argsort(costs[served], kind="stable")]
        _, firsts = np.unique(states[order], return_index=True)
        return candidates.at(np.sort(order[firsts]))

    def _laid_out(self, all_: _Witnesses, grids: Grids) -> Iterator[tuple[Case, Indexes, Indexes]]:
        """Each sheet, the witnesses that got all their counterparts on it, and their middles."""
        grids = tuple(grid for grid in grids if min(grid.shape) >= self._side)
        waiting = np.arange(len(all_.windows))
        while grids and len(waiting):
            for grid in grids:
                count, bands = self._room(all_.at(waiting[: grid.cells // self._side**2]), grid)
                if count == len(waiting):
                    break
            placed = waiting[:count]
            sheet, served, middles = self._sheet(all_.at(placed), grid, bands)
            yield sheet, placed[served], middles[served]
            # The first had the first pick, so another sheet would not serve it better.
            waiting = np.concatenate([placed[1:][~served[1:]], waiting[count:]])

    def _room(self, witnesses: _Witnesses, grid: Grid) -> tuple[int, Indexes]:
        """How many fit on `grid`, above bands of so many rows of each kind's richest tile."""
        counts = np.arange(1, len(witnesses.windows) + 1)
        in_margins = np.outer(counts * (self._side**2 - 9), self._in_soup)
        lacking = np.maximum(0, self._demand(witnesses).cumsum(axis=0) - in_margins)
        bands = np.ceil(lacking / self._in_tile / grid.width).astype(int) + (lacking > 0)
        rows = -(-counts // (grid.width // self._side)) * self._side + bands.sum(axis=1)
        count = max(1, int(np.count_nonzero(rows <= grid.height)))
        return count, bands[count - 1]

    def _sheet(self, some: _Witnesses, grid: Grid, bands: Indexes) -> tuple[Case, Mask, Indexes]:
        board = self._rng.integers(2, size=grid.shape, dtype=np.uint8)
        tile = np.repeat(np.arange(len(self._tiles)), bands)[: grid.height, np.newaxis]
        y, x = np.ogrid[: len(tile), : grid.width]
        board[grid.height - len(tile) :] = self._tiles[tile, y % 3, x % 3]
        board = next(tiled(some.windows, board))
        row, column = np.divmod(np.arange(len(some.windows)), grid.width // self._side)
        middles = (row * grid.width + column) * self._side + self._side // 2 * (grid.width + 1)
        cores = middles[:, np.newaxis] + np.add.outer([-grid.width, 0, grid.width], [-1, 0, 1]).flat
        kinds = self._kinds(board, grid).ravel()
        matching = self._matching(kinds, cores.ravel(), some.wanted.ravel())
        served = (kinds[matching[cores]] == some.wanted).all(axis=1)
        return self._case(grid, board, matching), served, middles

    def _matching(self, kinds: Cells, takers: Indexes, wanted: Cells) -> Indexes:
        """Gives each taker in turn a spare cell of the kind that it wants, while there are any."""
        free = np.ones(len(kinds), bool)
        free[takers] = False
        spare = self._rng.permutation(np.flatnonzero(free))
        pairs = []
        for kind in self._known:
            asking, giving = takers[wanted == kind], spare[kinds[spare] == kind]
            pairs.append(np.column_stack([asking[: len(giving)], giving[: len(asking)]]).ravel())
        free[takers] = True
        free[np.concatenate(pairs)] = False
        return paired(np.concatenate([*pairs, self._rng.permutation(np.flatnonzero(free))]))

    def _demand(self, witnesses: _Witnesses) -> NDArray[np.intp]:
        """`[witness, kind]`: how many counterparts of that kind it needs."""
        return np.asarray((witnesses.wanted[:, :, np.newaxis] == self._known).sum(axis=1))

    def _kinds(self, board: Cells, grid: Grid) -> Cells:
        world = self._case(grid, board, np.arange(grid.cells) ^ 1).before
        return np.asarray(self._shown.values(world).astype(np.uint8) * 2 + board)


def _first_to_cross(family: AnyFamily, rules: Rules) -> list[Plane]:
    """The planes that cells show their counterparts, whoever those are."""

    def crossings(planes: list[Plane]) -> list[Plane]:
        return [plane.args[0] for plane in sources(planes) if plane.op == "counterpart"]

    outputs = [bit for array in traced(family, rules).values() for bit in array.bits]
    return [plane for plane in crossings(outputs) if not crossings([plane])][:_MOST_SHOWN]
