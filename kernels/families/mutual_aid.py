"""Mutual Aid: Life's proposal for a cell can be overridden by its neighbors' proposals."""

from collections.abc import Iterator
from typing import Annotated

from msgspec import Meta

from ..errors import InputError
from ..explanation import AFTER, Fact, Outline, count_fact, life_fact, state, state_fact
from ..family import Counter, Family, Outcome, StepView, Transition
from ..grid import Cell
from ..life_rule import LIFE
from ..planes import Plane, apply_life, choose, neighbor_count, numbered, switch
from ..rules import Rules
from .life import BORN, DIED, EMPTY, SURVIVED, ordinary_outcomes

SUPPORT = Outcome("support", "#00ffff", alive=True)  # cyan
DRAIN = Outcome("drain", "#ffbf00", alive=False)  # amber


class MutualAidRules(Rules, frozen=True):
    support_min: Annotated[
        int,
        Meta(ge=1, le=8, title="Support minimum", description="This forecast or more grants life"),
    ] = 8
    drain_max: Annotated[
        int,
        Meta(ge=0, le=7, title="Drain maximum", description="This forecast or less forces death"),
    ] = 0
    support_birth: Annotated[bool, Meta(title="Support applies to dead cells")] = True
    support_survival: Annotated[bool, Meta(title="Support applies to live cells")] = True
    drain_birth: Annotated[bool, Meta(title="Drain applies to dead cells")] = True
    drain_survival: Annotated[bool, Meta(title="Drain applies to live cells")] = True

    def __post_init__(self) -> None:
        if self.drain_max >= self.support_min:
            raise InputError(
                f"drain_max ({self.drain_max}) must be below support_min ({self.support_min})",
                "lower drain_max or raise support_min",
            )


def step(board: Plane, rules: MutualAidRules) -> Transition:
    count = neighbor_count(board)
    proposal = apply_life(board, count, LIFE)
    forecast = neighbor_count(proposal)

    support_on = choose(board, switch(rules.support_survival), switch(rules.support_birth))
    drain_on = choose(board, switch(rules.drain_survival), switch(rules.drain_birth))
    support = forecast.at_least(rules.support_min) & support_on
    drain = forecast.at_most(rules.drain_max) & drain_on
    result = (proposal | support) & ~drain

    overrides = {4: support & ~proposal, 5: drain & proposal}
    return Transition(
        result,
        {
            "previous": board,
            "proposal": proposal,
            "count": count,
            "forecast": forecast,
            "outcome": numbered(ordinary_outcomes(board, proposal) | overrides),
        },
    )


def facts(step: StepView[MutualAidRules], cell: Cell) -> Iterator[Fact]:
    before, proposal, forecast = (step.at(a, cell) for a in ("previous", "proposal", "forecast"))
    yield state_fact("previous", "Occupancy", before)
    yield count_fact("count", "Count", step.at("count", cell))
    yield life_fact("proposal", LIFE, before, step.at("count", cell), proposal).on("proposal")
    yield Fact("forecast", "Forecast", forecast, _proposed(forecast), "proposal")

    clause, reason = _matching_clause(step.rules, forecast)
    yield Fact("clause", "Clause", clause, f"{clause}: {reason}", AFTER)
    effect, words = _effect(step.rules, clause, before, proposal)
    yield Fact("effect", "Effect", effect, words, AFTER)


def event(step: StepView[MutualAidRules], cell: Cell) -> str | None:
    outcome = step.at("outcome", cell)
    if outcome not in (4, 5):
        return None
    was_alive, reason = step.at("previous", cell), _proposed(step.at("forecast", cell))
    if outcome == 4:
        return f"{'kept alive' if was_alive else 'brought to life'} by support, with {reason}"
    return f"{'killed' if was_alive else 'kept from birth'} by drain, with {reason}"


def _proposed(forecast: int) -> str:
    return f"{forecast} of its neighbors proposed alive"


def _matching_clause(rules: MutualAidRules, forecast: int) -> tuple[str, str]:
    if forecast >= rules.support_min:
        return "support", f"{forecast} is at least {rules.support_min}"
    if forecast <= rules.drain_max:
        return "drain", f"{forecast} is at most {rules.drain_max}"
    return "none", f"{forecast} is between {rules.drain_max} and {rules.support_min}"


def _effect(rules: MutualAidRules, clause: str, before: int, proposal: int) -> tuple[str, str]:
    if clause == "none":
        return "none", "the proposal stands"
    gate = f"{clause}_{'survival' if before else 'birth'}"
    if not getattr(rules, gate):
        return "switched off", f"{clause} is switched off for {state(before)} cells ({gate})"
    if (clause == "support") == bool(proposal):
        return "agrees", f"{clause} agrees with the proposal"
    return "override", f"{clause} overrides the proposal"


def outlines(step: StepView[MutualAidRules], cell: Cell) -> Iterator[Outline]:
    dead, alive = (step.ring(cell, where=("proposal", value)) for value in (0, 1))
    yield Outline("outer", "outer inputs", "#ee82ee", step.ring(cell, 2), dashed=True)  # violet
    yield Outline("neighbors", "neighbors", "#00ffff", step.ring(cell))
    yield Outline("forecast_dead", "proposed dead", "#808080", dead, stage="proposal")
    yield Outline("forecast_alive", "proposed alive", SUPPORT.color, alive, stage="proposal")


FAMILY = Family(
    name="mutual-aid",
    title="Mutual Aid",
    summary="Life, with support and drain from the neighbors' forecasts",
    rules=MutualAidRules,
    step=step,
    evidence={"previous": 1, "proposal": 1, "count": 4, "forecast": 4, "outcome": 4},
    outcomes=(EMPTY, SURVIVED, BORN, DIED, SUPPORT, DRAIN),
    facts=facts,
    outlines=outlines,
    counters=(Counter("overrides", "override", "outcome", (4, 5), departure=True),),
    stages=(("before", "previous"), ("proposal", "proposal")),
    stage_counts={"before": "count", "proposal": "forecast"},
    event=event,
)
