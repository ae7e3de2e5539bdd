"""Switchboard: paired cells exchange their states, then Life reads the exchanged board."""

from collections.abc import Iterator
from functools import partial
from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import force_setattr, replace

from ..explanation import Fact, Outline, cell_text, count_fact, live_neighbors, state, state_fact
from ..family import Counter, Family, Outcome, StepView, Transition
from ..grid import Cell, Grid
from ..planes import Plane, apply_life, counterpart, every, neighbor_count, numbered
from .life import BORN, DIED, EMPTY, SURVIVED, LifeRules, ordinary_outcomes, result_facts

RECEIVED = Outcome("received", "#ffd700", alive=True)  # gold
TRIGGERS = ("None", "Selected", "Counterpart", "Both", "Periodic")


class SwitchboardRules(LifeRules, frozen=True):
    mode: Annotated[
        Literal["neighbor", "periodic"], Meta(title="Mode", description="What commands a pair")
    ] = "neighbor"
    interval: Annotated[
        int,
        Meta(ge=1, le=10**9, title="Interval", description="Periodic mode: Steps per exchange"),
    ] = 32
    trigger_counts: Annotated[
        tuple[Annotated[int, Meta(ge=0, le=8)], ...],
        Meta(title="Trigger counts", description="Neighbor mode: counts that command a pair"),
    ] = (6,)

    def __post_init__(self) -> None:
        super().__post_init__()
        force_setattr(self, "trigger_counts", tuple(sorted(set(self.trigger_counts))))


def step(board: Plane, rules: SwitchboardRules) -> Transition:
    trigger_count = neighbor_count(board)
    if rules.mode == "periodic":
        commanded = every(rules.interval)
        trigger = numbered({4: commanded})
    else:
        here = trigger_count.among(rules.trigger_counts)
        there = counterpart(here)
        commanded = here | there
        trigger = numbered({1: here, 2: there, 3: here & there})

    exchanged = (board & ~commanded) | counterpart(board & commanded)
    swapped = board ^ exchanged

    count = neighbor_count(exchanged)
    result = apply_life(exchanged, count, rules.rule)

    received = {4: swapped & exchanged & result}
    return Transition(
        result,
        {
            "previous": board,
            "trigger_count": trigger_count,
            "trigger": trigger,
            "swapped": swapped,
            "exchanged": exchanged,
            "count": count,
            "outcome": numbered(ordinary_outcomes(exchanged, result) | received),
        },
    )


def pair_facts(step: StepView[SwitchboardRules], cell: Cell) -> Iterator[Fact]:
    other = step.pairs.counterpart(cell)
    yield state_fact("previous", "Occupancy", step.at("previous", cell))
    yield Fact("counterpart", "Counterpart", other, cell_text(other))
    yield state_fact("counterpart_previous", "Its occupancy", step.at("previous", other))
    yield count_fact("trigger_count", "Trigger count", step.at("trigger_count", cell))
    yield count_fact("counterpart_count", "Its trigger count", step.at("trigger_count", other))


def exchange_facts(step: StepView[SwitchboardRules], cell: Cell) -> Iterator[Fact]:
    value = step.at("trigger", cell)
    trigger = TRIGGERS[value] if value < len(TRIGGERS) else f"unknown {value}"
    yield Fact("trigger", "Commanded by", trigger, f"{trigger}: {_reason(step, trigger)}")

    swapped, exchanged = bool(step.at("swapped", cell)), step.at("exchanged", cell)
    unmoved = "no: both states are alike" if value else "no: the pair is not commanded"
    crossing = "yes: unlike states cross" if swapped else unmoved
    yield Fact("swapped", "Swap", swapped, crossing, "exchanged")
    change = f"{state(step.at('previous', cell))} before, {state(exchanged)} after"
    yield Fact("exchanged", "Exchange", bool(exchanged), change, "exchanged")


def count_facts(step: StepView[SwitchboardRules], cell: Cell) -> Iterator[Fact]:
    count = step.at("count", cell)
    yield count_fact("count", "Life count", count, "after the exchange").on("exchanged")


def event(step: StepView[SwitchboardRules], cell: Cell) -> str | None:
    if not step.at("swapped", cell):
        return None
    other = step.pairs.counterpart(cell)
    received = "a live" if step.at("exchanged", cell) else "a dead"
    fate = state(step.board[cell[1], cell[0]])
    swap = f"swapped with {cell_text(other)} for {received} state"
    return f"{swap} {_cause(step, cell)}, and left {fate} by Life"


def _cause(step: StepView[SwitchboardRules], cell: Cell) -> str:
    def neighbors(of: Cell) -> str:
        return live_neighbors(step.at("trigger_count", of))

    match step.at("trigger", cell):
        case 1:
            return f"because of its own {neighbors(cell)}"
        case 2:
            return f"because of that cell's {neighbors(step.pairs.counterpart(cell))}"
        case 3:
            return f"because of its own {neighbors(cell)} and that cell's count too"
        case 4:
            return f"because {step.generation} is a multiple of {step.rules.interval}"
    return "without a command"


def _reason(step: StepView[SwitchboardRules], trigger: str) -> str:
    rules = step.rules
    if rules.mode == "periodic":
        verb = "is" if trigger == "Periodic" else "is not"
        return f"Step {step.generation} {verb} a multiple of {rules.interval}"
    subject = {
        "Selected": "this cell's count is",
        "Counterpart": "the counterpart's count is",
        "Both": "both counts are",
    }.get(trigger, "neither count is")
    return f"{subject} in {list(rules.trigger_counts)}"


def outlines(step: StepView[SwitchboardRules], cell: Cell) -> Iterator[Outline]:
    other, cyan, violet = step.pairs.counterpart(cell), "#00ffff", "#ee82ee"
    if step.rules.mode == "neighbor":
        yield Outline("trigger_neighbors", "trigger neighbors", cyan, step.ring(cell))
        yield Outline("counterpart_neighbors", "its neighbors", violet, step.ring(other), True)
    pair = Outline("counterpart", "counterpart", violet, (other,), linked=True)
    yield pair
    yield Outline("neighbors", "neighbors", cyan, step.ring(cell), stage="exchanged")
    arrow = ("in" if step.at("exchanged", cell) else "out") if step.at("swapped", cell) else ""
    yield replace(pair, stage="exchanged", arrow=arrow)


def size_flaw(grid: Grid) -> str | None:
    if grid.width == grid.height and grid.width % 2 == 0:
        return None
    side = max(grid.shape)
    return f"it needs an even square, such as {side + side % 2}"


FAMILY = Family(
    name="switchboard",
    title="Switchboard",
    summary="Life, after exchanges across a fixed random matching",
    rules=SwitchboardRules,
    step=step,
    evidence={
        "previous": 1,
        "trigger_count": 4,
        "trigger": 4,
        "swapped": 1,
        "exchanged": 1,
        "count": 4,
        "outcome": 4,
    },
    outcomes=(EMPTY, SURVIVED, BORN, DIED._replace(optional=True), RECEIVED),
    facts=(pair_facts, exchange_facts, count_facts, partial(result_facts, "exchanged")),
    outlines=outlines,
    counters=(
        Counter("commanded_pairs", "commanded pair", "trigger", (1, 2, 3, 4), cells_each=2),
        Counter("swaps", "swap", "swapped", (1,), cells_each=2, departure=True),
    ),
    stages=(("before", "previous"), ("exchanged", "exchanged")),
    stage_counts={"before": "trigger_count", "exchanged": "count"},
    event=event,
    matched=True,
    size_flaw=size_flaw,
)
