"""Whatever a command reports of a replay has been hashed or simulated again."""

import h5py
import numpy as np
import plain_format
import pytest

from lifereplay import replay
from lifereplay.kernels import World

# Short runs are hashed, long ones simulated, and large boards have a digest for each array.
RUNS = {
    "short": (16, 400, 1),
    "long": (160, 2000, 1),
    "strided": (16, 1200, 3),
    "large": (514, 9, 1),
}


def altered(name, dataset, change):
    size, steps, every = RUNS[name]
    frames = replay.record("life", "run.h5", size=size, steps=steps, every=every).frames
    with h5py.File("run.h5", "r+") as file:
        file[dataset][frames * 3 // 4] = change(file[dataset][frames * 3 // 4])


@pytest.mark.parametrize("name", RUNS)
@pytest.mark.parametrize("column", ["population", "event", "generation"])
def test_a_false_timeline_is_never_drawn(lifereplay, tmp_path, name, column):
    altered(name, f"frames/{column}", lambda value: value + 1)
    for line in ("render run.h5 -o out.png --at 1", "info run.h5", "info run.h5 --plot out.png"):
        result = lifereplay(line)
        assert (result.status, "fails its checks" in result.err) == (1, True), line
    assert not (tmp_path / "out.png").exists()


@pytest.mark.parametrize("name", ["short", "strided", "large"])
@pytest.mark.parametrize("column", ["population", "event", "generation"])
def test_a_false_timeline_is_never_animated(lifereplay, tmp_path, name, column):
    altered(name, f"frames/{column}", lambda value: value + 1)
    result = lifereplay("render run.h5 -o out.gif")
    assert (result.status, "fails its checks" in result.err) == (1, True)
    assert not list(tmp_path.glob("out.gif*"))


@pytest.mark.parametrize(("every", "span"), [(1, "--from 2 --to 2"), (3, "--from 1 --to 2")])
def test_an_animation_leaves_unused_evidence_unread(lifereplay, tmp_path, every, span):
    replay.record("life", "run.h5", size=1024, steps=6, every=every)
    lifereplay(f"render run.h5 -o good.gif --scale 0.25 {span}")
    with h5py.File("run.h5", "r+") as file:
        file["evidence/count"].id.write_direct_chunk((0, 0, 0), b"junk")
    assert lifereplay(f"render run.h5 -o bad.gif --scale 0.25 {span}").status == 0
    assert (tmp_path / "bad.gif").read_bytes() == (tmp_path / "good.gif").read_bytes()


@pytest.mark.parametrize("command", ["info", "census"])
def test_a_large_boards_false_population_is_named(lifereplay, command):
    replay.record("life", "run.h5", size=514, steps=2)
    with h5py.File("run.h5", "r+") as file:
        file["frames/population"][2] = 7
    result = lifereplay(f"{command} run.h5")
    assert (result.status, "but population says 7" in result.err) == (1, True)


@pytest.mark.parametrize("imported", [False, True])
def test_a_rolled_board_gives_no_other_regime(lifereplay, imported):
    world = replay.load_scenario("life", pattern="glider", size=12).world
    if imported:
        replay.import_run([world.step(n).board for n in range(40)], "run.h5", family="life")
    else:
        replay.record(world, "run.h5", steps=39)
    with h5py.File("run.h5", "r+") as file:
        file["occupancy"][20] = np.roll(file["occupancy"][20], 1, axis=0)
    result = lifereplay("info run.h5")
    assert (result.status, "generation 20" in result.err) == (1, True)


def test_verify_says_what_it_simulated_and_what_it_trusted(lifereplay):
    replay.record("switchboard", "plain.h5", size=8, steps=100, every=7, seed=4)
    assert "100 Steps re-simulated, opening rebuilt from seed 4, no edits" in (
        lifereplay("verify plain.h5").out
    )
    with replay.recording(World.create("life", size=8), "painted.h5") as recorder:
        for _ in range(50):
            recorder.step()
            recorder.edit(recorder.world.paint({(1, 1): 1}))
    result = replay.verify("painted.h5")
    assert (result.frames, result.steps, result.edits) == (101, 50, 50)
    assert "50 edits taken on trust" in lifereplay("verify painted.h5").out


def test_a_seed_that_did_not_make_the_opening_is_named(lifereplay):
    replay.record("life", "run.h5", size=8, steps=3)
    with h5py.File("run.h5", "r+") as file:
        plain_format.edit_config(file, lambda config: config.update(seed=2))
    plain_format.reseal("run.h5")
    assert not replay.verify("run.h5").opening_rebuilt
    assert "seed 2 did not make its board" in lifereplay("verify run.h5").out
    replay.record(World.create("switchboard", size=4, matching=range(15, -1, -1)), "pairs.h5")
    assert "seed 1 did not make its matching" in lifereplay("verify pairs.h5").out


def test_an_import_without_a_step_fails(lifereplay):
    replay.import_run([np.eye(5)], "one.h5", family="life")
    result = lifereplay("verify one.h5")
    assert (result.status, "no Step to check" in result.out) == (1, True)


def test_diff_names_the_evidence_that_was_imported(lifereplay):
    world = World.create("life", size=8)
    boards, counts = [world.board, 1 - world.step().board], [world.step().evidence["count"]]
    replay.import_run(boards, "mine.h5", family="life", evidence={"count": counts})
    replay.record(world, "right.h5", steps=1)
    assert "only count was imported" in lifereplay("diff mine.h5 right.h5").out


@pytest.mark.parametrize("every", [1, 4])
def test_an_array_holds_the_last_frame_of_each_generation(lifereplay, every):
    replay.record("mutual-aid", "run.h5", size=(9, 7), steps=10, every=every)
    replay.step("run.h5", 9, paint={(1, 1): 1, (2, 1): 1})
    with replay.open("run.h5") as run:
        frames = list(run.frames(3, 17, edits=False))
        assert np.array_equal(run.array("occupancy", 3, 17), [f.occupancy for f in frames])
        assert np.array_equal(run.array("count")[3:18], [f.evidence["count"] for f in frames])
        with pytest.raises(replay.InputError, match="did you mean 'count'"):
            run.array("counts")
