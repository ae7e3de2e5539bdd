"""Finds whether a shape comes back when it is alone, and which of its parts need each other."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import combinations

from ...engine.stepper import FINGERPRINT, POPULATION
from .open_rule import LocalRule
from .shapes import Shape, drawn, joined, moved, pieces, widened

MAX_PERIOD = 256
_ROOM_TO_GROW = 24
_CONFIRMING_STEPS = 16


@dataclass(frozen=True)
class Cycle:
    phases: tuple[Shape, ...]
    shift: int
    """What a period adds to each cell."""

    @property
    def period(self) -> int:
        return len(self.phases)

    def at(self, step: int) -> Shape:
        laps, phase = divmod(step, self.period)
        return moved(self.phases[phase], laps * self.shift)

    def obeys(self, rule: LocalRule) -> bool:
        return all(rule.next_shape(self.at(t)) == self.at(t + 1) for t in range(self.period))


def cycle_of(shape: Shape, rule: LocalRule) -> Cycle | None:
    if not _may_come_back(shape, rule):
        return None
    phases = [shape]
    while len(phases) <= MAX_PERIOD and (phase := rule.next_shape(phases[-1])):
        if moved(shape, shift := min(phase) - min(shape)) == phase:
            return Cycle(tuple(phases), shift)
        phases.append(phase)
    return None


def _may_come_back(shape: Shape, rule: LocalRule) -> bool:
    """Rules out nearly every active shape in one call of the engine."""
    board, _ = drawn(shape, _ROOM_TO_GROW)
    steps = MAX_PERIOD + _CONFIRMING_STEPS
    counts = rule.counts(board, steps)
    if len(counts) <= steps:  # It has settled, so no new board is to come.
        return counts[0, FINGERPRINT] in counts[1:, FINGERPRINT]
    populations = counts[:, POPULATION]
    (periods,) = (populations[: MAX_PERIOD + 1] == len(shape)).nonzero()
    series = populations.tolist()
    return any(series[period:] == series[:-period] for period in periods[1:].tolist())


def independent_parts(whole: Cycle, rule: LocalRule) -> list[Shape]:
    """The first phase, divided into parts that never touch and that each run the same alone."""
    parts, following = pieces(whole.phases[0]), cache(rule.next_shape)
    while len(parts) > 1 and (bound := _bound_parts(parts, whole, following, rule.radius)):
        rest = [part for index, part in enumerate(parts) if index not in bound]
        parts = [joined(parts[index] for index in bound), *rest]
    return parts


def _bound_parts(
    parts: list[Shape], whole: Cycle, following: Callable[[Shape], Shape], radius: int
) -> tuple[int, ...]:
    """The indices of some parts that belong together, if any do."""
    now = parts
    for step in range(1, whole.period + 1):
        before, now = now, list(map(following, now))
        if wrong := joined(now) ^ whole.at(step):
            return _fewest_that_mend(min(wrong), before, following, radius)
        if touching := _first_overlap(list(map(widened, now)), now):
            return touching
    # A spark is a piece of its own, but another piece makes it anew.
    return _first_overlap(now, [moved(part, whole.shift) for part in parts])


def _fewest_that_mend(
    cell: int, parts: list[Shape], following: Callable[[Shape], Shape], radius: int
) -> tuple[int, ...]:
    """The fewest parts that, stepped as one, change what the separate parts make of `cell`."""
    inputs = widened(frozenset([cell]), radius)
    near = tuple(index for index, part in enumerate(parts) if part & inputs)
    makers = {index for index in near if cell in following(parts[index])}
    for size in range(2, len(near)):
        for chosen in combinations(near, size):
            together = following(joined(parts[index] for index in chosen))
            if (cell in together or bool(makers.difference(chosen))) != bool(makers):
                return chosen
    return near


def _first_overlap(these: list[Shape], those: list[Shape]) -> tuple[int, ...]:
    """Two different indices whose shapes, one from each list, share a cell."""
    owners = {cell: index for index, shape in enumerate(those) for cell in shape}
    pairs = ((i, owners.get(cell, i)) for i, shape in enumerate(these) for cell in shape)
    return next((pair for pair in pairs if pair[0] != pair[1]), ())
