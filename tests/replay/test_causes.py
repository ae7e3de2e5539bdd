import json

import numpy as np
import pytest

from lifereplay import replay
from lifereplay.kernels import World


def causes(explanation):
    return [(cause.generation, cause.kind, cause.cell) for cause in explanation.ancestry.causes]


def test_overrides_are_followed_through_radius_two(tmp_path):
    world = World.create("mutual-aid", size=40, rules={"support_min": 4})
    path = replay.record(world, tmp_path / "run.h5", steps=9, every=4)
    explanation = replay.explain(path, (20, 20), at=7, depth=3)
    expected = [
        (generation, "override", (x, y))
        for generation in (7, 6, 5)
        for y, x in np.argwhere(world.step(generation).evidence["outcome"] > 3)
        if max(abs(x - 20), abs(y - 20)) <= 2 * (7 - generation)
    ]
    assert causes(explanation) == expected != []
    assert (explanation.ancestry.since, explanation.ancestry.inputs) == (4, 13 * 13)


def test_swaps_are_listed_once_for_a_pair(tmp_path):
    world = World.create(
        "switchboard", size=4, rules={"mode": "periodic", "interval": 1}, density=0.5
    )
    path = replay.record(world, tmp_path / "run.h5", steps=1)
    swapped = world.step().evidence["swapped"]
    near = [(x, y) for x in range(3) for y in range(3) if swapped[y, x]]
    pairs = {frozenset([cell, world.matching.counterpart(cell)]) for cell in near}
    listed = [cell for _, _, cell in causes(replay.explain(path, (1, 1), depth=50))]
    assert len(listed) == len(pairs) < len(near)
    assert {frozenset([cell, world.matching.counterpart(cell)]) for cell in listed} == pairs


def test_edits_within_reach_are_listed(lifereplay):
    replay.record("life", "run.h5", size=20, density=0, steps=3)
    lifereplay("step run.h5 -n 2 --paint 6,7=1 --paint 15,15=1 --topology bounded")
    explanation = replay.explain("run.h5", (5, 5), depth=2)
    assert causes(explanation) == [(3, "edit", None), (3, "edit", (6, 7))]
    assert causes(replay.explain("run.h5", (5, 5), depth=1)) == []
    assert "topology changed from torus to bounded" in str(explanation)


def test_the_command_labels_forecast_and_evidence_apart(lifereplay):
    replay.record("mutual-aid", "run.h5", size=20, steps=3)
    lifereplay("step run.h5 -n 0 --paint 1,2=1")
    before_edit = lifereplay("explain run.h5 --cell 1,2 --frame 3").out
    assert "Next Step (forecast of generation 4)" in before_edit
    assert "Last Step (evidence for generation 3)" in before_edit
    edited = json.loads(lifereplay("explain run.h5 --cell 1,2 --json").out)
    assert (edited["alive"], edited["last"], edited["no_evidence"]) == (
        True,
        None,
        "an edit cleared it",
    )


@pytest.mark.parametrize("topology", ["torus", "bounded"])
@pytest.mark.parametrize("cell", [(0, 0), (199, 3), (5, 149), (100, 70)])
def test_the_cells_in_reach_wrap_or_stop_at_the_edge(tmp_path, topology, cell):
    run = replay.record("mutual-aid", tmp_path / "run.h5", size=(200, 150), topology=topology)
    near = run.world.grid.around(cell, 2 * 4)
    assert replay.explain(run, cell, depth=4).ancestry.inputs == len(near) + 1


def test_causes_end_at_a_painted_cell(tmp_path):
    world = World.create("life", size=50, topology="bounded", density=0)
    with replay.recording(world, tmp_path / "run.h5") as recorder:
        recorder.step(2)
        recorder.edit(recorder.world.paint({(7, 7): 1}))
    assert replay.explain(tmp_path / "run.h5", (7, 7), depth=2).ancestry.inputs == 0
