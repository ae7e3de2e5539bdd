"""A pattern without a grid runs as it would on the endless plane."""

import csv
import shlex
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lifereplay import replay
from lifereplay.kernels import Grid, InputError
from lifereplay.replay import Pattern, load_scenario


def live_cells(world):
    return (np.argwhere(world.board) - np.array(world.grid.shape) // 2).tolist()


def test_the_r_pentomino_ends_as_it_is_known_to(lifereplay):
    result = lifereplay("record life --pattern r-pentomino --steps 1103 --every 1103 -o r.h5")
    assert "population 116" in result.out and not result.err


@settings(max_examples=12)
@given(
    st.sampled_from(
        [
            ("life", {}),
            ("life", {"rule": "B2/S"}),
            ("mutual-aid", {}),
            ("mutual-aid", {"support_min": 2}),
        ]
    ),
    st.integers(0, 99),
    st.integers(25, 70),
)
def test_the_run_is_that_of_a_board_that_nothing_can_cross(case, seed, steps):
    family, rules = case
    soup = Pattern(np.random.default_rng(seed).integers(0, 2, (40, 12), np.uint8))
    chosen = load_scenario(family, pattern=soup, rules=rules, steps=steps).world
    vast = load_scenario(family, pattern=soup, rules=rules, size=384).world
    assert live_cells(chosen.step(steps)) == live_cells(vast.step(steps))


def test_a_side_grows_only_when_the_pattern_would_reach_its_end():
    world = load_scenario("life", pattern="lwss").world
    reached = next(g for g in range(100, 200) if world.step(g).board[:, -1].any())
    assert load_scenario("life", pattern="lwss", steps=reached - 1).world.grid == Grid(120, 120)
    assert load_scenario("life", pattern="lwss", steps=reached).world.grid == Grid(128, 120)


def test_a_pattern_that_repeats_is_not_followed_for_ever():
    assert load_scenario("life", pattern="pulsar", steps=10**14).world.grid == Grid(120, 120)


@pytest.mark.parametrize(
    ("family", "options"),
    [
        ("life", {"size": 120}),
        ("life", {"topology": "torus"}),
        ("life", {"density": 0.01}),
        ("life", {"rules": {"rule": "B03/S23"}}),
        ("switchboard", {}),
    ],
)
def test_a_finite_world_keeps_its_board(family, options):
    scenario = load_scenario(family, pattern="lwss", steps=500, **options)
    assert scenario.world.grid == Grid(120, 120)


def test_a_scenarios_own_patterns_keep_its_default_size(tmp_path):
    (tmp_path / "s.toml").write_text('family = "life"\n[[patterns]]\nsource = "lwss"')
    assert load_scenario(tmp_path / "s.toml", steps=500).world.grid == Grid(120, 120)


def test_a_run_that_no_board_holds_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"lwss reaches the edge .* 8192x8192.*--topology"):
        replay.record("life", tmp_path / "a.h5", pattern="lwss", steps=10**6)
    assert not list(tmp_path.iterdir())


def test_a_survey_gives_a_gun_room_and_its_row_can_be_recorded(lifereplay):
    line = "survey life --pattern gosper-gun --seeds 1 --steps 900 -o s.csv"
    assert lifereplay(line).status == 0
    (row,) = csv.DictReader(Path("s.csv").read_text().splitlines())
    assert row["regime"] != "settled" and int(row["population"]) == 36 + 5 * 30
    words = shlex.split(row["record"])[1:]
    output = [] if "-o" in words else ["-o", "gun.h5"]
    assert "population 186" in lifereplay("", *words, *output, "--every", 900).out
