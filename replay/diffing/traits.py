"""What the differing cells of a Step have in common, and few other cells do."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ...kernels import Cells, World
from ...kernels.grid import Mask
from .surroundings import AT, Indexes, Range, Surroundings, place_words, ranges

_MOST_WRONG, _MOST_OTHERS = 2_000, 16_000
_COMMONEST = (0.8, 0.5, 0.4)
"""For each trait in turn, the largest share of the remaining right cells that may have it too."""
_CHANCE = 0.01
_WRONG_CELLS_PER_CAUSE = 3
"""Mistakes come in clumps, so that several wrong cells count as one observation."""


class Sample(NamedTuple):
    world: World
    """After a Step, with all its evidence."""
    wrong: Mask


class _Trait(NamedTuple):
    within: Range
    name: str
    values: tuple[int, ...]

    def holds(self, table: Cells) -> Mask:
        return np.asarray(np.isin(np.arange(16), self.values).take(table).any(axis=1))


class _Cells:
    """Cells of several samples, at most about `most`, looked at as one table."""

    def __init__(self, samples: Sequence[Sample], wrong: bool, most: int) -> None:
        counts = [np.count_nonzero(s.wrong) if wrong else s.wrong.size for s in samples]
        share = min(1, most / max(1, sum(counts)))
        chosen = [(s.world, _chosen(s.wrong.ravel(), wrong, share)) for s in samples]
        self.count = sum(len(cells) for _, cells in chosen)
        self._around = {
            within: [Surroundings(world, cells, within) for world, cells in chosen]
            for within in ranges(samples[0].world)
        }

    def table(self, within: Range, name: str) -> Cells:
        return np.concatenate([part.values(name) for part in self._around[within]])


def _chosen(mask: Mask, wrong: bool, share: float) -> Indexes:
    draw = np.random.default_rng(0).integers
    if wrong:
        cells = np.flatnonzero(mask)
        return cells if share == 1 else cells[draw(len(cells) or 1, size=int(len(cells) * share))]
    cells = np.arange(len(mask)) if share == 1 else draw(len(mask), size=int(len(mask) * share))
    return cells[~mask[cells]]


def shared_traits(samples: Sequence[Sample]) -> list[str]:
    """Phrases such as `only where trigger is Both`, the most telling first.

    The samples have one family and topology. What chance would explain is left out.
    """
    if not any(sample.wrong.any() for sample in samples):
        return []
    wrong, others = _Cells(samples, True, _MOST_WRONG), _Cells(samples, False, _MOST_OTHERS)
    candidates = {
        trait: trait.holds(table)
        for within, name, found in _common_values(samples[0].world, wrong)
        for table in [others.table(within, name)]
        for trait in (_Trait(within, name, values) for values in found)
    }
    return [_words(trait, samples) for trait in _telling(candidates, wrong.count, others.count)]


def _common_values(
    world: World, wrong: _Cells
) -> Iterator[tuple[Range, str, list[tuple[int, ...]]]]:
    """For each range and each array or place, the sets of values that every wrong cell meets."""
    places = place_words(world)
    for within in ranges(world):
        for name in [*reversed(list(world.evidence or ())), *places]:
            table = wrong.table(within, name)
            met = tuple(np.flatnonzero(np.bincount(table.ravel())).tolist())
            options: list[tuple[int, ...]] = (
                [(1,)] if name in places else [(value,) for value in met]
            )
            if within == AT and name not in places and 1 < len(met) <= wrong.count // 4:
                options = [met]
            if found := [v for v in options if _Trait(within, name, v).holds(table).all()]:
                yield within, name, found


def _telling(candidates: dict[_Trait, Mask], wrong: int, others: int) -> Iterator[_Trait]:
    """Each trait in turn that rules out the most of the right cells that are left."""
    left = np.ones(others, bool)
    for commonest in _COMMONEST:
        total = np.count_nonzero(left)
        shares = {
            trait: (np.count_nonzero(holds & left) + 1) / (total + 1)
            for trait, holds in candidates.items()
        }
        telling = [
            t
            for t, share in shares.items()
            if share <= commonest and _beyond_chance(t, share, wrong)
        ]
        if not telling:
            return
        best = min(telling, key=lambda trait: shares[trait] * (1 if trait.within == AT else 2))
        left &= candidates[best]
        yield best


def _beyond_chance(trait: _Trait, share: float, wrong: int) -> bool:
    observations = wrong if trait.within == AT else wrong / _WRONG_CELLS_PER_CAUSE
    return bool(share**observations <= _CHANCE)


def _words(trait: _Trait, samples: Sequence[Sample]) -> str:
    within, name, values = trait
    if place := place_words(samples[0].world).get(name):
        return f"only {within.words}{place}"
    labels = [_label(name, value, samples) for value in values]
    return f"only {within.words}where {name} is {alternatives(labels)}"


def _label(name: str, value: int, samples: Sequence[Sample]) -> object:
    """The family's word for an array's value, or else the value."""
    for world, _ in samples:
        step = world.last_step()
        if name == "outcome":
            return world.family.outcome_label(value)
        if step and (holds := step.evidence[name] == value).any():
            y, x = divmod(int(holds.argmax()), world.grid.width)
            for fact in (f for facts in world.family.fact_functions for f in facts(step, (x, y))):
                if fact.key == name and isinstance(fact.value, str):
                    return fact.value
                if fact.key == name and fact.text in ("alive", "dead"):
                    return fact.text
            break
    return value


def alternatives(values: Sequence[object]) -> str:
    """Such as `a, b or c`; a run of whole numbers reads `2 to 5`."""
    first, last = values[0], values[-1]
    if (
        isinstance(first, int)
        and len(values) > 2
        and [*values] == [*range(first, first + len(values))]
    ):
        return f"{first} to {last}"
    return " or ".join(filter(None, [", ".join(map(str, values[:-1])), str(last)]))
