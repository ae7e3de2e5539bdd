"""Truce: Life, but a cell is spared when too many of its neighbors are dying too.

lifereplay record examples/truce.py -o truce.h5 --set mourners=4
"""

from typing import Annotated

from msgspec import Meta

from lifereplay import kernels
from lifereplay.kernels import Counter, Fact, Outcome, Outline
from lifereplay.kernels.explanation import count_fact, life_fact, state_fact
from lifereplay.kernels.planes import apply_life, neighbor_count, numbered


class TruceRules(kernels.Rules, frozen=True):
    mourners: Annotated[int, Meta(ge=1, le=8, title="Dying neighbors that spare a cell")] = 5


def step(board, rules):
    count = neighbor_count(board)
    proposal = apply_life(board, count, "B3/S23")
    dying = board & ~proposal
    toll = neighbor_count(dying)
    spared = dying & toll.at_least(rules.mourners)
    return kernels.Transition(
        proposal | spared,
        {
            "previous": board,
            "count": count,
            "proposal": proposal,
            "dying": dying,
            "toll": toll,
            "outcome": numbered({1: proposal, 2: dying, 3: spared}),
        },
    )


def facts(step, cell):
    before, count, toll = (step.at(name, cell) for name in ("previous", "count", "toll"))
    yield state_fact("previous", "Occupancy", before)
    yield count_fact("count", "Count", count)
    yield life_fact("proposal", "B3/S23", before, count, step.at("proposal", cell)).on("proposal")
    words = f"{toll} of its neighbors dying; {step.rules.mourners} would spare it"
    yield Fact("toll", "Toll", toll, words, stage="proposal")


def outlines(step, cell):
    yield Outline("outer", "outer inputs", "#ee82ee", step.ring(cell, 2), dashed=True)
    yield Outline("neighbors", "neighbors", "#00ffff", step.ring(cell))
    dying = step.ring(cell, where=("dying", 1))
    yield Outline("dying", "dying neighbors", "#ff7f50", dying, stage="proposal")


def event(step, cell):
    if step.at("outcome", cell) == 3:
        return f"spared by a truce, with {step.at('toll', cell)} of its neighbors dying"
    return None


kernels.register(
    kernels.Family(
        name="truce",
        title="Truce",
        summary="Life, but a cell is spared when enough of its neighbors are dying",
        rules=TruceRules,
        step=step,
        evidence={"previous": 1, "count": 4, "proposal": 1, "dying": 1, "toll": 4, "outcome": 4},
        outcomes=(
            Outcome("empty", "#101418", alive=False),
            Outcome("alive", "#00ff00", alive=True),
            Outcome("died", "#ff7f50", alive=False),
            Outcome("spared", "#00ffff", alive=True),
        ),
        facts=facts,
        outlines=outlines,
        event=event,
        counters=(Counter("truces", "truce", "outcome", (3,), departure=True),),
        stages=(("before", "previous"), ("proposal", "proposal")),
        stage_counts={"before": "count", "proposal": "toll"},
    )
)
