"""The vocabulary that rules are written in.

A `Plane` stands for one bit in every cell. Operators on planes compute nothing: they note
what was asked, and the engine compiles that into a kernel.
"""

import operator
from collections.abc import Callable, Container, Iterable, Mapping
from dataclasses import dataclass
from functools import cache

from .arrangements import COMPASS, arrangement_of
from .life_rule import LIFE, LifeRule, parse_rule

MAX_INTERVAL = 10**15


@dataclass(frozen=True, eq=False, slots=True)
class Plane:
    op: str
    args: tuple["Plane", ...] = ()
    value: int = 0

    def __post_init__(self) -> None:
        for arg in self.args:
            if not isinstance(arg, Plane):
                raise TypeError(f"a plane is needed here, not a {type(arg).__name__}")

    def __and__(self, other: "Plane") -> "Plane":
        return Plane("and", (self, other))

    def __or__(self, other: "Plane") -> "Plane":
        return Plane("or", (self, other))

    def __xor__(self, other: "Plane") -> "Plane":
        return Plane("xor", (self, other))

    def __invert__(self) -> "Plane":
        return Plane("not", (self,))

    def __bool__(self) -> bool:
        raise TypeError("a plane is not one truth value; use &, |, ~ or choose()")


def sources(
    planes: Iterable[Plane], stop_at: Callable[[Plane], bool] = lambda plane: False
) -> list[Plane]:
    """`planes` and all that they are computed from, looking no further back than `stop_at`."""
    found: dict[Plane, None] = {}
    waiting = list(planes)
    while waiting:
        plane = waiting.pop()
        if plane not in found:
            found[plane] = None
            waiting += () if stop_at(plane) else plane.args
    return list(found)


def switch(on: bool) -> Plane:
    """Every cell or none. Unlike an `if`, it lets one compiled kernel serve both settings."""
    return Plane("switch", value=int(on))


def _constant(on: bool) -> Plane:
    return Plane("constant", value=int(on))


NOWHERE = _constant(False)


@dataclass(frozen=True, slots=True)
class Number:
    """A value from 0 to 15 in every cell, least significant plane first."""

    bits: tuple[Plane, ...]

    def among(self, values: Container[int], entry: Callable[[bool], Plane] = switch) -> Plane:
        """The cells whose number is one of `values`. `entry` makes a plane of a yes or no."""
        table = [entry(value in values) for value in range(2 ** len(self.bits))]
        for bit in self.bits:
            table = [choose(bit, on, off) for off, on in zip(table[::2], table[1::2], strict=True)]
        return table[0]


class Count(Number):
    """A number of neighbors, 0 to 8."""

    def among(self, values: Container[int], entry: Callable[[bool], Plane] = switch) -> Plane:
        # An 8 has the low bits of a 0, so it only matters when the two are treated differently.
        eight_differs = entry((8 in values) != (0 in values))
        return Number(self.bits[:3]).among(values, entry) ^ (self.bits[3] & eight_differs)

    def at_least(self, minimum: int) -> Plane:
        return self.among(range(minimum, 9))

    def at_most(self, maximum: int) -> Plane:
        return self.among(range(maximum + 1))


def every(interval: int) -> Plane:
    """Every cell on Steps `interval`, 2 * `interval` and so on; none on the others."""
    if not 1 <= interval <= MAX_INTERVAL:  # A kernel divides by it.
        raise ValueError(f"an interval is 1 to {MAX_INTERVAL:,}, not {interval}")
    return Plane("clock", value=operator.index(interval))


def choose(condition: Plane, then: Plane, otherwise: Plane) -> Plane:
    return Plane("choose", (condition, then, otherwise))


def counterpart(plane: Plane) -> Plane:
    """What each cell's partner in the matching holds. Its cost follows the set bits."""
    return Plane("counterpart", (plane,))


def neighbor(plane: Plane, dx: int, dy: int) -> Plane:
    """What the cell `dx` to the right and `dy` below holds; each is -1, 0 or 1."""
    if not {dx, dy} <= {-1, 0, 1}:
        raise ValueError(f"a neighbor is at most one cell away, not at {dx},{dy}")
    moved = Plane("bordered", (plane,))
    moved = Plane("west" if dx < 0 else "east", (moved,)) if dx else moved
    return Plane("above" if dy < 0 else "below", (moved,)) if dy else moved


def neighbor_count(plane: Plane) -> Count:
    """How many of each cell's eight neighbors are set, under the world's topology."""
    west, center, east = (neighbor(plane, dx, 0) for dx in (-1, 0, 1))
    row = _add(west, east, center)
    above = [Plane("above", (bit,)) for bit in row]
    below = [Plane("below", (bit,)) for bit in row]
    ones, carry = _add(above[0], below[0], west ^ east)
    pairs, fours = _add(above[1], below[1], west & east)
    more_fours = pairs & carry
    return Count((ones, pairs ^ carry, fours ^ more_fours, fours & more_fours))


def _add(a: Plane, b: Plane, c: Plane) -> tuple[Plane, Plane]:
    return a ^ b ^ c, (a & b) | ((a ^ b) & c)


def apply_life(board: Plane, count: Count, rule: str) -> Plane:
    """The next board under a B/S rule. `count` is `board`'s `neighbor_count`."""
    life = parse_rule(rule)
    if not life.is_totalistic:
        return _by_arrangement(board, life)
    # Conway's rule is the usual one whatever else is set, and folding it saves a third of a Step.
    entry = _constant if rule == LIFE else switch
    return choose(board, count.among(life.counts(1), entry), count.among(life.counts(0), entry))


def _by_arrangement(board: Plane, life: LifeRule) -> Plane:
    """A tree that asks about each neighbor in turn, and whose equal branches are one."""
    # Opposite neighbors in pairs, and the cell itself last, leave the fewest distinct branches.
    points = ("N", "S", "E", "W", "NE", "SW", "SE", "NW")
    questions = [neighbor(board, *COMPASS[point]) for point in points]
    fates = [[NOWHERE, board], [~board, ~NOWHERE]]
    choose_once = cache(choose)

    def branch(asked: int, alive: int) -> Plane:
        if asked == len(points):
            return fates[life.lives(0, alive)][life.lives(1, alive)]
        then = branch(asked + 1, alive | arrangement_of(points[asked]))
        otherwise = branch(asked + 1, alive)
        return then if then is otherwise else choose_once(questions[asked], then, otherwise)

    return branch(0, 0)


def numbered(cases: Mapping[int, Plane]) -> Number:
    """Each cell gets the key of the last plane that holds it, or 0."""
    bits = [NOWHERE] * max(cases).bit_length()
    for value, plane in cases.items():
        bits = [bit | plane if value >> at & 1 else bit & ~plane for at, bit in enumerate(bits)]
    return Number(tuple(bits))
