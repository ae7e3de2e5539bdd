import csv
import json
from pathlib import Path

import h5py
import numpy as np
import pytest

from lifereplay import replay
from lifereplay.kernels import World


@pytest.fixture
def recorded(tmp_path):
    def record(name, source="mutual-aid", steps=30, **options):
        options = options if isinstance(source, World) else {"size": 20} | options
        return replay.record(source, tmp_path / f"{name}.h5", steps=steps, **options).path

    return record


def names(differences):
    return [(each.name, each.generation) for each in differences]


def test_the_stride_is_no_difference(recorded):
    difference = replay.diff(recorded("a", every=7), recorded("b", every=4))
    assert (difference.equal, difference.first, difference.compared) == (True, None, (0, 30))
    assert names(difference.notes) == [("stride", None)]


@pytest.mark.parametrize(("options", "name"), [({"steps": 29}, "length"), ({"size": 21}, "size")])
def test_other_lengths_and_sizes_are_never_equal(recorded, options, name):
    difference = replay.diff(recorded("a", density=0), recorded("b", density=0, **options))
    assert (difference.equal, difference.first) == (False, None)
    assert names(difference.settings) == [(name, None)]


@pytest.mark.parametrize("strides", [(1, 1), (25, 25), (1, 9), (4, 25)])
def test_the_exact_generation_and_counts_inside_gaps(recorded, strides):
    a, b = (
        World.create("switchboard", size=20, rules={"mode": "periodic", "interval": interval})
        for interval in (13, 14)
    )
    difference = replay.diff(recorded("a", a, every=strides[0]), recorded("b", b, every=strides[1]))
    assert difference.first.generation == 13
    assert [e.last["trigger"] for e in difference.first.explanations] == ["Periodic", "None"]
    expected = {g: int((a.step(g).board != b.step(g).board).sum()) for g in range(31)}
    counts = {count.generation: count.cells for count in difference.generations}
    assert {g: counts.get(g, 0) for g in expected} == expected


def test_mutual_aid_against_life_shows_the_first_override(recorded):
    world = World.create("mutual-aid", size=20)
    difference = replay.diff(recorded("a"), recorded("b", "life"))
    y, x = np.argwhere(world.step().evidence["outcome"] > 3)[0]
    assert (difference.first.generation, difference.first.cell) == (1, (x, y))
    assert difference.first.explanations[0].last["effect"] == "override"
    assert names(difference.settings) == [("family", None)]


def test_evidence_that_differs_under_equal_boards(recorded):
    a, b = (recorded(n, "switchboard", density=0, rules={"trigger_counts": n}) for n in "06")
    difference = replay.diff(a, b)
    assert {name: d.count for name, d in difference.first.arrays.items()} == {"trigger": 400}
    assert "The boards agree" in "\n".join(replay.describe(difference))


@pytest.mark.parametrize("every", [1, 4])
@pytest.mark.parametrize("order", [1, -1])
def test_an_edit_is_aligned_and_the_runs_meet_again(recorded, tmp_path, every, order):
    a = recorded("a", "life", pattern="block", every=every)
    b = replay.step(a, 20, at=10, paint={(0, 0): 1}, output=tmp_path / "b.h5")
    difference = replay.diff(*(a, b)[::order])
    assert names(difference.settings) == [("edits", 10)]
    assert (difference.first.generation, difference.first.cell) == (10, (0, 0))
    assert list(difference.first.arrays) == ["occupancy"]
    assert [(c.generation, c.cells) for c in difference.generations] == [(10, 1), (11, 0)]
    assert difference.meets_again == 11


def test_an_edit_that_changes_no_cell_still_differs(recorded):
    a, b = recorded("a"), recorded("b")
    replay.step(b, 0, rules={"drain_birth": False})
    difference = replay.diff(a, b)
    assert (difference.equal, difference.first) == (False, None)
    assert names(difference.settings) == [("drain_birth", 30), ("edits", 30)]


def test_the_frames_before_an_edit_are_compared_too(recorded):
    a, b = (recorded(n, World.create("life", cells=np.eye(4) * int(n)), steps=0) for n in "01")
    for path in (a, b):
        replay.step(path, 3, paint={(i, i): 1 for i in range(4)})
    difference = replay.diff(a, b)
    assert (difference.equal, difference.first.frames) == (False, (0, 0))


def test_cells_lists_every_differing_cell(lifereplay):
    a, b = (World.create("life", size="130x11", seed=seed) for seed in (1, 2))
    replay.record(a, "a.h5", steps=3), replay.record(b, "b.h5", steps=3)
    result = lifereplay("diff a.h5 b.h5 --cells cells.csv --json")
    expected = [["generation", "array", "x", "y", "a", "b"]]
    for generation in range(4):
        in_a, in_b = ({"occupancy": w.board, **(w.evidence or {})} for w in (a, b))
        for name in in_a:
            for y, x in np.argwhere(in_a[name] != in_b[name]):
                expected.append(
                    list(map(str, (generation, name, x, y, in_a[name][y, x], in_b[name][y, x])))
                )
        a, b = a.step(), b.step()
    with Path("cells.csv").open() as table:
        assert list(csv.reader(table)) == expected
    first = json.loads(result.out)["first"]["arrays"]["occupancy"]
    assert result.status == 1
    assert first["count"] > len(first["cells"]) == 100


@pytest.mark.parametrize("every", [1, 10])
def test_a_damaged_last_entry_cannot_pass_for_a_shorter_run(recorded, every):
    short, long = recorded("short", every=every), recorded("long", steps=300, every=every)
    with h5py.File(long, "r+") as file:
        file["frames/generation"][-1] = 30
    for a, b in ((short, long), (long, short), (long, long)):
        assert any(replay.diff(a, b).damage)
    with pytest.raises(replay.DamagedReplay):
        replay.export(long, long.with_suffix(".csv"))


@pytest.mark.parametrize("every", [1, 4])
@pytest.mark.parametrize("order", [1, -1])
def test_a_run_that_opens_at_an_edit_differs_only_in_length(recorded, every, order):
    whole = recorded("whole", steps=10, every=every)
    replay.step(whole, 20, paint={(0, 0): 1, (1, 0): 0}, rules={"support_min": 4})
    with replay.open(whole) as run:
        later = recorded("later", run.at(10).world, steps=20)
    difference = replay.diff(*(whole, later)[::order])
    assert (names(difference.settings), difference.first) == ([("length", None)], None)
    assert difference.compared == (10, 30)
