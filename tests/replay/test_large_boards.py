"""Past 512 x 512, each array has a digest of its own, and a reader checks those that it uses."""

import hashlib
import shutil
from pathlib import Path

import h5py
import numpy as np
import plain_format
import pytest

from lifereplay import kernels, replay
from lifereplay.kernels.histogram import value_counts

DRAWN = {"occupancy", "outcome"}
ARRAYS = ["occupancy", *kernels.FAMILIES["mutual-aid"].evidence]
RENDER = "render {0}.h5 -o {0}.gif --scale 0.25"


@pytest.fixture
def tamper(lifereplay):
    def changed(change):
        replay.record("mutual-aid", "good.h5", size=(513, 512), steps=4)
        with h5py.File(shutil.copy("good.h5", "bad.h5"), "r+") as file:
            change(file)

    return changed


def swap_two_cells(file, name, frame=2):
    """The population stays right, so only a digest can tell."""
    dataset = plain_format.arrays(file)[name]
    row = dataset[frame, 7]
    x = int(np.flatnonzero(row[1:] != row[:-1])[0])
    dataset[frame, 7, x : x + 2] = row[x : x + 2][::-1]


@pytest.mark.parametrize(("size", "is_large"), [(512, False), (514, True)])
def test_plain_h5py_computes_every_digest(tmp_path, size, is_large):
    path = replay.record("switchboard", tmp_path / "run.h5", size=size, steps=3).path
    replay.step(path, 1, paint={(1, 1): 1})
    assert replay.verify(path).ok
    with h5py.File(path) as file:
        assert ("array_digests" in file["frames"]) == is_large
        for frame in range(6):
            assert file["frames/digest"][frame].tobytes() == plain_format.frame_digest(file, frame)
            if is_large:
                stored = list(map(bytes, file["frames/array_digests"][frame]))
                assert stored == plain_format.parts(file, frame)


@pytest.mark.parametrize("name", ARRAYS)
def test_an_altered_array_fails_whoever_uses_it(lifereplay, tamper, name):
    tamper(lambda file: swap_two_cells(file, name))
    blame = f"generation 2: {name} does not match its digest"
    for line in (
        "verify bad.h5",
        "diff good.h5 bad.h5",
        "explain bad.h5 --cell 3,3 --at 2",
        "render bad.h5 -o out.png --cell 3,3 --at 2",
        "export bad.h5 -o out.npz",
        "step bad.h5",
    ):
        result = lifereplay(line)
        assert (result.status, blame in result.out + result.err) == (1, True), line
    with replay.open("bad.h5") as run, pytest.raises(replay.DamagedReplay, match=blame):
        run[2]
    drawn = lifereplay(RENDER.format("bad"))
    if name in DRAWN:
        assert (drawn.status, blame in drawn.err, Path("bad.gif").exists()) == (1, True, False)
    else:
        lifereplay(RENDER.format("good"))
        assert Path("bad.gif").read_bytes() == Path("good.gif").read_bytes()


def test_a_new_array_digest_does_not_pass_the_frame_digest(lifereplay, tamper):
    def change(file):
        swap_two_cells(file, "outcome")
        digest = hashlib.sha256(plain_format.packed(file["evidence/outcome"], 2)).digest()
        file["frames/array_digests"][2, sorted(ARRAYS).index("outcome")] = list(digest)

    tamper(change)
    result = lifereplay(RENDER.format("bad"))
    assert (result.status, "the frame digest does not match" in result.err) == (1, True)


def test_new_digests_do_not_hide_a_wrong_step(tamper):
    tamper(lambda file: swap_two_cells(file, "count"))
    plain_format.reseal("bad.h5")
    (problem,) = replay.verify("bad.h5").problems
    assert (problem.generation, problem.array, problem.cell[1]) == (2, "count", 7)


@pytest.mark.parametrize(
    ("change", "status", "words"),
    [
        (lambda file: file["frames"].pop("array_digests"), 2, "array_digests is missing"),
        (lambda file: file["frames/array_digests"].resize(3, axis=0), 1, "frames are missing"),
        (lambda file: file["evidence"].pop("count"), 1, "evidence array count is missing"),
    ],
)
def test_a_missing_part_is_named(lifereplay, tamper, change, status, words):
    tamper(change)
    result = lifereplay("verify bad.h5")
    assert (result.status, words in result.out + result.err) == (status, True)


def test_a_frame_outlives_its_file(tmp_path):
    recorded = replay.record("life", tmp_path / "run.h5", size=600, steps=2)
    with replay.open(recorded) as run:
        frame = run[-1]
    assert np.array_equal(frame.evidence["count"], recorded.world.evidence["count"])


@pytest.mark.parametrize("limit", [1, 2, 6, 16])
def test_a_census_counts_every_value(limit):
    values = np.random.default_rng(limit).integers(limit, size=(1100, 1001), dtype=np.uint8)
    assert value_counts(values) == np.bincount(values.ravel(), minlength=16).tolist()


@pytest.mark.parametrize("size", [160, 1024])
@pytest.mark.usefixtures("repeatable_deflate")
def test_step_carries_early_frames_over_unread_and_their_damage_stays_detectable(lifereplay, size):
    steps = 2**25 // size**2
    replay.record("life", "whole.h5", size=size, steps=steps + 2)
    replay.record("life", "run.h5", size=size, steps=steps)
    with h5py.File(shutil.copy("run.h5", "bad.h5"), "r+") as file:
        swap_two_cells(file, "count", steps // 4)
    replay.step("run.h5", 2)
    assert Path("run.h5").read_bytes() == Path("whole.h5").read_bytes()
    replay.step("bad.h5", 2)
    problem = replay.verify("bad.h5").problems[-1]
    assert (problem.generation, "digest" in problem.message) == (steps // 4, True)
