import random
import subprocess

import numpy as np
import pytest
import reference
from hypothesis import given, settings
from hypothesis import strategies as st
from support import require_tool
from worlds import FAMILIES, WORD_EDGES, worlds

from lifereplay import replay
from lifereplay.kernels import Grid, World
from lifereplay.kernels.opening import seeded_matching, soup


def assert_follows_reference(world):
    board, evidence = reference.step(world)
    stepped = world.step()
    assert stepped.board.tolist() == board
    assert {name: array.tolist() for name, array in stepped.evidence.items()} == evidence


@pytest.mark.parametrize("family", FAMILIES)
@given(data=st.data())
def test_step_follows_the_reference(family, data):
    assert_follows_reference(data.draw(worlds([family])))


@pytest.mark.parametrize("width", WORD_EDGES[4:])
@settings(max_examples=9)
@given(data=st.data())
def test_step_follows_the_reference_at_word_edges(width, data):
    assert_follows_reference(data.draw(worlds(widths=[width])))


@pytest.mark.parametrize("rule", ["B/S", "B012345678/S012345678", "B/S012345678", "B0/S"])
@pytest.mark.parametrize("family", ["life", "switchboard"])
def test_rules_that_ignore_the_count(family, rule):
    assert_follows_reference(World.create(family, size=6, rules={"rule": rule}))


@given(worlds(widths=WORD_EDGES), st.integers(2, 12))
def test_many_steps_equal_single_steps(world, steps):
    single = world
    for _ in range(steps):
        single = single.step()
    assert np.array_equal(world.step(steps).board, single.board)


@given(worlds(["mutual-aid"], widths=[9, 12]), st.data())
def test_mutual_aid_reads_no_further_than_radius_two(world, data):
    cell = data.draw(st.integers(0, 8)), data.draw(st.integers(0, 2))
    near = {cell, *world.grid.around(cell, 2)}
    far = {
        (x, y): 1 - world.board[y, x] for y, x in np.ndindex(world.grid.shape) if (x, y) not in near
    }
    assert world.paint(far).step().board[cell[::-1]] == world.step().board[cell[::-1]]


def test_mutual_aid_does_read_radius_two():
    drained = World.create("mutual-aid", size=9, density=0).paint({(3, 3): 1, (4, 4): 1, (5, 5): 1})
    assert drained.step().board[4, 4] == 0
    assert drained.paint({(6, 4): 1}).step().board[4, 4] == 1


@given(worlds(["switchboard"]))
def test_an_exchange_conserves_population(world):
    assert world.step().evidence["exchanged"].sum() == world.population


def test_both_endpoints_matching_is_one_swap():
    world = World.create("switchboard", size=8, rules={"trigger_counts": list(range(9))})
    evidence = world.step().evidence
    assert (evidence["trigger"] == 3).all()
    assert np.array_equal(
        evidence["exchanged"].ravel(), world.board.ravel()[world.matching.partners]
    )
    assert evidence["swapped"].any()


@pytest.mark.parametrize("family", FAMILIES)
def test_evolving_makes_no_random_call(family, monkeypatch, tmp_path):
    world = World.create(family, size=16)
    python_state, numpy_state = random.getstate(), np.random.get_state()[1:3]
    for source in ("PCG64", "SeedSequence", "Generator", "default_rng"):
        monkeypatch.setattr(np.random, source, None)
    recorded = replay.record(world, tmp_path / "run.h5", steps=40)
    assert recorded.world.generation == 40
    assert random.getstate() == python_state
    np.testing.assert_equal(np.random.get_state()[1:3], numpy_state)
    with pytest.raises(TypeError):
        World.create(family, size=16)


def stream(seed, index):
    return np.random.PCG64(np.random.SeedSequence(seed, spawn_key=(index,)))


@given(st.integers(0, 2**64 - 1), st.sampled_from([4, 6, 10, 24]), st.floats(0, 1))
def test_openings_follow_the_design(seed, side, density):
    draws, grid = stream(seed, 0), Grid(side, side)
    alive = [(draws.random_raw() >> 11) * 2**-53 < density for _ in range(grid.cells)]
    assert soup(grid, seed, density).ravel().tolist() == alive

    draws, order = stream(seed, 1), list(range(grid.cells))
    for i in range(grid.cells - 1, 0, -1):
        j = draws.random_raw() % (i + 1)
        order[i], order[j] = order[j], order[i]
    partners = seeded_matching(grid, seed).partners
    assert partners[order[0::2]].tolist() == order[1::2]
    assert partners[order[1::2]].tolist() == order[0::2]


@pytest.mark.parametrize("topology", ["torus", "bounded"])
@pytest.mark.parametrize(("size", "rule"), [("64x64", "B3/S23"), ("131x37", "B36/S125")])
def test_life_agrees_with_golly(size, rule, topology, tmp_path):
    world = World.create("life", size=size, topology=topology, rules={"rule": rule}, seed=5)
    grid, expected = world.grid, world.step(300).board
    rows = "$\n".join("".join("bo"[cell] for cell in row) for row in world.board)
    suffix = f"{'T' if topology == 'torus' else 'P'}{grid.width},{grid.height}"
    header = f"x = {grid.width}, y = {grid.height}, rule = {rule}:{suffix}"
    (tmp_path / "in.rle").write_text(f"{header}\n{rows}!\n")
    golly = [require_tool("bgolly"), "-q", "-q", "-m", "300", "-o", "out.rle", "in.rle"]
    subprocess.run(golly, cwd=tmp_path, check=True, capture_output=True)
    # Golly writes only the live cells' bounding box.
    y, x = np.nonzero(expected)
    cropped = expected[y.min() : y.max() + 1, x.min() : x.max() + 1]
    assert np.array_equal(replay.read_pattern(tmp_path / "out.rle").cells, cropped)
