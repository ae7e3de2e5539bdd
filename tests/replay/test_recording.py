import dataclasses
import pickle

import h5py
import numpy as np
import plain_format
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from worlds import FAMILIES, worlds

from lifereplay import kernels, replay
from lifereplay.kernels import World
from lifereplay.kernels.explanation import count_fact
from lifereplay.kernels.planes import neighbor_count, numbered


def stored(path):
    with replay.open(path) as run:
        return [(frame.generation, frame.event) for frame in run]


def digest(path):
    return replay.info(path).digest


@settings(max_examples=40)
@given(worlds(), st.integers(0, 9), st.integers(0, 9), st.sampled_from([1, 1, 2, 5]))
def test_recording_a_and_stepping_b_equals_recording_both(tmp_path, world, a, b, every):
    whole = replay.record(world, tmp_path / "whole.h5", steps=a + b, every=every, force=True)
    parts = replay.record(world, tmp_path / "parts.h5", steps=a, every=every, force=True)
    assert np.array_equal(replay.step(parts, b).world.board, world.step(a + b).board)
    assert digest(parts) == digest(whole)
    assert replay.verify(parts).ok


@pytest.mark.usefixtures("repeatable_deflate")
def test_stepping_across_chunks_keeps_the_periodic_phase_and_every_byte(tmp_path):
    world = World.create("switchboard", size=130, rules={"mode": "periodic", "rule": "B34/S34"})
    replay.record(world, tmp_path / "whole.h5", steps=700)
    replay.step(replay.record(world, tmp_path / "parts.h5", steps=555), 145)
    assert (tmp_path / "whole.h5").read_bytes() == (tmp_path / "parts.h5").read_bytes()


def test_zero_steps_is_a_run(tmp_path):
    path = replay.record("life", tmp_path / "run.h5", steps=0)
    assert stored(path) == [(0, "opening")]
    assert replay.verify(path).ok


def test_a_stride_stores_the_last_frame_and_both_sides_of_an_edit(tmp_path):
    path = replay.record("mutual-aid", tmp_path / "run.h5", size=16, steps=7, every=5)
    replay.step(path, 10, paint={(0, 0): 1}, rules={"support_min": 4})
    generations = [0, 5, 7, 7, 10, 15, 17]
    events = ["opening", "step", "step", "edit", "step", "step", "step"]
    assert stored(path) == list(zip(generations, events, strict=True))
    assert replay.verify(path).ok
    with replay.open(path) as run:
        assert (run.at(7).event, run.at(7).evidence_valid) == ("edit", False)
        assert not any(array.any() for array in run.at(7).evidence.values())
        assert [run[i].settings.rules.support_min for i in (2, 3)] == [8, 4]


@pytest.mark.parametrize("family", FAMILIES)
def test_gaps_are_rebuilt_on_demand(family, tmp_path):
    for every in (1, 290):
        replay.record(family, tmp_path / f"{every}.h5", size=20, steps=600, every=every)
    with replay.open(tmp_path / "1.h5") as dense, replay.open(tmp_path / "290.h5") as sparse:
        assert len(sparse) == 4
        pairs = [*zip(dense.frames(3, 590), sparse.frames(3, 590), strict=True)]
        for full, rebuilt in [*pairs, (dense.at(599), sparse.at(599))]:
            assert full.generation == rebuilt.generation
            assert np.array_equal(full.occupancy, rebuilt.occupancy)
            np.testing.assert_equal(dict(full.evidence), dict(rebuilt.evidence))


def test_a_gap_that_does_not_arrive_fails_and_names_the_interval(tmp_path):
    path = replay.record("life", tmp_path / "run.h5", size=16, steps=18, every=10).path
    with h5py.File(path, "r+") as file:
        file["occupancy"][2, 3, 3] ^= 1
    plain_format.reseal(path)
    with replay.open(path) as run:
        assert run.at(5).generation == 5
        with pytest.raises(replay.DamagedReplay, match="generation 10 to 18"):
            run.at(15)
    with pytest.raises(replay.DamagedReplay, match="generation 10 to 18"):
        replay.step(path)
    assert "generation 10 to 18" in str(replay.verify(path).problems[0])


def test_any_frame_is_reached_without_reading_those_before_it(tmp_path):
    world = World.create("life", size=160)
    path = replay.record(world, tmp_path / "run.h5", steps=200).path
    with h5py.File(path, "r+") as file:
        file["occupancy"].id.write_direct_chunk((80, 0, 0), b"no longer deflate")
    with replay.open(path) as run:
        assert np.array_equal(run[150].occupancy, world.step(150).board)
        with pytest.raises(replay.UnreadableReplay, match="occupancy"):
            run[90]


@pytest.mark.parametrize("every", [1, 4])
def test_a_branch_leaves_its_source_alone(tmp_path, every):
    source = replay.record("switchboard", tmp_path / "a.h5", size=12, steps=12, every=every).path
    before = source.read_bytes()
    branch = replay.step(source, 3, at=6, output=tmp_path / "b.h5")
    expected = replay.record("switchboard", tmp_path / "c.h5", size=12, steps=9, every=every)
    assert digest(branch) == digest(expected)
    assert source.read_bytes() == before


def test_steps_and_edits_can_be_recorded_one_by_one(tmp_path):
    world = World.create("mutual-aid", size=12)
    with replay.recording(world, tmp_path / "run.h5") as recorder:
        recorder.step(2)
        recorder.edit(recorder.world.paint({(1, 1): 1}))
        recorder.step()
        with pytest.raises(replay.InputError, match="new replay"):
            recorder.edit(recorder.world.reset())
        assert not (tmp_path / "run.h5").exists()
    with replay.open(tmp_path / "run.h5") as run:
        assert np.array_equal(run[-1].occupancy, world.step(2).paint({(1, 1): 1}).step().board)


def test_reset_of_a_replay_restores_its_stored_opening_and_matching(tmp_path):
    world = World.create("switchboard", cells=np.eye(4), matching=np.arange(16)[::-1])
    with replay.open(replay.record(world, tmp_path / "run.h5", steps=3)) as run:
        reset, reseeded = run[-1].world.reset(), run[-1].world.with_opening(seed=2)
    assert (reset.matching, reset.board.tolist()) == (world.matching, world.board.tolist())
    assert reseeded.matching == World.create("switchboard", size=4, seed=2).matching


def test_record_says_when_a_pattern_first_reaches_the_edge(tmp_path):
    options = {"pattern": "glider", "size": 15, "force": True, "every": 7}
    world = replay.load_scenario("life", pattern="glider", size=15).world
    reached = next(g for g in range(99) if world.step(g).board[1:-1, 1:-1].sum() < 5)
    assert not replay.record("life", tmp_path / "a.h5", steps=reached - 1, **options).notes
    (note,) = replay.record("life", tmp_path / "a.h5", steps=300, **options).notes
    assert f"edge at generation {reached}," in note


class CrowdRules(kernels.Rules, frozen=True):
    crowd: int = 5


def crowd_step(board, rules):
    count = neighbor_count(board)
    after = count.at_least(rules.crowd) ^ board
    return kernels.Transition(after, {"crowding": count, "outcome": numbered({1: after})})


def test_a_fourth_family_needs_only_its_declaration(lifereplay, monkeypatch):
    toy = kernels.Family(
        name="crowd",
        title="Crowd",
        summary="A crowded cell flips",
        rules=CrowdRules,
        step=crowd_step,
        evidence={"crowding": 4, "outcome": 4},
        outcomes=(kernels.Outcome("off", "#000000", False), kernels.Outcome("on", "#ffffff", True)),
        facts=lambda step, cell: [count_fact("crowding", "Crowding", step.at("crowding", cell))],
    )
    monkeypatch.setitem(kernels.FAMILIES, "crowd", toy)
    assert lifereplay("record crowd -o run.h5 --size 70x9 --steps 9 --set crowd=3").status == 0
    assert lifereplay("verify run.h5").status == 0
    assert "Crowding" in lifereplay("explain run.h5 --cell 1,1 --depth 2").out
    assert lifereplay("render run.h5 -o run.png").status == 0

    def lazier(board, rules):
        return crowd_step(board, CrowdRules(rules.crowd + 1))

    kernels.register(dataclasses.replace(toy, step=lazier))
    assert lifereplay("verify run.h5").status == 1


def test_an_edit_cannot_bring_another_matching(tmp_path):
    first, second = (World.create("switchboard", size=8, seed=seed) for seed in (1, 2))
    with replay.recording(first, tmp_path / "run.h5") as recorder:
        recorder.edit(pickle.loads(pickle.dumps(first)))
        with pytest.raises(replay.InputError, match="matching"):
            recorder.edit(second)


def test_ctrl_c_in_a_recording_block_keeps_what_was_recorded(tmp_path):
    with (
        pytest.raises(replay.Interrupted, match="up to generation 7"),
        replay.recording(World.create("life"), tmp_path / "run.h5", every=5) as recorder,
    ):
        recorder.step(7)
        raise KeyboardInterrupt
    assert [generation for generation, _ in stored(tmp_path / "run.h5")] == [0, 5, 7]


@pytest.mark.parametrize("owner", ["/", "occupancy", None])
def test_stepping_in_place_loses_nothing_that_a_user_added(tmp_path, owner):
    path = replay.record("life", tmp_path / "run.h5", size=8, steps=3).path
    assert not replay.step(path).notes
    with h5py.File(path, "r+") as file:
        (file[owner].attrs if owner else file["evidence"])["mine"] = np.arange(3)
    before = path.read_bytes()
    assert "run.at-4.h5" in replay.step(path).notes[0]
    assert (tmp_path / "run.at-4.h5").read_bytes() == before


def test_an_edit_with_a_damaged_generation_is_not_passed_over(tmp_path):
    path = replay.record("life", tmp_path / "run.h5", size=8, steps=3).path
    replay.step(path, 3, paint={(0, 0): 1})
    with h5py.File(path, "r+") as file:
        file["frames/generation"][4] = 4
    with replay.open(path) as run, pytest.raises(replay.DamagedReplay):
        run.at(3)


def test_a_long_stride_commits_early(tmp_path):
    with replay.recording(World.create("life"), tmp_path / "run.h5", every=100_000) as recorder:
        recorder.step(1_600_000)
        assert recorder.committed >= 8


def test_numpy_values_are_taken_as_numbers(tmp_path):
    options = {"size": np.array([8, 8]), "density": np.float16(0.5), "generation": np.int16(300)}
    world = World.create("switchboard", rules={"trigger_counts": list(np.arange(2, 4))}, **options)
    last = replay.record(world, tmp_path / "run.h5", steps=np.uint8(200)).world
    assert (last.generation, last.rules.trigger_counts, last.settings.density) == (500, (2, 3), 0.5)


def test_a_reopened_pattern_over_a_soup_is_not_misnamed_when_drawn_again(tmp_path):
    path = replay.record("life", tmp_path / "run.h5", size=40, pattern="pulsar", density=0.05)
    with replay.open(path) as run:
        world = run[-1].world
    again = world.reset(), world.with_opening(seed=2).reset(), world.resized(50)
    assert [each.settings.opening for each in again] == ["pulsar", "soup", "soup"]


@pytest.mark.parametrize("interval", [7, 300])
def test_a_board_that_repeats_is_not_taken_for_a_state_that_does(tmp_path, interval):
    """A block stands still until the clock fires, and an empty board until the rules change."""
    cells = np.pad(np.ones((2, 2), np.uint8), 3)
    world = World.create(
        "switchboard", cells=cells, rules={"mode": "periodic", "interval": interval}
    )
    with replay.recording(world, tmp_path / "run.h5") as recorder:
        for _ in range(80):
            recorder.step(4)
        recorder.edit(recorder.world.with_rules(rule="B0/S"))
        for _ in range(10):
            recorder.step(4)
        reached = recorder.world.board
    assert replay.verify(tmp_path / "run.h5").ok
    assert np.array_equal(reached, world.step(320).with_rules(rule="B0/S").step(40).board)
