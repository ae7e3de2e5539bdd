"""Puts together the explanation of a cell from its family's declaration."""

from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

from msgspec.structs import replace

from .engine.tracing import circuit_of
from .errors import InputError, blaming_author
from .explanation import WORDS, Explanation, Fact, Outline, StepAccount, cell_text, state
from .family import AnyFamily, StepView
from .grid import Cell

MAX_OFFSET = 8
"""How far from a cell a stored explanation can look."""

Teller: TypeAlias = Callable[[StepView[Any], Cell], Iterable[Any]]
"""A function that gives a cell's facts, outlines or event."""


def explanation_of(
    family: AnyFamily,
    cell: Cell,
    alive: bool,
    upcoming: StepView[Any],
    last: StepView[Any] | None,
    no_evidence: str | None,
) -> Explanation:
    with blaming_author():
        forecast = _account(family, upcoming, cell)
        evidence = _account(family, last, cell) if last else None
    return Explanation(
        family=family.name,
        generation=upcoming.generation - 1,
        cell=cell,
        alive=alive,
        headline=_headline(cell, alive, forecast, evidence),
        about="last" if evidence and evidence.event else "next",
        next=forecast,
        last=evidence,
        no_evidence=no_evidence,
        outlines=forecast.outlines_on_one_board(cell),
    )


def event_of(family: AnyFamily, step: StepView[Any], cell: Cell) -> str | None:
    """How the cell departs from ordinary Life in this Step, in words, if it does."""
    return next((words for namer in event_namers(family) for words in namer(step, cell)), None)


def event_namers(family: AnyFamily) -> list[Teller]:
    """Functions that each give a cell's event in words, or nothing. The first to speak counts."""

    def own(step: StepView[Any], cell: Cell) -> list[str]:
        return [words] if family.event and (words := family.event(step, cell)) else []

    def counted(kind: str) -> Teller:
        counter = family.events[kind]
        return lambda step, cell: (
            [f"left {state(step.board[cell[1], cell[0]])} after the event {kind!r}"]
            if step.at(counter.array, cell) in counter.values
            else []
        )

    return [own] if family.event else list(map(counted, family.events))


def outliner(family: AnyFamily) -> Teller:
    """The family's `outlines`, or else one of the square that its circuit reads."""

    def square(step: StepView[Any], cell: Cell) -> Iterable[Outline]:
        radius = min(max(circuit_of(family, step.rules).radius, 1), MAX_OFFSET)
        label = "neighbors" if radius == 1 else f"cells up to {radius} away"
        return [Outline("neighbors", label, "#00ffff", step.grid.around(cell, radius))]

    return family.outlines or square


def _account(family: AnyFamily, step: StepView[Any], cell: Cell) -> StepAccount:
    def staged(said: Iterable[Any], kind: type[Fact | Outline]) -> list[Any]:
        items = list(said) if isinstance(said, Iterable) else [None]
        if not all(isinstance(item, kind) for item in items):
            name = kind.__name__
            raise InputError(
                f"the {name.lower()}s of {family.name} are not {name}s", f"yield each {name}"
            )
        return [replace(item, stage=family.stage_named(item.stage)) for item in items]

    outlines = staged(outliner(family)(step, cell), Outline)
    return StepAccount(
        generation=step.generation,
        alive=bool(step.board[cell[1], cell[0]]),
        outcome=family.outcome_label(step.at("outcome", cell)),
        facts=tuple(f for tell in family.fact_functions for f in staged(tell(step, cell), Fact)),
        event=event_of(family, step, cell),
        outlines=tuple(replace(each, cells=tuple(each.cells)) for each in outlines),
    )


def _headline(cell: Cell, alive: bool, forecast: StepAccount, last: StepAccount | None) -> str:
    if last and last.event:
        return WORDS["last_event"].format(cell=cell_text(cell), event=last.event)
    fate = "next_event" if forecast.event else f"{state(alive)}_to_{state(forecast.alive)}"
    return WORDS[fate].format(cell=cell_text(cell), event=forecast.event)
