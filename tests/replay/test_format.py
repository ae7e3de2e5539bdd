import json
import shutil
import subprocess
from pathlib import Path

import h5py
import numpy as np
import plain_format
import pytest
from hypothesis import given, settings
from support import require_tool
from worlds import FAMILIES, WORD_EDGES, worlds

from lifereplay import replay
from lifereplay.kernels import World

FROZEN = Path(__file__).parents[1] / "frozen"


@pytest.fixture
def run(tmp_path):
    return replay.record("switchboard", tmp_path / "run.h5", size=10, steps=6).path


@settings(max_examples=40)
@given(worlds(widths=[*WORD_EDGES[:8], 5, 9, 12]))
def test_plain_h5py_reads_every_array_and_digest(tmp_path, world):
    path = replay.record(world, tmp_path / "run.h5", steps=3, force=True).path
    with h5py.File(path) as file, replay.open(path) as run:
        for index, frame in enumerate(run):
            expected = world.step(index)
            evidence = expected.evidence or dict.fromkeys(world.family.evidence, 0 * world.board)
            for name, array in {"occupancy": expected.board, **evidence}.items():
                assert np.array_equal(plain_format.arrays(file)[name][index], array)
                assert np.array_equal(frame.evidence.get(name, frame.occupancy), array)
            assert file["frames/digest"][index].tobytes() == plain_format.frame_digest(file, index)
        assert run.digest == plain_format.run_digest(file)


@pytest.mark.parametrize(("size", "steps"), [(10, 6), (64, 255)], ids=["sparse", "noise"])
def test_h5dump_reads_the_arrays(tmp_path, size, steps):
    run = replay.record("switchboard", tmp_path / "run.h5", size=size, steps=steps).path
    for name in ("occupancy", "evidence/count", "matchings"):
        dump = [require_tool("h5dump"), "-y", "-w", "0", "-o", tmp_path / "out", "-d", name, run]
        subprocess.run(dump, check=True, capture_output=True)
        values = (tmp_path / "out").read_text().replace(",", " ").split()
        with h5py.File(run) as file:
            assert list(map(int, values)) == file[name][:].ravel().tolist()


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.usefixtures("repeatable_deflate")
def test_equal_runs_give_equal_bytes(family, tmp_path):
    for name in ("first", "second"):
        replay.record(family, tmp_path / name, size=160, steps=400)
    assert (tmp_path / "first").read_bytes() == (tmp_path / "second").read_bytes()


@pytest.mark.parametrize("chunks", [(1, 10, 10), (3, 4, 7)])
def test_digests_do_not_depend_on_chunks_or_packing(run, chunks):
    with h5py.File(run, "r+") as file:
        for dataset in plain_format.arrays(file).values():
            name, values = dataset.name, dataset[:]
            del file[name]
            file.create_dataset(name, data=values, chunks=chunks, compression="gzip")
    assert replay.verify(run).ok
    assert replay.verify(replay.step(run, 2)).frames == 9


def test_additions_of_a_newer_minor_version_are_ignored(run, tmp_path):
    original = shutil.copy(run, tmp_path / "original.h5")
    with h5py.File(run, "r+") as file:
        file.attrs.modify("version", [1, 7])
        plain_format.edit_config(file, lambda config: config.update(mood="calm"))
    plain_format.reseal(run)
    with h5py.File(run, "r+") as file:
        file.attrs["comment"] = "anything"
        file["evidence/future"] = file["frames/future"] = np.zeros(3)
    assert replay.verify(run).ok
    assert replay.diff(run, original).equal


def test_a_newer_major_version_is_refused_by_name(run):
    with h5py.File(run, "r+") as file:
        file.attrs.modify("version", [2, 1])
    with pytest.raises(replay.UnreadableReplay, match=r"format 2\.1.*upgrade"):
        replay.open(run)


@pytest.mark.parametrize("family", FAMILIES)
def test_a_frozen_format_1_file_opens_whole(family, tmp_path):
    """These files are never regenerated: they stand for every replay that users have stored."""
    path, facts = FROZEN / f"{family}.h5", json.loads((FROZEN / "digests.json").read_text())
    assert replay.verify(path).ok
    with replay.open(path) as run:
        assert run.digest == facts[family]
        assert [frame.event for frame in run].count("edit") == 1
        opening = World.create(family, size=18, seed=3).board
        assert np.array_equal(run[-1].world.reset().board, opening)
        assert run.last_generation == 12
    assert replay.verify(replay.step(path, 5, output=tmp_path / "further.h5")).ok


def test_a_frozen_large_board_opens_whole(tmp_path):
    path, facts = FROZEN / "large.h5", json.loads((FROZEN / "digests.json").read_text())
    assert replay.verify(path).ok
    with replay.open(path) as run:
        assert run.digest == facts["large"]
        assert [frame.population for frame in run] == [5, 5, 5, 5, 6, 5]  # A painted cell dies.
    assert replay.verify(replay.step(path, 2, output=tmp_path / "further.h5")).ok


def test_a_matching_too_large_to_shrink_is_read_back_by_us_and_by_h5py(tmp_path):
    world = World.create("switchboard", size=2898, density=0)
    with replay.recording(world, tmp_path / "run.h5"):
        pass
    partners = world.matching.partners
    with replay.open(tmp_path / "run.h5") as run, h5py.File(run.path) as file:
        assert np.array_equal(run[0].world.matching.partners, partners)
        assert np.array_equal(file["matchings"][0].ravel(), partners)
        assert file["matchings"].id.get_storage_size() >= 4 * len(partners)
