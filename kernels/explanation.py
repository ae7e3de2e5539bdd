"""The explanation of one cell, as data that a terminal, a picture or a page can show."""

from collections.abc import Callable, Iterator
from typing import Any, Literal

import msgspec

from .grid import Cell
from .life_rule import parse_rule

AFTER = "after"
"""The last stage of every Step: the board that it produces."""

WORDS = {
    "title": "Cell {cell} at generation {generation}: {state}",
    "last_event": "In the last Step, cell {cell} was {event}.",
    "next_event": "In the next Step, cell {cell} will be {event}.",
    "dead_to_dead": "In the next Step, cell {cell} will stay dead.",
    "dead_to_alive": "In the next Step, cell {cell} will be born.",
    "alive_to_dead": "In the next Step, cell {cell} will die.",
    "alive_to_alive": "In the next Step, cell {cell} will stay alive.",
    "next": "Next Step (forecast of generation {generation})",
    "last": "Last Step (evidence for generation {generation})",
    "no_last": "Last Step (no evidence)",
    "why": "Why",
    "result": "Result",
    "outcome": "{state} ({outcome})",
}
"""The sentences and headings that are the same for every family."""


class Fact(msgspec.Struct, frozen=True):
    key: str
    label: str
    value: bool | int | str | Cell
    text: str
    stage: str = ""
    """The board of the Step that it is read from or describes; by default the first."""

    def on(self, stage: str) -> "Fact":
        return msgspec.structs.replace(self, stage=stage)


class Outline(msgspec.Struct, frozen=True):
    role: str
    label: str
    color: str
    cells: tuple[Cell, ...]
    dashed: bool = False
    linked: bool = False
    """Whether a line joins the inspected cell to these."""
    stage: str = ""
    """The board of the Step that these cells are read on; by default the first."""
    arrow: Literal["", "in", "out"] = ""
    """Whether a live state came in along that line, or went out."""


SELECTED = Outline("selected", "inspected cell", "#ffffff", ())
"""How the inspected cell itself is outlined."""


class StepAccount(msgspec.Struct, frozen=True):
    """What one Step does to the cell, in the order that the rule decides it."""

    generation: int
    """The generation that the Step produces."""
    alive: bool
    outcome: str
    facts: tuple[Fact, ...]
    event: str | None = None
    """How the cell departs from ordinary Life, such as `killed by drain, …`."""
    outlines: tuple[Outline, ...] = ()
    """What the Step reads on each of its boards, in drawing order."""

    def outlines_on_one_board(self, cell: Cell) -> tuple[Outline, ...]:
        """Its outlines, but for those that a later stage's would hide, and last `cell`'s own."""
        shown: list[Outline] = []
        for outline in reversed(self.outlines):
            over = (o for o in shown if o.stage != outline.stage and o.linked == outline.linked)
            if not outline.cells or set(outline.cells).difference(*(o.cells for o in over)):
                shown.insert(0, outline)
        return (*shown, msgspec.structs.replace(SELECTED, cells=(cell,)))

    def __getitem__(self, key: str) -> bool | int | str | Cell:
        return {fact.key: fact.value for fact in self.facts}[key]


class Cause(msgspec.Struct, frozen=True):
    """An override, swap or edit that the cell's state depends on."""

    generation: int
    kind: str
    cell: Cell | None
    text: str


class Ancestry(msgspec.Struct, frozen=True):
    since: int
    """The earliest generation that was reached."""
    inputs: int
    """How many cells of that generation the cell depends on."""
    total: int
    causes: tuple[Cause, ...]
    """The latest of the `total`, latest first."""


class Explanation(msgspec.Struct, frozen=True):
    family: str
    generation: int
    cell: Cell
    alive: bool
    headline: str
    """One sentence: the cell's event in the last Step, or else what the next will do to it."""
    about: Literal["last", "next"]
    """The Step that the headline tells of."""
    next: StepAccount
    last: StepAccount | None
    no_evidence: str | None
    """Why `last` is None."""
    outlines: tuple[Outline, ...]
    """What the next Step reads, for drawing on one board."""
    ancestry: Ancestry | None = None

    @property
    def title(self) -> str:
        cell, now = cell_text(self.cell), state(self.alive)
        return WORDS["title"].format(cell=cell, generation=self.generation, state=now)

    @property
    def leading(self) -> StepAccount:
        """The Step that the headline tells of."""
        return self.last if self.last and self.about == "last" else self.next

    def heading(self, step: StepAccount) -> str:
        """What to label `next` or `last` with, or their outlines."""
        which = "next" if step.generation > self.generation else "last"
        return WORDS[which].format(generation=step.generation)

    def sections(self) -> Iterator[tuple[str, list[tuple[str, str]]]]:
        """Each heading with its labelled lines."""
        yield self.heading(self.next), _lines(self.next)
        if self.last:
            yield self.heading(self.last), _lines(self.last)
        else:
            yield WORDS["no_last"], [(WORDS["why"], self.no_evidence or "")]
        if self.ancestry:
            yield f"Causes since generation {self.ancestry.since}", _cause_lines(self.ancestry)

    def __str__(self) -> str:
        sections = list(self.sections())
        width = max(len(label) for _, lines in sections for label, _ in lines)
        if self.about == "last":
            sections[:2] = sections[1], sections[0]
        text = [self.headline, "", self.title]
        for heading, lines in sections:
            text += ["", heading, *(f"  {label:{width}}  {words}" for label, words in lines)]
        return "\n".join(text)

    def as_dict(self) -> dict[str, Any]:
        values: dict[str, Any] = msgspec.to_builtins(self)
        return values


def _lines(account: StepAccount) -> list[tuple[str, str]]:
    result = (
        WORDS["result"],
        WORDS["outcome"].format(state=state(account.alive), outcome=account.outcome),
    )
    return [*((fact.label, fact.text) for fact in account.facts), result]


def _cause_lines(ancestry: Ancestry) -> list[tuple[str, str]]:
    lines = [("Inputs", f"{ancestry.inputs} cells of generation {ancestry.since}")]
    lines += [(f"Generation {cause.generation}", cause.text) for cause in ancestry.causes]
    if more := ancestry.total - len(ancestry.causes):
        lines.append(("Earlier", f"{more} more"))
    return lines if ancestry.total else [*lines, ("Events", "none")]


def state(alive: bool | int) -> str:
    return "alive" if alive else "dead"


def cell_text(cell: Cell) -> str:
    return f"{cell[0]},{cell[1]}"


def state_fact(key: str, label: str, alive: int) -> Fact:
    return Fact(key, label, bool(alive), state(alive))


def live_neighbors(count: int) -> str:
    return f"{count} live neighbor{'s' * (count != 1)}"


def count_fact(key: str, label: str, count: int, where: str = "") -> Fact:
    return Fact(key, label, count, f"{live_neighbors(count)} {where}".rstrip())


def life_fact(
    key: str,
    rule: str,
    before: int,
    count: int,
    after: int,
    read_arrangement: Callable[[], int] | None = None,
) -> Fact:
    """What a B/S rule makes of a cell. In an imported run, the stored `after` may be wrong.

    `read_arrangement` gives the neighbors, and is called only if their count does not decide.
    """
    life, lives, reason = parse_rule(rule), bool(after), ""
    if life.is_totalistic:
        lives = count in life.counts(before)
    elif read_arrangement:
        arrangement = read_arrangement()
        lives = life.lives(before, arrangement)
        reason = f" with the neighbors {life.naming(arrangement)}"
    verb = (("stays dead", "is born"), ("dies", "survives"))[before][lives]
    objection = "" if lives == after else f", but the replay has it {state(after)}"
    return Fact(key, "Ordinary Life", bool(after), f"{verb} under {rule}{reason}{objection}")
