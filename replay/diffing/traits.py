"""What the differing cells of a Step have in common, and few other cells do."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ...kernels import Cells, World
from ...kernels.grid import Mask
from .surroundings import AT, Indexes, Vicinity, surroundings, vicinities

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
    within: Vicinity
    name: str
    """An evidence array, or the words for a place."""
    values: tuple[int, ...]

    def holds(self, table: Cells) -> Mask:
        return np.asarray(np.isin(np.arange(16), self.values).take(table).any(axis=1))


def _tables(samples: Sequence[Sample], wrong: bool, most: int) -> dict[tuple[Vicinity, str], Cells]:
    """The `surroundings` of the samples' wrong or right cells, of at most about `most` in all."""
    counts = [np.count_nonzero(s.wrong) if wrong else s.wrong.size for s in samples]
    share = min(1, most / max(1, sum(counts)))
    chosen = [(s.world, _chosen(s.wrong.ravel(), wrong, share)) for s in samples]
    tables: dict[tuple[Vicinity, str], Cells] = {}
    for within in vicinities(samples[0].world):
        parts = [surroundings(world, cells, within) for world, cells in chosen]
        tables |= {(within, name): np.concatenate([p[name] for p in parts]) for name in parts[0]}
    return tables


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
    wrong, others = _tables(samples, True, _MOST_WRONG), _tables(samples, False, _MOST_OTHERS)
    arrays = samples[0].world.family.evidence
    candidates = {
        trait: trait.holds(others[within, name])
        for (within, name), table in wrong.items()
        for trait in _possible_traits(within, name, table, is_place=name not in arrays)
        if trait.holds(table).all()
    }
    counts = (len(next(iter(tables.values()))) for tables in (wrong, others))
    return [_words(trait, samples) for trait in _telling(candidates, *counts)]


def _possible_traits(within: Vicinity, name: str, table: Cells, is_place: bool) -> list[_Trait]:
    """One for each value in the wrong cells' table, or one for a few that they hold themselves."""
    met = (1,) if is_place else tuple(np.flatnonzero(np.bincount(table.ravel())).tolist())
    if within == AT and 1 < len(met) <= len(table) // 4:
        return [_Trait(within, name, met)]
    return [_Trait(within, name, (value,)) for value in met]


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
    if name not in samples[0].world.family.evidence:
        return f"only {within.words}{name}"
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
