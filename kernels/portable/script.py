"""A family's facts, outlines and events as a decision graph, and the reading of that graph."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Annotated, Any, Literal, TypeAlias

from msgspec import Meta, Struct

from ..accounts import MAX_OFFSET
from ..explanation import Fact, Outline
from ..family import StepView
from ..grid import Cell
from ..packing import OCCUPANCY
from .declaration import Color, Declaration, Label, Nibble, Text, require

MAX_QUESTIONS, MAX_FACTS, MAX_OUTLINES = 64, 64, 16

Anchor: TypeAlias = Literal["cell", "counterpart"]
Offset: TypeAlias = Annotated[int, Meta(ge=-MAX_OFFSET, le=MAX_OFFSET)]
Place: TypeAlias = tuple[Anchor, Offset, Offset]
Places: TypeAlias = Annotated[tuple[Place, ...], Meta(max_length=(2 * MAX_OFFSET + 1) ** 2)]

_BLANK = re.compile(r"\{\{|\{generation\}|\{([xy]) (cell|counterpart) (-?[0-9]) (-?[0-9])\}")


class Read(Struct, frozen=True, tag="read"):
    """Goes on to `then[value]`. Of several places, each gives one bit, the lowest first."""

    array: str
    at: Annotated[tuple[Place, ...], Meta(min_length=1, max_length=8)]
    then: tuple[int, ...]


class Inside(Struct, frozen=True, tag="inside"):
    """Goes on to `then[1]` if the place is on the board, or else to `then[0]`."""

    at: Place
    then: tuple[int, int]


class Silence(Struct, frozen=True, tag="nothing"):
    pass


class FactLeaf(Struct, frozen=True, tag="fact"):
    key: Label
    label: Text
    value: bool | int | float | Text | None
    cell: Place | None
    """If given, the value is this cell."""
    text: Text
    stage: str


class OutlineLeaf(Struct, frozen=True, tag="outline"):
    role: Label
    label: Text
    color: Color
    at: Places
    without: Places
    where: tuple[str, Nibble] | None
    dashed: bool
    linked: bool
    stage: str
    arrow: Literal["", "in", "out"]


class EventLeaf(Struct, frozen=True, tag="event"):
    text: Text


Node: TypeAlias = Read | Inside | Silence | FactLeaf | OutlineLeaf | EventLeaf


class Script(Struct, frozen=True):
    """Each entry of `facts`, `outlines` and `events` is a node that leads to one leaf, or none."""

    nodes: tuple[Node, ...]
    facts: Annotated[tuple[int, ...], Meta(max_length=MAX_FACTS)]
    outlines: Annotated[tuple[int, ...], Meta(max_length=MAX_OUTLINES)]
    events: Annotated[tuple[int, ...], Meta(max_length=256)]
    untraced: Annotated[tuple[Text, ...], Meta(max_length=MAX_FACTS)] = ()
    """Why each function that could not be traced has a plain stand-in."""


def check_script(script: Script, declared: Declaration) -> None:
    nodes, arrays, stages = script.nodes, declared.arrays, declared.stage_names
    depths: list[int] = []
    for index, node in enumerate(nodes):
        then = node.then if isinstance(node, Read | Inside) else ()
        require(all(0 <= each < index for each in then), f"node {index} leads to a later one")
        depths.append(max((depths[each] + 1 for each in then), default=0))
        require(depths[-1] <= MAX_QUESTIONS, f"node {index} is too many reads from a leaf")
        if isinstance(node, Read):
            bits = arrays.get(node.array, 0)
            is_readable = bits == 1 or (bits == 4 and len(node.at) == 1)
            is_whole = is_readable and len(then) == 2 ** (bits * len(node.at))
            require(is_whole, f"node {index} lacks a branch for each value of a declared array")
        if isinstance(node, FactLeaf | OutlineLeaf):
            require(node.stage in stages, f"node {index} names no stage")
        if isinstance(node, OutlineLeaf) and node.where:
            require(node.where[0] in arrays, f"node {index} names no array")
    roots = (*script.facts, *script.outlines, *script.events)
    require(all(0 <= root < len(nodes) for root in roots), "its explanation begins at no node")


@dataclass(frozen=True)
class Reading:
    """What a script says of one cell in one Step."""

    script: Script
    step: StepView[Any]
    cell: Cell

    def facts(self) -> Iterator[Fact]:
        for leaf in self._leaves(self.script.facts):
            if isinstance(leaf, FactLeaf):
                value: Any = self._filled(leaf.value) if isinstance(leaf.value, str) else leaf.value
                value = self._wrapped(leaf.cell) if leaf.cell else value
                label, text = self._filled(leaf.label), self._filled(leaf.text)
                yield Fact(leaf.key, label, value, text, leaf.stage)

    def outlines(self) -> Iterator[Outline]:
        for leaf in self._leaves(self.script.outlines):
            if isinstance(leaf, OutlineLeaf):
                looks = leaf.dashed, leaf.linked, leaf.stage, leaf.arrow
                label = self._filled(leaf.label)
                yield Outline(leaf.role, label, leaf.color, self._outlined(leaf), *looks)

    def event(self) -> str | None:
        leaves = self._leaves(self.script.events)
        return next(
            (self._filled(each.text) for each in leaves if isinstance(each, EventLeaf)), None
        )

    def _leaves(self, roots: Iterable[int]) -> Iterator[Node]:
        for root in roots:
            node = self.script.nodes[root]
            while isinstance(node, Read | Inside):
                node = self.script.nodes[node.then[self._answer(node)]]
            yield node

    def _answer(self, node: Read | Inside) -> int:
        if isinstance(node, Inside):
            return self._found(node.at) is not None
        cells = enumerate(map(self._found, node.at))
        return sum(self._value(node.array, cell) << bit for bit, cell in cells if cell)

    def _value(self, array: str, cell: Cell) -> int:
        return int(self.step.board[cell[::-1]]) if array == OCCUPANCY else self.step.at(array, cell)

    def _outlined(self, leaf: OutlineLeaf) -> tuple[Cell, ...]:
        without, where = set(map(self._found, leaf.without)), leaf.where
        cells = (c for c in dict.fromkeys(map(self._found, leaf.at)) if c and c not in without)
        return tuple(c for c in cells if not where or self._value(where[0], c) == where[1])

    def _anchored(self, anchor: str) -> Cell:
        pairs = self.step.matching
        return pairs.counterpart(self.cell) if pairs and anchor == "counterpart" else self.cell

    def _found(self, place: Place) -> Cell | None:
        return self.step.grid.beside(self._anchored(place[0]), *place[1:])

    def _wrapped(self, place: tuple[str, int, int]) -> Cell:
        (x, y), grid = self._anchored(place[0]), self.step.grid
        return (x + place[1]) % grid.width, (y + place[2]) % grid.height

    def _filled(self, text: str) -> str:
        def blank(match: re.Match[str]) -> str:
            if axis := match[1]:
                return str(self._wrapped((match[2], int(match[3]), int(match[4])))[axis == "y"])
            return "{" if match[0] == "{{" else str(self.step.generation)

        return _BLANK.sub(blank, text)
