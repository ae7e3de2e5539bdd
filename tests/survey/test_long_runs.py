"""The regimes of the vectors and of every bundled scenario, over 2000 Steps."""

import json
from pathlib import Path

import pytest

from lifereplay import replay

VECTORS = (Path(__file__).parents[1] / "vectors" / "regimes.jsonl").read_text().splitlines()
MEASURES = ("regime", "settled_at", "period", "abrupt_changes")
# Over seeds 1 to 100, as docs/regimes.md reports: regimes, median settled_at, abrupt changes.
SCENARIOS = {
    "life-control": ({"settled": 72, "quiet": 14, "sustained": 14}, 1062, 0),
    "mutual-aid-bounded": ({"settled": 100}, 233, 0),
    "mutual-aid-bursty": ({"settled": 8, "sustained": 92}, 138, 37138),
    "mutual-aid-defaults": ({"settled": 100}, 391, 0),
    "mutual-aid-overrides": ({"settled": 100}, 6, 0),
    "mutual-aid-sustained": ({"sustained": 100}, None, 4),
    "switchboard-bursty": ({"sustained": 100}, None, 4017),
    "switchboard-neighbor": ({"sustained": 100}, None, 0),
    "switchboard-periodic": ({"extinct": 100}, 128, 258),
    "switchboard-shuffled": ({"sustained": 100}, None, 0),
}


@pytest.fixture(params=range(len(VECTORS)))
def vector(request):
    vector = json.loads(VECTORS[request.param])
    options = {key: vector[key] for key in ("size", "topology", "density", "steps", "rules")}
    return vector["family"], vector["seed"], options, [vector[key] for key in MEASURES]


def test_vectors_in_a_survey(vector):
    family, seed, options, expected = vector
    (row,) = replay.survey(family, seeds=seed, **options).rows
    assert [row[key] for key in MEASURES] == expected


@pytest.mark.parametrize("every", [1, 300])
def test_vectors_in_a_replay(vector, every, tmp_path):
    family, seed, options, expected = vector
    found = replay.info(
        replay.record(family, tmp_path / "run.h5", seed=seed, every=every, **options)
    ).regime
    assert [found.name, found.settled_at, found.period, found.abrupt_changes] == expected


@pytest.mark.parametrize("name", [each.name for each in replay.bundled_scenarios()])
def test_each_scenario_keeps_its_measured_regime(name):
    survey = replay.survey(name)
    (group,) = survey.groups
    regimes = {regime: group.regimes[regime] for regime in survey.regimes}
    abrupt_changes = sum(row["abrupt_changes"] for row in survey.rows)
    assert (regimes, group.settled_at, abrupt_changes) == SCENARIOS[name]


def test_support_is_rare_under_the_defaults():
    (group,) = replay.survey("mutual-aid-defaults").groups
    assert group.means["support_overrides"] == pytest.approx(47.99)
    assert group.means["drain_overrides"] == pytest.approx(1613.72)
