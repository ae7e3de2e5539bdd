"""Writes a family's `Script` by calling its functions with every value that they read."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice, zip_longest
from typing import Any

import msgspec
import numpy as np

from ..accounts import Teller, event_namers, outliner
from ..errors import authors_line
from ..explanation import Fact, Outline
from ..family import AnyFamily
from ..rules import Rules
from .probe import Asked, Probe, Question, Region, Untraceable, cell_at, place_of, template
from .script import (
    MAX_FACTS,
    MAX_OUTLINES,
    MAX_QUESTIONS,
    EventLeaf,
    FactLeaf,
    Inside,
    Node,
    OutlineLeaf,
    Place,
    Read,
    Script,
    Silence,
)

MAX_CASES, MAX_BYTES = 20_000, 800_000
_NO_WORDS = Fact("unexplained", "Why", "", "the family has no words for these values")


def script_of(family: AnyFamily, rules: Rules) -> Script:
    writer, plain = _Writer(family, rules), replace(family, outlines=None, event=None)

    def either(own: list[Teller], default: list[Teller], part: str, most: int) -> tuple[int, ...]:
        troubles, roots = len(writer.untraced), writer.roots(own, part, most)
        return roots if len(writer.untraced) == troubles else writer.roots(default, part, most)

    facts = writer.roots(family.fact_functions, "facts", MAX_FACTS - 1 - len(family.evidence))
    if writer.untraced:
        facts += writer.roots(_plain_facts(family), "facts", MAX_FACTS)
    outlines = either([outliner(family)], [outliner(plain)], "outlines", MAX_OUTLINES)
    events = either(event_namers(family), event_namers(plain), "event", 256)
    return Script(tuple(writer.nodes), facts, outlines, events, tuple(writer.untraced[:MAX_FACTS]))


def _plain_facts(family: AnyFamily) -> Iterator[Teller]:
    """The stored values, for a reader who lacks the function that puts them in words."""

    def value_of(name: str) -> Teller:
        return lambda step, cell: [Fact(name, name, step.at(name, cell), str(step.at(name, cell)))]

    note = "these are the stored values; the family's own words need its source"
    yield from map(value_of, (name for name in family.evidence if name != "outcome"))
    yield lambda step, cell: [Fact("untraced", "Note", True, note)]


class _Writer:
    def __init__(self, family: AnyFamily, rules: Rules) -> None:
        self._family, self._probe = family, Probe(family, rules)
        self.nodes: list[Node] = []
        self.untraced: list[str] = []
        self._numbers: dict[bytes, int] = {}
        self._cases = self._bytes = 0
        self._failures: list[Exception] = []
        self._number(Silence())

    def roots(self, tellers: Iterable[Teller], part: str, most: int) -> tuple[int, ...]:
        """A node for each thing that the functions can say. Those that fail are in `untraced`."""
        roots: list[int] = []
        for tell in tellers:
            kept, self._cases, self._bytes, self._failures = len(self.nodes), 0, self._size(), []
            try:
                found = self._explored(tell, part, {})
                if len(self._failures) == self._cases:
                    raise self._failures[0]
                if len(roots) + len(found) > most:
                    raise Untraceable(f"it gives more than {most}")
                roots += found
            except (Untraceable, Exception) as error:
                self._give_up(part, error, kept)
        return tuple(roots)

    def _size(self) -> int:
        """Plain stand-ins always find room, since a function that overflows is taken back."""
        return min(sum(map(len, self._numbers)), MAX_BYTES - 20_000)

    def _give_up(self, part: str, error: BaseException, kept: int) -> None:
        self.nodes[kept:], self._numbers = [], dict(islice(self._numbers.items(), kept))
        kind = "" if isinstance(error, Untraceable) else f"{type(error).__name__}: "
        reason = f"{authors_line(error) or part}: {kind}{error}"
        self.untraced.append("".join(filter(str.isprintable, reason))[:300])

    def _explored(self, tell: Teller, part: str, answers: dict[Asked, int]) -> list[int]:
        """The node for its first word, its second and so on, given these answers."""
        try:
            leaves = self._leaves(tell, part, answers)
        except Question as question:
            asked = question.asked
        else:
            self._cases += 1
            return [self._number(leaf) for leaf in leaves]
        if self._cases >= MAX_CASES or len(answers) >= MAX_QUESTIONS:
            raise Untraceable(f"one function reads more than {MAX_CASES:,} combinations of values")
        bits = self._family.arrays[asked.array] * len(asked.at) if asked.array else 1
        branches = [self._explored(tell, part, {**answers, asked: n}) for n in range(2**bits)]
        return [self._question(asked, then) for then in zip_longest(*branches, fillvalue=0)]

    def _leaves(self, tell: Teller, part: str, answers: dict[Asked, int]) -> list[Node]:
        probe: Any = self._probe
        probe.answers = answers
        try:
            said = list(islice(tell(probe, cell_at(("cell", 0, 0))), MAX_FACTS + 1))
        except (LookupError, ValueError, ArithmeticError, AssertionError) as error:
            # No Step may give these values, but an imported replay can hold them.
            self._failures.append(error)
            said = [_NO_WORDS] * (part == "facts")
        return [self._leaf(each) for each in said]

    def _leaf(self, said: Fact | Outline | str) -> Node:
        if isinstance(said, str):
            return EventLeaf(template(said))
        label, stage = template(said.label), self._family.stage_named(said.stage)
        if isinstance(said, Fact):
            return FactLeaf(said.key, label, *_value(said.value), template(said.text), stage)
        cells: Any = said.cells
        if not isinstance(cells, Region):
            cells = Region(self._probe, tuple(map(place_of, cells)), ())
        region, looks = (cells.at, cells.without, cells.where), (said.dashed, said.linked)
        return OutlineLeaf(said.role, label, said.color, *region, *looks, stage, said.arrow)

    def _question(self, asked: Asked, then: tuple[int, ...]) -> int:
        if len(set(then)) == 1:
            return then[0]
        if asked.array is None:
            return self._number(Inside(asked.at[0], (then[0], then[1])))
        return self._number(Read(asked.array, asked.at, then))

    def _number(self, node: Node) -> int:
        """Equal nodes are stored once, and only as a reader would accept them."""
        text = msgspec.json.encode(node)
        if text not in self._numbers:
            self._bytes += len(text)
            if self._bytes > MAX_BYTES:
                raise Untraceable(f"its words take more than {MAX_BYTES:,} bytes")
            self.nodes.append(_DECODER.decode(text))
            self._numbers[text] = len(self._numbers)
        return self._numbers[text]


_DECODER: msgspec.json.Decoder[Node] = msgspec.json.Decoder(Node)


def _value(value: Any) -> tuple[Any, Place | None]:
    if isinstance(value, tuple):
        return None, place_of(value)
    value = value.item() if isinstance(value, np.generic) else value
    return template(value) if isinstance(value, str) else value, None
