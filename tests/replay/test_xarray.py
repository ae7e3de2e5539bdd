"""The xarray backend, against worlds stepped apart from the replay."""

import pickle
import subprocess
import sys

import h5py
import numpy as np
import pytest
import xarray
from worlds import FAMILIES

from lifereplay import replay
from lifereplay.kernels import World


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def opened(**options):
    return xarray.open_dataset("run.h5", engine="lifereplay", **options)


@pytest.mark.parametrize("family", FAMILIES)
def test_every_array_is_on_the_same_axes(family):
    opening = World.create(family, size=12)
    replay.record(opening, "run.h5", steps=5)
    with opened() as run:
        assert (run.occupancy * run.outcome).sizes == {"frame": 6, "y": 12, "x": 12}
        assert np.array_equal(run.occupancy.sum(["y", "x"]), run.population)
        for name, array in opening.step(3).evidence.items():
            assert np.array_equal(run[name][3], array)
        if opening.matching:
            assert np.array_equal(run.matching.values.ravel(), opening.matching.partners)


@pytest.mark.parametrize(
    "choice",
    [
        {"frame": -1},
        {"frame": 300, "y": 2, "x": 8},
        {"frame": slice(590, 3, -7), "x": slice(2, 5)},
        {"frame": [599, 0, 3, 3], "y": [4, 1], "x": [0, 8, 2]},
        {"frame": slice(0, 0)},
        {"y": 1, "x": [3, 4]},
        {"x": xarray.DataArray([1, 2], dims="cell"), "y": xarray.DataArray([6, 0], dims="cell")},
    ],
    ids=str,
)
def test_any_selection_is_that_of_the_whole(choice):
    boards = np.random.default_rng(1).integers(2, size=(600, 7, 9))
    replay.import_run(boards, "run.h5", family="life")
    expected = xarray.DataArray(boards, dims=["frame", "y", "x"]).isel(choice)
    with opened() as run:
        assert np.array_equal(run.occupancy.isel(choice), expected)


def test_frames_are_those_stored_with_their_generations():
    replay.record("life", "run.h5", size=8, steps=6, every=3)
    replay.step("run.h5", 3, paint={(0, 0): 1})
    with opened(drop_variables="count") as run:
        assert run.generation.values.tolist() == [0, 3, 6, 6, 9]
        assert run.evidence_valid.values.tolist() == [False, True, True, False, True]
        assert "count" not in run


@pytest.mark.parametrize("size", [12, 520])
@pytest.mark.parametrize("path", ["occupancy", "evidence/count", "frames/population"])
def test_damage_is_met_only_when_it_is_read(path, size):
    replay.record("life", "run.h5", size=size, steps=4)
    with h5py.File("run.h5", "r+") as file:
        file[path][3] ^= 1
    with opened() as run:
        repr(run)
        values = run[path.rpartition("/")[2]]
        values[:3].load()
        with pytest.raises(replay.DamagedReplay, match="generation 3"):
            values.load()


def test_dask_and_pickle_read_the_same_run_and_no_other():
    replay.record("mutual-aid", "run.h5", size=12, steps=40)
    with opened(chunks={}) as run:
        assert run.occupancy.chunks
        sent = pickle.dumps(run)
        assert np.array_equal(pickle.loads(sent).occupancy.sum(["y", "x"]), run.population)
    replay.record("mutual-aid", "run.h5", size=12, steps=40, seed=2, force=True)
    with pytest.raises(replay.UnreadableReplay, match="has changed"):
        pickle.loads(sent).occupancy.compute()


def test_other_users_of_xarray_do_not_load_the_reader():
    script = (
        "import sys, xarray; assert 'lifereplay' in xarray.backends.list_engines();"
        "assert 'lifereplay.kernels' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
