"""Each built-in behaves as the pattern of its name is known to."""

import numpy as np
import pytest

from lifereplay.replay.patterns import BUILTIN_PATTERNS, read_pattern
from lifereplay.replay.scenarios.loading import load_scenario

# The period, and the move in x and y that it brings.
RECURRING = {
    "block": (1, 0, 0),
    "beehive": (1, 0, 0),
    "loaf": (1, 0, 0),
    "boat": (1, 0, 0),
    "eater": (1, 0, 0),
    "blinker": (2, 0, 0),
    "toad": (2, 0, 0),
    "beacon": (2, 0, 0),
    "pulsar": (3, 0, 0),
    "pentadecathlon": (15, 0, 0),
    "glider": (4, 1, 1),
    "lwss": (4, 2, 0),
    "mwss": (4, 2, 0),
    "hwss": (4, 2, 0),
}
# A generation, and the population then on the open plane.
GROWING = {
    "r-pentomino": (1103, 116),
    "pi-heptomino": (173, 55),
    "diehard": (130, 0),
    "acorn": (300, 178),
    "gosper-gun": (300, 36 + 10 * 5),
}


def test_every_builtin_is_checked():
    assert {*RECURRING, *GROWING} == set(BUILTIN_PATTERNS)


@pytest.mark.parametrize("name", RECURRING)
def test_period_and_move(name):
    period, dx, dy = RECURRING[name]
    world = load_scenario("life", pattern=name, size=24).world
    moved = np.roll(world.board, (dy, dx), axis=(0, 1))
    matches = [np.array_equal(world.step(n).board, moved) for n in range(1, period + 1)]
    assert matches == [False] * (period - 1) + [True]


@pytest.mark.parametrize("name", GROWING)
def test_later_population(name):
    generation, population = GROWING[name]
    world = load_scenario("life", pattern=name, size=640).world
    assert world.step(generation).population == population


@pytest.mark.parametrize(
    ("typed", "name"),
    [("LWSS", "lwss"), ("R_Pentomino", "r-pentomino"), ("Gosper glider gun", "gosper-gun")],
)
def test_names_as_people_type_them(typed, name):
    assert read_pattern(typed).name == name
