import json

import numpy as np
import pytest

from lifereplay import replay
from lifereplay.kernels import World


def listed(lifereplay, options):
    result = lifereplay(f"events run.h5 --json {options}")
    assert result.status == 0
    return json.loads(result.out)["events"]


@pytest.mark.parametrize("every", [1, 4])
def test_overrides_come_by_generation_and_then_in_row_order(lifereplay, every):
    world = World.create("mutual-aid", size=(31, 20), rules={"support_min": 5})
    replay.record(world, "run.h5", steps=6, every=every)
    replay.step("run.h5", 0, paint={(0, 0): 1})  # An edit hides none of its generation's events.
    expected = [
        {"generation": generation, "cell": [x, y], "kind": ("support", "drain")[value - 4]}
        for generation in range(1, 7)
        for (y, x), value in np.ndenumerate(world.step(generation).evidence["outcome"])
        if value >= 4
    ]
    assert listed(lifereplay, "") == expected
    drains = [e for e in expected if e["kind"] == "drain" and 2 <= e["generation"] <= 3]
    assert listed(lifereplay, "--kind Drain --from 2 --to 3") == drains != []
    first = "generation {generation}: {kind} at {cell[0]},{cell[1]}".format(**expected[0])
    assert lifereplay("events run.h5").out.splitlines()[0] == first


def test_a_swap_is_one_event_with_both_its_cells(lifereplay):
    world = replay.record("switchboard", "run.h5", size=40, steps=1).world
    swaps = list(replay.events("run.h5"))
    ends = sorted(cell[::-1] for swap in swaps for cell in (swap.cell, swap.counterpart))
    assert ends == list(zip(*np.nonzero(world.evidence["swapped"]), strict=True)) != []
    assert all(swap.counterpart == world.matching.counterpart(swap.cell) for swap in swaps)
    assert "with {},{}".format(*swaps[0].counterpart) in lifereplay("events run.h5").out


def test_no_events_and_wrong_requests(lifereplay):
    replay.record("life", "run.h5", size=8, steps=3)
    assert listed(lifereplay, "") == []
    assert lifereplay("events run.h5") == (0, "", "no events\n")
    assert "Life has no kinds of event" in lifereplay("events run.h5 --kind swap").err
    replay.record("mutual-aid", "run.h5", size=8, steps=3, force=True)
    for options, words in [("--kind supports", "did you mean 'support'"), ("--to 9", "0 to 3")]:
        result = lifereplay(f"events run.h5 --json {options}")
        assert (result.status, result.out, words in result.err) == (2, "", True)


def test_an_import_gets_the_events_of_its_rules_only_while_it_follows_them(lifereplay):
    world = World.create("mutual-aid", size=40)
    boards = [world.board, world.step().board, world.board]
    replay.import_run(boards, "run.h5", family="mutual-aid")
    assert len(listed(lifereplay, "--to 1")) == (world.step().evidence["outcome"] >= 4).sum() > 0
    assert "generation 2 has no evidence" in lifereplay("events run.h5").err
