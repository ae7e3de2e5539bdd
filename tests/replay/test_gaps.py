"""A strided replay answers as one that stores every Step does, whichever arrays are asked for."""

import csv
import tracemalloc
from tempfile import TemporaryDirectory

import h5py
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lifereplay import replay
from lifereplay.kernels import World

CASES = [("life", (37, 21)), ("mutual-aid", 300), ("mutual-aid", (3, 8192)), ("switchboard", 22)]


def recorded(path, family, size, every, seed=1):
    with replay.recording(World.create(family, size=size, seed=seed), path, every=every) as run:
        run.step(70)
        run.edit(run.world.paint({(1, 1): 1, (2, 1): 1, (1, 2): 0}))
        run.edit(run.world.with_topology("bounded"))
        run.step(50)
    return path


@pytest.fixture(params=CASES, ids=str)
def case(request):
    return request.param


@pytest.fixture
def runs(case, tmp_path):
    return [recorded(tmp_path / f"{every}.h5", *case, every) for every in (1, 50)]


@pytest.mark.parametrize("name", ["occupancy", "previous", "count"])
def test_arrays(runs, name):
    with replay.open(runs[0]) as whole, replay.open(runs[1]) as strided:
        assert np.array_equal(strided.array(name, 3), whole.array(name, 3))


@pytest.mark.parametrize("first", [0, 33, 70])
def test_counts_are_those_of_each_frame(runs, tmp_path, first):
    whole, strided = (replay.export(run, f"{run}.csv", first=first).path for run in runs)
    assert whole.read_text() == strided.read_text()
    rows = list(csv.DictReader(whole.read_text().splitlines()))
    with replay.open(runs[0]) as run:
        assert [int(row["generation"]) for row in rows] == list(range(first, 121))
        for row in rows[not first :: 7]:
            frame, before = (run.at(int(row["generation"]) - back) for back in (0, 1))
            assert int(row["births"]) == (frame.occupancy > before.occupancy).sum()
            assert int(row["deaths"]) == (frame.occupancy < before.occupancy).sum()
            born = str((frame.evidence["outcome"] == 2).sum()) if frame.evidence_valid else ""
            assert row[f"outcome_{run.family.outcomes[2].label}"] == born


def test_heat(runs):
    with replay.open(runs[0]) as run:
        steps = (frame for frame in run if frame.event == "step")
        expected = sum((f.occupancy ^ f.evidence["previous"]).astype(int) for f in steps)
    for run in runs:
        assert np.array_equal(replay.heat(run, "changed"), expected)


@pytest.mark.parametrize(("first", "last"), [(None, None), (33, 70), (71, 99), (10, 10)])
def test_events_and_their_heat(runs, first, last):
    span = {"first": first, "last": last}
    whole, strided = (list(replay.events(run, **span)) for run in runs)
    assert strided == whole
    with replay.open(runs[0]) as run:
        for kind, counter in run.family.events.items():
            steps = (frame for frame in run.frames(first, last) if frame.event == "step")
            expected = sum(np.isin(f.evidence[counter.array], counter.values) for f in steps)
            assert np.array_equal(replay.heat(runs[1], kind, **span), expected)
            assert sum(e.kind == kind for e in strided) * counter.cells_each == expected.sum()


def test_a_diff_counts_each_generation(runs, case, tmp_path):
    others = [recorded(tmp_path / f"b{every}.h5", *case, every, seed=2) for every in (1, 40)]
    whole, strided = map(replay.diff, runs, others)
    assert strided.generations == whole.generations
    assert [count.evidence for count in strided.generations[:3]] == [False, True, True]


@pytest.mark.parametrize("rules", [{}, {"support_min": 7}])
def test_a_diff_of_two_gaps_that_begin_alike_counts_each_generation(tmp_path, rules):
    first = World.create("mutual-aid", size=300)

    def difference(every):
        paths = tmp_path / f"a{every}.h5", tmp_path / f"b{every}.h5"
        replay.record(first, paths[0], steps=90, every=every)
        with replay.recording(first, paths[1], every=every) as run:
            run.step(20)
            run.edit(run.world.with_rules(rules))
            run.step(40)
            run.edit(run.world.paint({(1, 1): 1 - run.world.board[1, 1]}))
            run.step(30)
        return replay.diff(*paths).generations

    assert difference(100) == difference(1) != ()


@settings(max_examples=20)
@given(
    st.sampled_from(["life", "mutual-aid", "switchboard"]),
    st.sampled_from(["B3/S23", "B36/S23", "B3/S", "B0/S", "B01245/S0125"]),
    st.sampled_from([6, 300, 520]),
    st.sampled_from([0.001, 0.03, 0.3]),
    st.integers(0, 1),
)
def test_a_diff_of_two_gaps_is_that_of_their_frames(family, rule, size, density, seed):
    def difference(every):
        options = {"size": size, "density": density, "steps": 75, "every": every}
        with TemporaryDirectory() as folder:
            a = replay.record(family, f"{folder}/a.h5", **options, seed=0)
            b = replay.record("life", f"{folder}/b.h5", **options, seed=seed, rules={"rule": rule})
            found = replay.diff(a.path, b.path)
        return found.generations, found.meets_again, found.compared

    assert difference(40) == difference(1)


def test_a_diff_follows_boards_that_meet_and_part_in_every_other_step(tmp_path):
    for name, rule in (("a.h5", "B3/S23"), ("b.h5", "B0/S")):
        options = {"size": 1024, "density": 0, "steps": 20, "every": 20, "rules": {"rule": rule}}
        replay.record("life", tmp_path / name, **options)
    counts = replay.diff(tmp_path / "a.h5", tmp_path / "b.h5").generations
    assert [(each.cells, each.evidence) for each in counts] == [(1 << 20, True), (0, True)] * 10


def test_a_narrow_board_takes_no_more_memory_than_its_cells_need(tmp_path):
    path = replay.record("mutual-aid", tmp_path / "run.h5", size=(3, 8192), steps=300).path
    tracemalloc.start()
    assert replay.verify(path).steps == 300
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 100 << 20


def test_seeking_forward_and_back(runs):
    with replay.open(runs[0]) as whole, replay.open(runs[1]) as strided:
        for generation in (3, 4, 4, 30, 29, 49, 1, 60, 31, 119, 71):
            found, right = strided.at(generation), whole.at(generation)
            assert np.array_equal(found.occupancy, right.occupancy)
            assert np.array_equal(found.evidence["outcome"], right.evidence["outcome"])


def test_the_heat_of_an_event_reads_no_frame_before_its_range(tmp_path):
    path = tmp_path / "run.h5"
    replay.record("mutual-aid", path, size=200, steps=20)
    expected = replay.heat(path, "drain", first=10)
    with h5py.File(path, "r+") as file:
        file["occupancy"][9, 0, 0] ^= 1
    assert expected.any()
    assert np.array_equal(replay.heat(path, "drain", first=10), expected)
    with pytest.raises(replay.DamagedReplay, match="generation 9"):
        replay.heat(path, "changed", first=10)
