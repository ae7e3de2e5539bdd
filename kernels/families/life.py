"""Life under any B/S rule: the control that the other families are compared with."""

from collections.abc import Iterator
from functools import partial
from typing import Annotated, TypeAlias

from msgspec import Meta
from msgspec.structs import force_setattr

from ..explanation import Fact, count_fact, life_fact, state_fact
from ..family import Family, Outcome, StepView, Transition
from ..grid import Cell
from ..life_rule import LIFE, parse_rule
from ..planes import Plane, apply_life, neighbor_count, numbered
from ..rules import Rules

EMPTY = Outcome("empty", "#101418", alive=False)
SURVIVED = Outcome("survived", "#00ff00", alive=True)  # lime
BORN = Outcome("born", "#fffdd0", alive=True)  # cream
DIED = Outcome("died", "#ff7f50", alive=False)  # coral

RuleText: TypeAlias = Annotated[
    str, Meta(title="Life rule", description="Birth and survival, such as B3/S23 or B2-a/S12")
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


def facts(step: StepView[LifeRules], cell: Cell) -> Iterator[Fact]:
    before, count = step.at("previous", cell), step.at("count", cell)
    yield state_fact("previous", "Occupancy", before)
    yield count_fact("count", "Count", count)
    after, neighbors = step.board[cell[1], cell[0]], partial(step.arrangement, "previous", cell)
    yield life_fact("life", step.rules.rule, before, count, after, neighbors)


FAMILY = Family(
    name="life",
    title="Life",
    summary="Any B/S rule; the control for the other two",
    rules=LifeRules,
    step=step,
    evidence={"previous": 1, "count": 4, "outcome": 4},
    outcomes=(EMPTY, SURVIVED, BORN, DIED),
    facts=facts,
)
