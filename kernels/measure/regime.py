"""What a run does in the long term, by the definitions in docs/regimes.md."""

from typing import Literal, TypeAlias, get_args

import msgspec
import numpy as np

from ..engine.stepper import CHANGED, POPULATION
from .counts import Tally

RegimeName: TypeAlias = Literal["extinct", "settled", "quiet", "sustained", "too short"]
REGIMES: tuple[RegimeName, ...] = get_args(RegimeName)

BLOCK_STEPS = 100
SUSTAINED_PERCENT = 2
OPENING_STEPS = 10
ABRUPT_PERCENT_OF_CELLS, ABRUPT_PERCENT_OF_POPULATION = 1, 25


class Regime(msgspec.Struct, frozen=True):
    name: RegimeName
    steps: int
    settled_at: int | None
    period: int | None
    abrupt_changes: int
    abrupt_at: tuple[int, ...]
    """The generation that each abrupt change produced."""
    activity: float | None
    """The share of cells that change in a Step, averaged over the second half."""

    def __str__(self) -> str:
        name = self.name + ("" if self.settled_at is None else f" at generation {self.settled_at}")
        period = [f"period {self.period}"] if self.name == "settled" else []
        changes = f"{self.abrupt_changes:,} abrupt change{'s' * (self.abrupt_changes != 1)}"
        activity = [] if self.activity is None else [f"activity {self.activity:.1%}"]
        return ", ".join([name, *period, changes, *activity])


def classify(tally: Tally) -> Regime:
    abrupt_at = _abrupt_changes(tally)
    return Regime(
        name=_name(tally),
        steps=tally.steps,
        settled_at=tally.world.generation + tally.cycle.start if tally.cycle else None,
        period=tally.cycle.period if tally.cycle else None,
        abrupt_changes=len(abrupt_at),
        abrupt_at=abrupt_at,
        activity=_activity(tally),
    )


def _name(tally: Tally) -> RegimeName:
    if tally.extinct:
        return "extinct"
    if tally.cycle:
        return "settled"
    blocks = tally.steps // 2 // BLOCK_STEPS
    if not blocks:
        return "too short"
    changed = tally.counts[-blocks * BLOCK_STEPS :, CHANGED].reshape(blocks, BLOCK_STEPS)
    quietest, possible = int(changed.sum(axis=1).min()), BLOCK_STEPS * tally.world.grid.cells
    return "sustained" if 100 * quietest >= SUSTAINED_PERCENT * possible else "quiet"


def _abrupt_changes(tally: Tally) -> tuple[int, ...]:
    last = tally.cycle.end if tally.cycle else tally.steps
    population = tally.counts[OPENING_STEPS : last + 1, POPULATION].astype(np.int64)
    before, after = population[:-1], population[1:]
    change = 100 * np.abs(after - before)
    abrupt = (change >= ABRUPT_PERCENT_OF_CELLS * tally.world.grid.cells) & (
        change >= ABRUPT_PERCENT_OF_POPULATION * np.maximum(before, after)
    )
    return tuple((np.flatnonzero(abrupt) + tally.world.generation + OPENING_STEPS + 1).tolist())


def _activity(tally: Tally) -> float | None:
    if not tally.steps:
        return None
    half = tally.steps // 2
    changed = tally.total(CHANGED, tally.steps) - tally.total(CHANGED, half)
    return round(changed / ((tally.steps - half) * tally.world.grid.cells), 6)
