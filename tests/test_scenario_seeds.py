"""The bundled scenarios are what their names and comments say."""

import json
from pathlib import Path

import numpy as np
import pytest

from lifereplay.kernels import FAMILIES, World
from lifereplay.replay.scenarios.loading import bundled_scenarios, load_scenario

ROOT = Path(__file__).parents[1]


def test_every_file_is_listed_under_a_name_of_its_own():
    listed = bundled_scenarios()
    assert [each.name for each in listed] == sorted(p.stem for p in ROOT.glob("seeds/*.toml"))
    assert {each.family for each in listed} >= {"life", "mutual-aid", "switchboard"}
    assert all(each.description and each.name not in FAMILIES for each in listed)


@pytest.mark.parametrize("name", [each.name for each in bundled_scenarios()])
def test_the_name_and_the_file_give_the_same_world(name):
    by_name, by_file = load_scenario(name), load_scenario(ROOT / "seeds" / f"{name}.toml")
    assert (by_name.name, by_name.world.settings) == (by_file.name, by_file.world.settings)
    assert np.array_equal(by_name.world.board, by_file.world.board)


def test_the_first_step_has_the_four_overrides():
    evidence = load_scenario("mutual-aid-overrides").world.step().evidence
    found = {
        (int(x), int(y)): (evidence["outcome"][y, x], evidence["previous"][y, x])
        for y, x in np.argwhere(evidence["outcome"] >= 4)
    }
    assert found == {(7, 7): (4, 1), (23, 7): (4, 0), (7, 23): (5, 1), (23, 23): (5, 0)}


def test_every_sustained_regime_is_bundled():
    lines = (ROOT / "tests/vectors/regimes.jsonl").read_text().splitlines()
    sustained = [row for row in map(json.loads, lines) if row["regime"] == "sustained"]
    bundled = [load_scenario(each.name).world.settings for each in bundled_scenarios()]
    assert sustained
    for row in sustained:
        options = {key: row[key] for key in ("size", "topology", "seed", "density", "rules")}
        assert World.create(row["family"], **options).settings in bundled


def test_the_periodic_scenario_runs_to_its_extinction():
    scenario = load_scenario("switchboard-periodic")
    assert scenario.world.step(127).population > 0
    assert scenario.world.step(128).population == 0
    assert scenario.steps >= 128
