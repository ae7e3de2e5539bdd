"""Life under any B/S rule: the control that the other families are compared with."""

from collections.abc import Iterator
from functools import partial
from typing import Annotated, Any, TypeAlias

from msgspec import Meta
from msgspec.structs import force_setattr

from ..explanation import AFTER, Fact, count_fact, life_fact, state_fact
from ..family import Family, Outcome, StepView, Transition
from ..grid import Cell
from ..life_rule import LIFE, parse_rule
from ..planes import Plane, apply_life, neighbor_count, numbered
from ..rules import Rules

EMPTY = Outcome("empty", "#101418", alive=False)
SURVIVED = Outcome("survived", "#00ff00", alive=True)  # lime
BORN = Outcome("born", "#fffdd0", alive=True)  # cream
DIED = Outcome("died", "#ff7f50", alive=False)  # coral

# Between them, each count is on and off for birth and for survival, and each list is once empty.
_SAMPLE_RULES = ["B36/S23", "B2/S", "B/S012345678", "B1357/S02468", "B02468/S1357"]
_SAMPLE_RULES += ["B3678/S34678", "B0123478/S01234678"]

RuleText: TypeAlias = Annotated[
    str,
    Meta(
        title="Life rule",
        description="Birth and survival, such as B3/S23 or B2-a/S12",
        examples=_SAMPLE_RULES,
    ),
]


class LifeRules(Rules, frozen=True):
    rule: RuleText = LIFE

    def __post_init__(self) -> None:
        force_setattr(self, "rule", str(parse_rule(self.rule)))


def ordinary_outcomes(before: Plane, after: Plane) -> dict[int, Plane]:
    return {1: before & after, 2: ~before & after, 3: before & ~after}


def step(board: Plane, rules: LifeRules) -> Transition:
    count = neighbor_count(board)
    result = apply_life(board, count, rules.rule)
    outcome = numbered(ordinary_outcomes(board, result))
    return Transition(result, {"previous": board, "count": count, "outcome": outcome})


def input_facts(step: StepView[LifeRules], cell: Cell) -> Iterator[Fact]:
    yield state_fact("previous", "Occupancy", step.at("previous", cell))
    yield count_fact("count", "Count", step.at("count", cell))


def result_facts(array: str, step: StepView[Any], cell: Cell) -> Iterator[Fact]:
    """What the rule makes of the board in `array`."""
    rule, before, after = step.rules.rule, step.at(array, cell), step.board[cell[1], cell[0]]
    count = step.at("count", cell) if parse_rule(rule).is_totalistic else 0
    neighbors = partial(step.arrangement, array, cell)
    yield life_fact("life", rule, before, count, after, neighbors).on(AFTER)


FAMILY = Family(
    name="life",
    title="Life",
    summary="Any B/S rule; the control for the other two",
    rules=LifeRules,
    step=step,
    evidence={"previous": 1, "count": 4, "outcome": 4},
    outcomes=(EMPTY, SURVIVED, BORN, DIED),
    facts=(input_facts, partial(result_facts, "previous")),
    stage_counts={"before": "count"},
)
