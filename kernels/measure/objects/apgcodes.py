"""Catagolue's code for an object: its kind, then its shortest picture in any phase and turn."""

import re
from typing import TypeAlias

import numpy as np

from .cycles import Cycle
from .open_rule import LocalRule
from .shapes import ROW, Shape, point

Turn: TypeAlias = tuple[int, int, int, int]
"""`(a, b, c, d)` takes the cell `x, y` to `ax + by, cx + dy`."""

_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"
_STRIP_ROWS = 5
_QUARTER_TURN: Turn = (0, -1, 1, 0)
# Of Golly's hexagonal lattice, which leaves out the north-east and south-west neighbors.
_SIXTH_TURN: Turn = (1, -1, 1, 0)


def lattice_turns(rule: LocalRule) -> list[Turn]:
    """The rotations and reflections of the lattice that `rule` lives on."""
    hexagonal = _commutes(rule, _SIXTH_TURN) and not _commutes(rule, _QUARTER_TURN)
    rotation = np.reshape(_SIXTH_TURN if hexagonal else _QUARTER_TURN, (2, 2))
    rotations = [np.linalg.matrix_power(rotation, n) for n in range(6 if hexagonal else 4)]
    return [tuple(m.ravel().tolist()) for each in rotations for m in (each, each[::-1])]


def _commutes(rule: LocalRule, turn: Turn, side: int = 128) -> bool:
    """Whether turning a soup of every density and then stepping it equals the reverse."""
    a, b, c, d = turn
    y, x = np.indices((side, side))
    soup = (np.random.default_rng(0).integers(side, size=x.shape) < x).astype(np.uint8)
    source = (c * x + d * y) % side, (a * x + b * y) % side
    return np.array_equal(rule.next_board(soup[source]), rule.next_board(soup)[source])


def canonical(cycle: Cycle, rule: LocalRule, turns: list[Turn]) -> tuple[str, tuple[int, int]]:
    """The apgcode and the displacement, among the turns in which `rule` runs the object alike."""
    views = sorted((_turned(cycle, turn) for turn in turns), key=_rank)
    # The object as it was found is among them, so one obeys.
    best = next(view for view in views if view == cycle or view.obeys(rule))
    _, picture, displacement = _rank(best)
    return f"{_prefix(cycle)}_{picture}", displacement


def _prefix(cycle: Cycle) -> str:
    if cycle.shift:
        return f"xq{cycle.period}"
    return f"xp{cycle.period}" if cycle.period > 1 else f"xs{len(cycle.phases[0])}"


def _turned(cycle: Cycle, turn: Turn) -> Cycle:
    a, b, c, d = turn

    def turned(cell: int) -> int:
        x, y = point(cell)
        return (c * x + d * y) * ROW + a * x + b * y

    return Cycle(tuple(frozenset(map(turned, each)) for each in cycle.phases), turned(cycle.shift))


def _rank(cycle: Cycle) -> tuple[int, str, tuple[int, int]]:
    length, picture = min((len(each), each) for each in map(_wechsler, cycle.phases))
    shorter, longer = sorted(map(abs, point(cycle.shift)))
    return length, picture, (longer, shorter)


def _wechsler(shape: Shape) -> str:
    """The extended Wechsler format: strips of five rows, with a digit for each column."""
    xs, ys = zip(*map(point, shape), strict=True)
    left, top = min(xs), min(ys)
    columns = [[0] * (max(xs) - left + 1) for _ in range(top, max(ys) + 1, _STRIP_ROWS)]
    for x, y in zip(xs, ys, strict=True):
        strip, row = divmod(y - top, _STRIP_ROWS)
        columns[strip][x - left] |= 1 << row
    strips = ("".join([_DIGITS[value] for value in each]).rstrip("0") for each in columns)
    return re.sub("0{2,39}", _blank_columns, "z".join(strips))


def _blank_columns(run: re.Match[str]) -> str:
    return {2: "w", 3: "x"}.get(len(run[0])) or "y" + _DIGITS[len(run[0]) - 4]
