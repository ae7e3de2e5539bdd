"""A stand-in for `StepView` that stands for every cell of every Step at once.

Coordinates and the generation are symbols, which can be printed but not computed with. A value
that has not been given yet raises `Question`, so that the caller can try each answer.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple, NoReturn

import numpy as np

from ..accounts import MAX_OFFSET
from ..arrangements import COMPASS
from ..family import AnyFamily
from ..packing import OCCUPANCY
from ..rules import Rules
from .script import Anchor, Place

_ANCHORS: tuple[Anchor, ...] = ("cell", "counterpart")
_OFFSETS = range(-MAX_OFFSET, MAX_OFFSET + 1)
_COORDINATES = product("xy", _ANCHORS, _OFFSETS, _OFFSETS)
# A printed symbol is one private character, which no change of case or escaping alters.
_GENERATION = "\U000f0000"
_MARKS = {each: chr(code) for code, each in enumerate(_COORDINATES, ord(_GENERATION) + 1)}
_BLANKS = {ord(mark): "{{{} {} {} {}}}".format(*each) for each, mark in _MARKS.items()}


class Untraceable(BaseException):
    """A function does what a script cannot. No `except Exception` of its own hides this."""


class Asked(NamedTuple):
    array: str | None
    """None asks whether the place is on the board."""
    at: tuple[Place, ...]


class Question(BaseException):
    def __init__(self, asked: Asked) -> None:
        self.asked = asked


class Symbol:
    """A number that is not known until the script is read."""

    def __init__(self, axis: int = 0, place: Place | None = None) -> None:
        self.axis, self.place = axis, place

    def __repr__(self) -> str:
        return _MARKS["xy"[self.axis], *self.place] if self.place else _GENERATION

    def __eq__(self, other: object) -> bool:
        if not (isinstance(other, Symbol) and self.place and other.place):
            self._refuse()
        if (self.axis, self.place[0]) != (other.axis, other.place[0]):
            self._refuse()
        return self.place[1 + self.axis] == other.place[1 + self.axis]

    def __hash__(self) -> int:
        return 0 if self.place else self._refuse()

    def __format__(self, spec: str) -> str:
        return self._refuse() if spec else repr(self)

    def _refuse(self, *_: object) -> NoReturn:
        raise Untraceable(f"it computes with {'a coordinate' if self.place else 'the generation'}")

    __bool__ = __index__ = __lt__ = __le__ = __gt__ = __ge__ = _refuse
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __mod__ = __floordiv__ = _refuse


def template(text: str) -> str:
    """`text` with a blank for each symbol that was printed in it."""
    return text.replace("{", "{{").replace(_GENERATION, "{generation}").translate(_BLANKS)


def cell_at(place: Place) -> Any:
    return Symbol(0, place), Symbol(1, place)


def place_of(cell: Any, dx: int = 0, dy: int = 0) -> Place:
    x, y = cell
    if not (isinstance(x, Symbol) and isinstance(y, Symbol) and x.place and y.place):
        raise Untraceable("it names a cell by its coordinates")
    if (x.axis, y.axis, x.place[0]) != (0, 1, y.place[0]):
        raise Untraceable("it computes with a coordinate")
    dx, dy = x.place[1] + dx, y.place[2] + dy
    if max(abs(dx), abs(dy)) > MAX_OFFSET:
        raise Untraceable(f"it looks more than {MAX_OFFSET} cells away")
    return x.place[0], dx, dy


@dataclass
class Region:
    """Cells that an outline can take as they are. Only going through them asks any question."""

    probe: "Probe"
    at: tuple[Place, ...]
    without: tuple[Place, ...]
    where: tuple[str, int] | None = None

    def __iter__(self) -> Iterator[Any]:
        probe, where = self.probe, self.where
        cells = [cell_at(p) for p in self.at if p not in self.without and probe.is_inside(p)]
        return iter([c for c in cells if not where or probe.at(where[0], c) == where[1]])

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __getitem__(self, index: Any) -> Any:
        return tuple(self)[index]

    def __repr__(self) -> str:
        return repr(tuple(self))


@dataclass
class _Array:
    probe: "Probe"
    name: str

    def __getitem__(self, index: Any) -> np.uint8:
        return np.uint8(self.probe.at(self.name, index[::-1]))


class Probe:
    """It is its own `grid` and `pairs`, as far as these can be traced."""

    def __init__(self, family: AnyFamily, rules: Rules) -> None:
        self.rules, self.generation = rules, Symbol()
        self.answers: Mapping[Asked, int] = {}
        self.grid = self.pairs = self
        self.matching = self if family.matched else None
        self.board = _Array(self, OCCUPANCY)
        self.evidence = {name: _Array(self, name) for name in family.evidence}
        self._arrays = family.arrays

    def __getattr__(self, name: str) -> NoReturn:
        raise Untraceable(f"it reads `{name}`")

    def at(self, array: str, cell: Any) -> int:
        return self._answer(Asked(array, (place_of(cell),)))

    def arrangement(self, array: str, cell: Any) -> int:
        if self._arrays[array] != 1:
            raise Untraceable("it takes the arrangement of an array of 4 bits")
        return self._answer(Asked(array, tuple(place_of(cell, *to) for to in COMPASS.values())))

    def ring(self, cell: Any, radius: int = 1, where: tuple[str, int] | None = None) -> Region:
        square, nearer = _square(cell, radius), _square(cell, radius - 1)
        return Region(self, tuple(p for p in square if p not in nearer), nearer, where)

    def around(self, cell: Any, radius: int = 1) -> Region:
        return Region(self, _square(cell, radius), _square(cell, 0))

    def beside(self, cell: Any, dx: int, dy: int) -> Any:
        return cell_at(place) if self.is_inside(place := place_of(cell, dx, dy)) else None

    def counterpart(self, cell: Any) -> Any:
        anchor, dx, dy = place_of(cell)
        if dx or dy:
            raise Untraceable("it reads a neighbor's counterpart")
        return cell_at((_ANCHORS[anchor == "cell"], 0, 0))

    def is_inside(self, place: Place) -> bool:
        """Asked along each axis, so that the cells of one row or column share an answer."""
        anchor, dx, dy = place
        steps: list[Place] = [(anchor, dx, 0), (anchor, 0, dy)]
        return all(self._answer(Asked(None, (each,))) for each in steps if any(each[1:]))

    def _answer(self, asked: Asked) -> int:
        if asked.array is not None and asked.array not in self._arrays:
            raise KeyError(asked.array)
        if asked not in self.answers:
            raise Question(asked)
        return self.answers[asked]


def _square(cell: Any, radius: int) -> tuple[Place, ...]:
    offsets = range(-radius, radius + 1)
    return tuple(place_of(cell, dx, dy) for dy in offsets for dx in offsets)
