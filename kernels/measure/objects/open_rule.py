"""A rule as it acts on an object that is alone on an endless, empty plane."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from functools import cache, cached_property, lru_cache, reduce
from itertools import combinations
from operator import or_
from threading import get_ident
from typing import Literal, TypeAlias

import numpy as np

from ...engine.circuit import BOARD
from ...engine.layout import Words
from ...engine.stepper import COMMON_PERIODS, FIRST_COUNTER, Stepper
from ...engine.tracing import circuit_of
from ...family import AnyFamily, Transition
from ...grid import Cells, Grid
from ...life_rule import LIFE
from ...packing import pack, unpack
from ...planes import NOWHERE, Plane, apply_life, neighbor_count, sources
from ...rules import Rules
from ...settings import Settings
from .shapes import Shape, drawn, moved, shape_of

Dependence: TypeAlias = Literal["counterpart", "clock"]

# Each setting of the clocks adds a copy of the rule to one circuit.
_MOST_CLOCKS = 4
_KEPT_STEPPERS = 32


class LocalRule:
    """Computes one plane, which reads no counterpart or clock, on the engine."""

    def __init__(self, family: AnyFamily, rules: Rules, plane: Plane) -> None:
        transition = Transition(plane, {})
        self._family = replace(
            family, step=lambda *_: transition, evidence={}, counters=(), matched=False
        )
        self._rules = rules
        self._kept_stepper = lru_cache(_KEPT_STEPPERS)(self._new_stepper)
        """One for each thread and size of board, since making one takes longer than its Steps."""
        self.radius = max(1, circuit_of(self._family, rules).radius)

    def counts(self, board: Cells, steps: int) -> Words:
        """`Stepper.counts` of a torus. It ends early only at a board that has come before."""
        stepper, table = self._stepper(board), np.empty((steps + 1, FIRST_COUNTER), np.uint64)
        taken, ring = stepper.counts_until_still(table, ())
        if taken < steps:
            last, earlier = ring[taken % len(ring)], ring[(taken - COMMON_PERIODS) % len(ring)]
            if last.tobytes() != earlier.tobytes():  # Only their fingerprints were alike.
                return stepper.restart(pack(board)).counts(steps)
        return table[: taken + 1]

    def next_board(self, board: Cells) -> Cells:
        return unpack(self._stepper(board).advance(1).board, 1, board.shape)

    def next_shape(self, shape: Shape) -> Shape:
        if not shape:
            return shape
        board, corner = drawn(shape, self.radius)
        y, x = np.divmod(np.flatnonzero(self.next_board(board).view(bool)), board.shape[1])
        return moved(shape_of(x, y), corner)

    def _stepper(self, board: Cells) -> Stepper:
        return self._kept_stepper(get_ident(), *board.shape).restart(pack(board))

    def _new_stepper(self, thread: int, height: int, width: int) -> Stepper:
        settings = Settings(self._rules, Grid(width, height), None, None, "")
        return Stepper(self._family, settings, None, pack(np.zeros((height, width), np.uint8)), 0)


class OpenRule(LocalRule):
    """The family's Step when every counterpart is in empty space and no clock is due."""

    def __init__(self, family: AnyFamily, rules: Rules) -> None:
        self._traced = family.step(BOARD, rules).board
        self._idle = _isolating(due=())(self._traced)
        super().__init__(family, rules, self._idle)

    @cached_property
    def keeps_space_empty(self) -> bool:
        return not self.next_board(np.zeros((64, 64), np.uint8)).any()

    @cached_property
    def life(self) -> LocalRule:
        """Conway's rule, whose objects have the common names."""
        return self._local(apply_life(BOARD, neighbor_count(BOARD), LIFE))

    @property
    def far_cause(self) -> Dependence | None:
        """What can act on an object apart from the cells around it."""
        return next(iter(self._detectors), None)

    def dependence(self, phases: Collection[Shape]) -> Dependence | None:
        """Whether a phase sends anything to a counterpart, or goes otherwise if a clock is due."""
        for cause, detector in self._detectors.items():
            if any(map(detector.next_shape, phases)):
                return cause
        return None

    @cached_property
    def _detectors(self) -> dict[Dependence, LocalRule]:
        crossings = [plane.args[0] for plane in _gates(self._traced, "counterpart")]
        clocks = sorted({plane.value for plane in _gates(self._traced, "clock")})
        if len(clocks) > _MOST_CLOCKS:
            return {"clock": self._local(BOARD)}
        settings = [_isolating(due) for due in _subsets(clocks)]
        signs: dict[Dependence, list[Plane]] = {
            "counterpart": [at(p) ^ at(p, True) for at in settings for p in crossings],
            "clock": [at(self._traced) ^ self._idle for at in settings[1:]],
        }
        return {cause: self._local(reduce(or_, each)) for cause, each in signs.items() if each}

    def _local(self, plane: Plane) -> LocalRule:
        return LocalRule(self._family, self._rules, plane)


def _isolating(due: Collection[int]) -> Callable[..., Plane]:
    """Rewrites planes to read empty space for a counterpart, with only the clocks `due` set."""

    @cache
    def rewritten(plane: Plane, in_empty_space: bool = False) -> Plane:
        if plane.op == "clock":
            return ~NOWHERE if plane.value in due else NOWHERE
        if plane is BOARD:
            return NOWHERE if in_empty_space else BOARD
        # Empty space is alike everywhere, so to read another cell of it changes nothing.
        reads_another_cell = len(plane.args) == 1 and plane.op != "not"
        if plane.op == "counterpart" or (in_empty_space and reads_another_cell):
            return rewritten(plane.args[0], True)
        return replace(plane, args=tuple(rewritten(arg, in_empty_space) for arg in plane.args))

    return rewritten


def _subsets(values: list[int]) -> Iterator[tuple[int, ...]]:
    for size in range(len(values) + 1):
        yield from combinations(values, size)


def _gates(root: Plane, op: str) -> list[Plane]:
    """The planes of kind `op` that `root` is computed from."""
    return [plane for plane in sources([root]) if plane.op == op]
