"""`info` on edited, strided, imported and damaged replays."""

import json
import subprocess
import sys

import h5py
import numpy as np
import pytest

from lifereplay import cli, replay
from lifereplay.replay import DamagedReplay, InputError


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run.h5"


def blinker(horizontal=True):
    board = np.zeros((7, 9), np.uint8)
    board[(3, slice(2, 5)) if horizontal else (slice(2, 5), 3)] = 1
    return board


@pytest.mark.parametrize("every", [1, 7])
def test_the_regime_is_counted_from_the_last_edit(path, every):
    replay.record("life", path, pattern="glider", size=9, steps=50, every=every)
    assert replay.info(path).regime.period == 36
    replay.step(path, 0, rules={"rule": "B/S"})
    assert replay.info(path).regime.name == "too short"
    replay.step(path, 9)
    regime = replay.info(path).regime
    assert (regime.name, regime.settled_at, regime.steps) == ("extinct", 51, 9)


def test_an_import_keeps_its_generations(path):
    replay.import_run([blinker(), blinker(False), blinker()], path, family="life", generation=40)
    regime = replay.info(path).regime
    assert (regime.name, regime.settled_at, regime.period) == ("settled", 40, 2)


def test_an_import_that_leaves_its_cycle_is_read_to_the_end(path):
    boards = [blinker(), blinker(False)] * 200 + [np.zeros((7, 9), np.uint8)]
    replay.import_run(boards, path, family="life")
    regime = replay.info(path).regime
    assert (regime.name, regime.settled_at, regime.abrupt_at) == ("extinct", 400, (400,))


@pytest.mark.parametrize(("every", "frame"), [(1, 20), (1, 500), (10, 2), (10, 50)])
def test_a_wrong_population_is_noticed_also_after_an_early_stop(path, every, frame):
    replay.record("life", path, pattern="glider", size=8, steps=600, every=every)
    with h5py.File(path, "r+") as file:
        file["frames/population"][frame] = 6
    with pytest.raises(DamagedReplay, match=f"generation {every * frame}.* population says 6"):
        replay.info(path)


def test_a_gap_that_does_not_arrive_is_named(path):
    replay.record("life", path, pattern="glider", size=8, steps=40, every=10)
    with h5py.File(path, "r+") as file:
        file["occupancy"][2] = file["occupancy"][1]
    with pytest.raises(DamagedReplay, match="from generation 10 to 20 do not arrive"):
        replay.info(path)


def test_a_very_long_run_is_classified_only_on_request(path, capsys):
    replay.record("life", path, pattern="glider", size=8, steps=10**6, every=10**6)
    assert cli.run(["info", str(path)]) == 0
    assert "not measured; pass --regime" in capsys.readouterr().out
    assert cli.run(["info", str(path), "--regime", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["regime"]["period"] == 32
    replay.step(path, 9 * 10**6 + 1)
    with pytest.raises(InputError, match="at most 10,000,000"):
        replay.info(path, regime=True)


def test_info_prints_the_regime_without_heavy_imports(path):
    replay.record("switchboard-periodic", path, steps=130)
    heavy = "{'matplotlib', 'distributed', 'lifereplay.replay.surveys'}"
    script = (
        "import sys; from lifereplay import cli; cli.run(sys.argv[1:]); "
        f"sys.exit(len({heavy} & set(sys.modules)))"
    )
    words = [sys.executable, "-c", script, "info", path]
    output = subprocess.run(words, capture_output=True, text=True, check=True).stdout
    assert "extinct at generation 128, 3 abrupt changes" in output
