import pickle

import numpy as np
import pytest
from worlds import FAMILIES

from lifereplay.kernels import InputError, World

EDITS = {
    "paint": lambda world: world.paint({(1, 2): world.board[2, 1]}),
    "topology": lambda world: world.with_topology("Bounded"),
    "rules": lambda world: world.with_rules(world.rules.as_dict()),
}


@pytest.mark.parametrize("edit", EDITS)
@pytest.mark.parametrize("family", FAMILIES)
def test_an_edit_keeps_board_matching_and_generation_and_clears_evidence(family, edit):
    world = World.create(family, size=12).step(3)
    edited = EDITS[edit](world)
    assert (edited.generation, edited.matching, edited.evidence) == (3, world.matching, None)
    assert np.array_equal(edited.board, world.board)
    assert world.evidence is not None


def test_a_world_cannot_be_changed_from_outside():
    cells = np.zeros((4, 5), int)
    world = World.create("life", cells=cells)
    cells[0, 0] = 1
    assert world.paint({(4, 3): 1}).board[3, 4] == 1
    assert world.population == 0
    for array in (world.board, world.step().evidence["count"]):
        with pytest.raises(ValueError, match="read-only"):
            array[0, 0] = 1


@pytest.mark.parametrize("family", FAMILIES)
def test_reset_and_clear(family):
    opening = World.create(family, size=12)
    world = opening.step(5).with_topology("bounded").step()
    cleared = world.clear()
    assert (cleared.generation, cleared.population, cleared.evidence) == (0, 0, None)
    assert cleared.matching == opening.matching
    for reset in (world.reset(), cleared.reset()):
        assert (reset.generation, reset.evidence, reset.grid.topology) == (0, None, "bounded")
        assert np.array_equal(reset.board, opening.board)


def test_mutual_aid_seed_and_density_wait_for_reset():
    world = World.create("mutual-aid", size=12).step(2)
    waiting = world.with_opening(seed=9, density=0.5)
    assert (waiting.generation, waiting.settings, waiting.evidence) == (
        2,
        world.settings,
        world.evidence,
    )
    expected = World.create("mutual-aid", size=12, seed=9, density=0.5)
    assert np.array_equal(waiting.reset().board, expected.board)


def test_a_new_switchboard_seed_rebuilds_at_once():
    rebuilt = World.create("switchboard", size=12).step(2).with_opening(seed=9)
    expected = World.create("switchboard", size=12, seed=9)
    assert (rebuilt.generation, rebuilt.matching) == (0, expected.matching)
    assert np.array_equal(rebuilt.board, expected.board)


def test_a_new_size_begins_again_and_centers_the_cells():
    world = World.create("life", cells=np.eye(5)).step().resized("9x7")
    assert world.generation == 0
    assert np.array_equal(world.board, np.pad(np.eye(5), ((1, 1), (2, 2))))
    with pytest.raises(InputError, match="5x5 and does not fit 4x4"):
        world.resized(4)


def test_a_stepped_world_survives_pickling():
    world = World.create("switchboard", size=8).step(2)
    copy = pickle.loads(pickle.dumps(world))
    assert np.array_equal(copy.evidence["trigger"], world.evidence["trigger"])
    assert np.array_equal(copy.step().board, world.step().board)


def test_rules_as_people_type_them():
    typed = {"Mode": " Neighbour", "trigger-counts": "[3, 2,3]", "rule": "23/36", "interval": "8"}
    rules = World.create("Switchboard", size=4, rules=typed).rules
    assert str(rules) == "rule=B36/S23 mode=neighbor interval=8 trigger_counts=2,3"
    assert World.create("mutual-aid", rules={"drain_birth": "No"}).rules.drain_birth is False


@pytest.mark.parametrize(
    ("family", "options", "message"),
    [
        ("mutual-aid", {"rules": {"drain_max": 3, "support_min": 3, "drain_birth": 0}}, "below"),
        ("mutual-aid", {"rules": {"support_min": 9}}, "from 1 to 8"),
        ("mutual-aid", {"rules": {"support_min": True}}, "from 1 to 8"),
        ("mutual-aid", {"rules": {"suport_min": 3}}, "did you mean 'support_min'"),
        ("switchboard", {"size": 81}, "even square"),
        ("switchboard", {"size": "80x82"}, "even square"),
        ("switchboard", {"rules": {"trigger_counts": "2,9"}}, "0 to 8"),
        ("switchboard", {"rules": {"interval": 0}}, "from 1"),
        ("switchboard", {"size": 4, "matching": list(range(16))}, "paired with itself"),
        ("switchboard", {"size": 4, "matching": [-1] * 16}, "outside the board"),
        ("life", {"size": 2}, "3 to 8192"),
        ("life", {"size": 8193}, "3 to 8192"),
        ("life", {"density": float("nan")}, "density"),
        ("life", {"seed": -1}, "seed"),
        ("life", {"rules": {"rule": "B9/S"}}, "unsupported rule"),
        ("life", {"cells": np.full((3, 3), 256)}, "holds 256 at cell 0,0"),
        ("lief", {}, "did you mean 'life'"),
    ],
)
def test_bad_settings_are_refused_never_clamped(family, options, message):
    with pytest.raises(InputError, match=message):
        World.create(family, **options)
