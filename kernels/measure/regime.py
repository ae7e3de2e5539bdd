"""What a run does in the long term, by the definitions in docs/regimes.md."""

from typing import Literal, TypeAlias, get_args

import msgspec
import numpy as np

from .counts import CHANGED, POPULATION, Tally
from .course import Course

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


def classify(course: Course, tally: Tally) -> Regime:
    abrupt_at = _abrupt_changes(course, tally)
    return Regime(
        name=_name(course, tally),
        steps=course.steps,
        settled_at=course.generation + tally.cycle.start if tally.cycle else None,
        period=tally.cycle.period if tally.cycle else None,
        abrupt_changes=len(abrupt_at),
        abrupt_at=abrupt_at,
        activity=_activity(course, tally),
    )


def _name(course: Course, tally: Tally) -> RegimeName:
    if tally.extinct:
        return "extinct"
    if tally.cycle:
        return "settled"
    blocks = course.steps // 2 // BLOCK_STEPS
    if not blocks:
        return "too short"
    changed = tally.counts[CHANGED, -blocks * BLOCK_STEPS :].reshape(blocks, BLOCK_STEPS)
    quietest, possible = int(changed.sum(axis=1).min()), BLOCK_STEPS * course.stepper.grid.cells
    return "sustained" if 100 * quietest >= SUSTAINED_PERCENT * possible else "quiet"


def _abrupt_changes(course: Course, tally: Tally) -> tuple[int, ...]:
    last = tally.cycle.end if tally.cycle else course.steps
    population = tally.counts[POPULATION, OPENING_STEPS : last + 1].astype(np.int64)
    before, after = population[:-1], population[1:]
    change = 100 * np.abs(after - before)
    abrupt = (change >= ABRUPT_PERCENT_OF_CELLS * course.stepper.grid.cells) & (
        change >= ABRUPT_PERCENT_OF_POPULATION * np.maximum(before, after)
    )
    return tuple((np.flatnonzero(abrupt) + course.generation + OPENING_STEPS + 1).tolist())


def _activity(course: Course, tally: Tally) -> float | None:
    if not course.steps:
        return None
    half = course.steps // 2
    changed = tally.total(CHANGED, course.steps) - tally.total(CHANGED, half)
    return round(changed / ((course.steps - half) * course.stepper.grid.cells), 6)
