"""Tells whether two circuits that are written differently take the same Steps."""

from functools import lru_cache

import numpy as np

from ..engine.circuit import telling_generations
from ..engine.stepper import Stepper
from ..engine.tracing import circuit_of
from ..family import AnyFamily
from ..grid import Grid
from ..opening import seeded_matching, soup
from ..packing import pack
from ..rules import Rules
from ..settings import Settings

_SIDE, _BANDS, _STEPS = 256, 8, 4

Rule = tuple[AnyFamily, Rules]


@lru_cache(maxsize=64)
def steps_alike(one: Rule, other: Rule) -> bool:
    """Tried on soups from sparse to dense, on both topologies, with any of the clocks due.

    The families declare the same arrays, and every one is compared.
    """
    arrays = tuple(one[0].arrays)
    clocks = [clock for rule in (one, other) for clock in circuit_of(*rule, arrays).clocks]
    grids = Grid(_SIDE, _SIDE, "torus"), Grid(_SIDE, _SIDE, "bounded")
    return all(
        _steps(one, grid, first) == _steps(other, grid, first)
        for grid in grids
        for first in telling_generations(clocks)
    )


def _steps(rule: Rule, grid: Grid, first: int) -> dict[str, bytes]:
    """The arrays of a few Steps, of which the first makes generation `first`."""
    family, rules = rule
    band = Grid(_SIDE, _SIDE // _BANDS)
    board = np.concatenate([soup(band, n, (n + 0.5) / _BANDS) for n in range(_BANDS)])
    matching = seeded_matching(grid, 0) if family.matched else None
    settings = Settings(rules, grid, None, None, "")
    stepper = Stepper(family, settings, matching, pack(board), first - 1)
    return {
        name: each.tobytes() for name, each in stepper.arrays(range(first, first + _STEPS)).items()
    }
