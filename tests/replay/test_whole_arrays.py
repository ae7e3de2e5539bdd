"""`run.array` on a run long enough that its boards are checked by simulating them."""

import shutil

import h5py
import numpy as np
import pytest
import xarray

from lifereplay import replay


@pytest.fixture(scope="module")
def long_run(tmp_path_factory):
    path = tmp_path_factory.mktemp("long") / "run.h5"
    replay.record("switchboard", path, size=256, steps=303)
    replay.step(path, 300, rules={"trigger_counts": [7]}, paint={(0, 0): 1, (5, 5): 0})
    return path


@pytest.mark.parametrize("name", ["occupancy", "count"])
@pytest.mark.parametrize("span", [(None, None), (21, 590), (303, 303)])
def test_it_is_each_generations_last_frame(long_run, name, span):
    with replay.open(long_run) as run:
        frames = run.frames(*span, edits=False)
        for values, frame in zip(run.array(name, *span), frames, strict=True):
            assert np.array_equal(values, {"occupancy": frame.occupancy, **frame.evidence}[name])


@pytest.mark.parametrize("span", [(None, None), (21, 590), (303, 303)])
def test_exported_boards_are_the_same(long_run, tmp_path, span):
    exported = replay.export(long_run, tmp_path / "boards.bin", first=span[0], last=span[1])
    with replay.open(long_run) as run:
        assert exported.path.read_bytes() == run.array("occupancy", *span).tobytes()


@pytest.mark.parametrize("frame", [0, 100, 304, 604])
def test_a_board_rolled_by_a_row_is_refused(long_run, tmp_path, frame):
    path = shutil.copy(long_run, tmp_path)
    with h5py.File(path, "r+") as file:
        file["occupancy"][frame] = np.roll(file["occupancy"][frame], 1, axis=0)
    with replay.open(path, "used") as run, pytest.raises(replay.DamagedReplay):
        run.array("occupancy")
    with pytest.raises(replay.DamagedReplay), xarray.open_dataset(path, engine="lifereplay") as run:
        run.occupancy.load()
    with pytest.raises(replay.DamagedReplay):
        replay.export(path, tmp_path / "boards.txt")
