"""A pattern without a grid runs as it would on the endless plane."""

import csv
import shlex
import shutil
from pathlib import Path

import h5py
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


def files():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


def test_step_refuses_to_reach_the_edge_and_both_ways_on_work(lifereplay):
    lifereplay("record life --pattern lwss --steps 50 -o a.h5")
    assert lifereplay("step a.h5 -n 20").status == 0
    before = files()
    for line in ("step a.h5 -n 130", "step a.h5 -n 130 -o b.h5"):
        refused = lifereplay(line)
        assert refused.status == 2 and files() == before
        assert "--steps 200" in refused.err and "--topology" in refused.err
    assert list(before) == ["a.h5"]
    assert "population 9" in lifereplay("record life --pattern lwss --steps 200 -o b.h5").out
    assert lifereplay("step a.h5 -n 130 --topology torus").status == 0
    assert lifereplay("step a.h5 -n 300").status == 0


@pytest.mark.parametrize("edit", ["--paint 0,0=1", "--set rule=B03/S23", "--set rule=B1/S -n 70"])
def test_so_it_does_after_an_edit_that_leads_there(lifereplay, edit):
    lifereplay("record life --pattern block --steps 2 -o a.h5")
    assert "reaches the edge" in lifereplay(f"step a.h5 {edit}").err


def test_a_branch_and_a_recovered_replay_still_refuse(lifereplay):
    def fail(done, total):
        if Path("a.h5.partial").exists():
            raise MemoryError

    with pytest.raises(MemoryError):
        replay.record("life", "a.h5", pattern="lwss", steps=100, progress=fail)
    assert lifereplay("recover a.h5.partial").status == 0
    assert lifereplay("step a.h5 --at 3 -o b.h5").status == 0
    for name in ("a.h5", "b.h5"):
        assert "reaches the edge" in lifereplay(f"step {name} -n 200").err


def test_the_mark_changes_no_digest_and_a_replay_without_it_steps_on(lifereplay):
    lifereplay("record life --pattern lwss --steps 9 -o a.h5")
    lifereplay("record life --pattern lwss --steps 9 --size 120 -o finite.h5")
    shutil.copy("a.h5", "old.h5")
    with h5py.File("old.h5", "r+") as old, h5py.File("finite.h5") as finite:
        assert old.attrs.pop("open_plane") == 1
        assert old.attrs["digest"] == finite.attrs["digest"]
    for name in ("old.h5", "finite.h5"):
        assert lifereplay(f"step {name} -n 200").status == 0
