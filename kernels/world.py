"""A whole state of an automaton, and what a visitor can do to it."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .accounts import explanation_of
from .engine.stepper import Stepper
from .engine.tracing import circuit_of
from .errors import InputError
from .evidence import Evidence
from .explanation import Explanation
from .family import AnyFamily, StepView
from .grid import Cell, Cells, Grid, Size, parse_size, parse_topology, read_only
from .matching import Matching, checked_matching
from .opening import DEFAULT_DENSITY, DEFAULT_SEED, MAX_NAME_LENGTH, SOUP, Opening
from .packing import OCCUPANCY, Packed, pack, populations, unpack
from .registry import family_named
from .rules import Rules
from .settings import Settings

DEFAULT_SIDE = 120
MAX_GENERATION = 10**15  # JavaScript and JSON readers still hold it exactly.
# One Step is mostly taken to be explained, and on such a board a second kernel is most of its cost.
_CELLS_WITH_EVIDENCE_AT_ONCE = 1 << 18
NO_STEP_YET = "this is the opening; no Step has run yet"
EDITED = "an edit cleared it"


class Start(NamedTuple):
    """What Reset restores."""

    opening: Opening
    board: Cells | None = None
    """None once the opening is edited: Reset then builds the board and matching anew."""


@dataclass(frozen=True, eq=False, repr=False)
class World:
    """A board with its rules, at one generation. Make the first with `World.create`.

    It is immutable: every operation returns another world.
    """

    family: AnyFamily
    settings: Settings
    generation: int
    packed: Packed
    """The board, eight cells to a byte."""
    matching: Matching | None
    start: Start
    evidence: Mapping[str, Cells] | None = None
    """The last Step's arrays, or None for the reason in `no_evidence`."""
    no_evidence: str | None = NO_STEP_YET

    @classmethod
    def create(
        cls,
        family: str | AnyFamily,
        *,
        size: Size | None = None,
        topology: str = "torus",
        rules: Mapping[str, object] | None = None,
        seed: int | None = DEFAULT_SEED,
        density: float | None = None,
        cells: ArrayLike | None = None,
        name: str | None = None,
        matching: ArrayLike | None = None,
        generation: int = 0,
    ) -> "World":
        """A soup; or `cells`, a whole `[y, x]` board, over a soup if `density` is given."""
        family = family_named(family) if isinstance(family, str) else family
        if size is None:
            size = DEFAULT_SIDE if cells is None else _size_of(cells)
        grid = Grid(*parse_size(size), parse_topology(topology))
        family.require_size(grid)
        if cells is None:
            opening = Opening(name or SOUP, seed, DEFAULT_DENSITY if density is None else density)
        else:
            opening = Opening(name or "cells", seed, density, grid.require_board(cells))
        if matching is not None and not family.matched:
            raise InputError(f"{family.title} has no matching; leave it out")
        pairs = None if matching is None else checked_matching(matching, grid)
        world = opened(family, family.make_rules(rules), grid, opening, pairs)
        return replace(world, generation=require_count(generation, "generation"))

    def __repr__(self) -> str:
        return (
            f"<World {self.family.name} {self.grid} {self.grid.topology}, "
            f"generation {self.generation}, population {self.population}>"
        )

    @property
    def rules(self) -> Rules:
        return self.settings.rules

    @property
    def grid(self) -> Grid:
        return self.settings.grid

    @cached_property
    def population(self) -> int:
        return int(populations(self.packed))

    @cached_property
    def board(self) -> Cells:
        """Read-only zeros and ones, `[y, x]`."""
        return read_only(unpack(self.packed, 1, self.grid.shape))

    @property
    def clock(self) -> int:
        """The Steps after which the rule's clocks repeat; 1 if it has none."""
        return math.lcm(*circuit_of(self.family, self.rules).clocks)

    def stepper(self, board: Packed | None = None, generation: int | None = None) -> Stepper:
        """A run under these rules from this state, or from another board or generation."""
        board = self.packed if board is None else board
        generation = self.generation if generation is None else generation
        return Stepper(self.family, self.settings, self.matching, board, generation)

    def step(self, steps: int = 1) -> "World":
        """The world `steps` Steps later, with the evidence of the last one."""
        steps = require_count(steps, "steps", maximum=MAX_GENERATION - self.generation)
        stepper, goal = self.stepper(), self.generation + steps
        if steps == 1 and self.grid.cells <= _CELLS_WITH_EVIDENCE_AT_ONCE:
            arrays = stepper.arrays([goal])
            return self._stepped(arrays[OCCUPANCY][0], goal, lambda: arrays)
        return self.reached_by(stepper.advance(goal)) if steps else self

    def reached_by(self, stepper: Stepper) -> "World":
        """The world where a stepper under these rules stands. Evidence is made on first use."""
        generation, parts = stepper.generation, (self.family, self.settings, self.matching)
        previous = stepper.previous()
        arrays = cache(lambda: Stepper(*parts, previous(), generation - 1).arrays([generation]))
        return self._stepped(stepper.board, generation, arrays)

    def _stepped(
        self, board: Packed, generation: int, arrays: Callable[[], Mapping[str, Packed]]
    ) -> "World":
        evidence = Evidence(self.family.evidence, self.grid, lambda name: arrays()[name][0])
        return replace(self.restored(board, generation), evidence=evidence, no_evidence=None)

    def restored(self, board: Packed, generation: int) -> "World":
        """This world with another board and generation, and without evidence."""
        is_as_it_was = self.no_evidence and generation == self.generation
        reason = self.no_evidence if is_as_it_was else "only its board was kept"
        return replace(self, generation=generation, packed=board, evidence=None, no_evidence=reason)

    def paint(self, cells: Mapping[Cell, bool | int]) -> "World":
        """Set each `(x, y)` alive or dead."""
        board = self.board.copy()
        for cell, alive in cells.items():
            x, y = self.grid.require(cell)
            if alive not in (0, 1):
                raise InputError(f"cell {x},{y} cannot be {alive!r}; paint it 0 or 1")
            board[y, x] = alive
        return self._edited(self.settings, pack(board))

    def with_rules(self, changes: Mapping[str, object] | None = None, **more: object) -> "World":
        rules = self.rules.with_changes({**(changes or {}), **more})
        return self._edited(replace(self.settings, rules=rules), self.packed)

    def with_topology(self, topology: str) -> "World":
        grid = replace(self.grid, topology=parse_topology(topology))
        return self._edited(replace(self.settings, grid=grid), self.packed)

    def with_opening(self, **changes: Any) -> "World":
        """Change the `seed`, `density`, `cells` or `name` that Reset builds from.

        A family with a matching is rebuilt at once; the others go on until Reset.
        """
        if changes.get("cells") is not None:
            changes["cells"] = self.grid.require_board(changes["cells"])
        world = replace(self, start=Start(self.start.opening.changed(**changes)))
        return world.reset() if self.family.matched else world

    def resized(self, size: Size) -> "World":
        """The opening again at another size, at generation 0."""
        grid = Grid(*parse_size(size), self.grid.topology)
        self.family.require_size(grid)
        return opened(self.family, self.rules, grid, self.start.opening.fitted(grid))

    def reset(self) -> "World":
        """The opening again, at generation 0, under the current rules and topology."""
        opening, board = self.start
        matching = None if board is None else self.matching
        return opened(self.family, self.rules, self.grid, opening, matching, board)

    def clear(self) -> "World":
        """An empty board at generation 0, with the same matching."""
        settings = replace(self.settings, density=None, opening="empty")
        board = np.zeros_like(self.packed)
        return World(self.family, settings, 0, board, self.matching, self.start)

    def last_step(self) -> StepView[Any] | None:
        if self.evidence is None:
            return None
        return StepView(
            self.rules, self.grid, self.matching, self.generation, self.board, self.evidence
        )

    def explain(self, cell: Cell) -> Explanation:
        """What the next Step will do to `cell`, and what the last one did."""
        x, y = cell = self.grid.require(cell)
        last, upcoming = self.last_step(), self.step().last_step()
        assert upcoming
        alive = bool(self.board[y, x])
        return explanation_of(self.family, cell, alive, upcoming, last, self.no_evidence)

    def _edited(self, settings: Settings, board: Packed) -> "World":
        return replace(self, settings=settings, packed=board, evidence=None, no_evidence=EDITED)


def require_count(value: object, name: str, minimum: int = 0, maximum: int = MAX_GENERATION) -> int:
    if not (isinstance(value, Integral) and minimum <= int(value) <= maximum):
        raise InputError(
            f"{name} cannot be {value!r}; use a whole number, {minimum} to {maximum:,}"
        )
    return int(value)


def _size_of(cells: ArrayLike) -> tuple[int, int]:
    shape = np.shape(cells)
    if len(shape) != 2:
        raise InputError(f"the board has shape {shape}; give a two-dimensional [y, x] array")
    return shape[1], shape[0]


def opened(
    family: AnyFamily,
    rules: Rules,
    grid: Grid,
    opening: Opening,
    matching: Matching | None = None,
    board: Cells | None = None,
) -> World:
    """The world at generation 0, from settings that are known to be valid."""
    board = opening.board(grid) if board is None else board
    if family.matched and matching is None:
        matching = opening.matching(grid)
    seed = None if opening.seed is None else int(opening.seed)
    density = None if opening.density is None else float(opening.density)
    # A name may come from a file name that is not valid Unicode.
    name = opening.name[:MAX_NAME_LENGTH].encode(errors="replace").decode()
    settings = Settings(rules, grid, seed, density, name)
    return World(family, settings, 0, pack(board), matching, Start(opening, board))
