"""`diff` explains the cell where a mistake began, and not a bystander."""

import numpy as np
import pytest

from lifereplay import replay
from lifereplay.kernels import World


@pytest.fixture
def right(tmp_path):
    return replay.record("switchboard", tmp_path / "right.h5", size=120, density=0.6, steps=1)


def cancelling_on_both(right, names):
    """The path of a run in which a pair that both ends command is left alone."""
    evidence = right.world.evidence
    exchanged = np.where(evidence["trigger"] == 3, evidence["previous"], evidence["exchanged"])
    boards = [evidence["previous"], World.create("life", cells=exchanged).step().board]
    given = {name: [exchanged] for name in names}
    path = right.path.with_name("wrong.h5")
    return replay.import_run(boards, path, like=right.path, evidence=given).path


@pytest.mark.parametrize("order", [1, -1])
def test_the_cell_comes_from_the_earliest_stage(right, order):
    difference = replay.diff(*[right.path, cancelling_on_both(right, ["exchanged"])][::order])
    x, y = difference.first.cell
    assert (difference.first.array, right.world.evidence["trigger"][y, x]) == ("exchanged", 3)
    assert "only where trigger is Both" in difference.first.shared
    assert f"cell {x},{y} of exchanged" in replay.describe(difference)[0]
    assert "only exchanged was imported" in "".join(replay.describe(difference))


def test_with_boards_alone_the_events_behind_the_cell_are_named(right):
    difference = replay.diff(cancelling_on_both(right, []), right.path)
    triggers = [right.world.evidence["trigger"][e.cell[::-1]] for e in difference.first.events]
    assert 3 in triggers
    text = "\n".join(replay.describe(difference))
    assert "beside a cell where trigger is Both" in text and "  swap at " in text


def test_a_difference_in_evidence_alone_counts_no_cells(right, tmp_path):
    count = right.world.evidence["count"].copy()
    count[5, 7] ^= 1
    boards = [right.world.evidence["previous"], right.world.board]
    replay.import_run(boards, tmp_path / "odd.h5", like=right.path, evidence={"count": [count]})
    difference = replay.diff(right.path, tmp_path / "odd.h5")
    text = "\n".join(replay.describe(difference))
    assert (difference.first.array, difference.first.cell) == ("count", (7, 5))
    assert "Only evidence differs, in 1 generation." in text and "occupancy differs" not in text


def test_cells_that_differ_at_random_share_nothing(right, tmp_path):
    flips = np.random.default_rng(1).random((120, 120)) < 0.005
    boards = [right.world.evidence["previous"], right.world.board ^ flips]
    replay.import_run(boards, tmp_path / "noise.h5", like=right.path)
    assert replay.diff(right.path, tmp_path / "noise.h5").first.shared == ()
