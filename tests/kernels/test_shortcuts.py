"""Skipping tiles and cycles, and sharing a board among cores, changes no bit."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from worlds import worlds

from lifereplay import kernels, replay
from lifereplay.kernels import World
from lifereplay.kernels.packing import unpack
from lifereplay.kernels.planes import neighbor, numbered

SHIPS = [replay.read_pattern(name).cells for name in ("glider", "lwss", "acorn", "pulsar")]


def stepped_plainly(world, steps):
    """Keeping the boards computes every cell of every Step."""
    stepper = world.stepper()
    for done in range(0, steps, 50):
        stepper.planes(min(50, steps - done))
    return world.reached_by(stepper)


def assert_same(world, steps):
    quick, plain = world.step(steps), stepped_plainly(world, steps)
    assert quick.generation == plain.generation
    assert np.array_equal(quick.packed, plain.packed)
    assert np.array_equal(quick.evidence["outcome"], plain.evidence["outcome"])
    return quick


def drift(board, rules):
    """Everything moves three cells east and three north, through planes that are mostly set."""
    for _ in range(3):
        board = ~neighbor(~board, -1, 1)
    return kernels.Transition(board, {"outcome": numbered({1: board})})


DRIFT = kernels.Family(
    name="drift",
    title="Drift",
    summary="Everything moves",
    rules=kernels.Rules,
    step=drift,
    evidence={"outcome": 4},
    outcomes=(kernels.Outcome("off", "#000000", False), kernels.Outcome("on", "#ffffff", True)),
    facts=lambda step, cell: [],
)


@st.composite
def sparse_worlds(draw):
    """A few patterns beside the edges and corners of a board, or anywhere on it."""
    width = draw(st.sampled_from([1024, 1025, 1026, 1087, 700]))
    height = draw(st.sampled_from([1024, 1025, 1026, 1031, 1500]))
    cells = np.zeros((height, width), np.uint8)
    for _ in range(draw(st.integers(1, 6))):
        placed, pattern = np.zeros_like(cells), draw(st.sampled_from(SHIPS))
        pattern = np.rot90(pattern, draw(st.integers(0, 3)))
        placed[: pattern.shape[0], : pattern.shape[1]] = pattern
        shifts = st.integers(-40, 40) | st.integers(0, 1000)
        cells |= np.roll(placed, (draw(shifts), draw(shifts)), (0, 1))
    family, rules = draw(
        st.sampled_from(
            [
                ("life", {}),
                ("life", {"rule": "B36/S23"}),
                ("life", {"rule": "B0123478/S01234678"}),
                ("life", {"rule": "B01245/S0125"}),
                ("life", {"rule": "B2/S"}),
                ("mutual-aid", {}),
                ("mutual-aid", {"support_min": 5}),
                (DRIFT, {}),
            ]
        )
    )
    topology, generation = draw(st.sampled_from(["torus", "bounded"])), draw(st.integers(0, 1))
    return World.create(family, cells=cells, rules=rules, topology=topology, generation=generation)


@given(sparse_worlds(), st.integers(1600, 2600))
def test_sleeping_tiles_change_no_bit(world, steps):
    edited = assert_same(world, steps).paint({(0, 0): 1, (1, 0): 1, (2, 0): 1, (2, 1): 1})
    assert_same(edited, 1601)


@settings(max_examples=30)
@given(sparse_worlds(), st.integers(17, 150), st.integers(0, 90))
def test_passing_over_empty_space_changes_no_count(world, steps, between):
    counters = [kernels.Counter(str(code), "cell", "outcome", (code,)) for code in (0, 1)]
    quick, plain = world.stepper(), world.stepper()
    for _ in range(2):
        counts = quick.counts(steps, counters)
        singly = np.stack([plain.counts(1, counters) for _ in range(steps)])
        assert np.array_equal(counts, [singly[0, 0], *singly[:, 1]])
        assert np.array_equal(quick.previous()(), plain.previous()())
        for stepper in (quick, plain):
            stepper.advance(stepper.generation + between)
    assert np.array_equal(quick.board, plain.board)


@settings(max_examples=30)
@given(sparse_worlds(), st.integers(17, 150), st.sampled_from([None, 0, 1]))
def test_passing_over_empty_space_changes_no_sum(world, steps, code):
    counter = None if code is None else kernels.Counter("kind", "cell", "outcome", (code,))
    bits = unpack(world.stepper().sums(steps, counter), 1, world.grid.shape)
    expected = np.zeros(world.grid.shape, np.uint8)
    for _ in range(steps):
        before, world = world, world.step()
        expected += world.evidence["outcome"] == code if counter else world.board ^ before.board
    assert np.array_equal(sum(bit << at for at, bit in enumerate(bits)), expected)


@settings(max_examples=30)
@given(sparse_worlds(), st.integers(1, 150), st.sampled_from(["torus", "bounded"]))
def test_passing_over_empty_space_misses_no_cell_that_differs(world, steps, topology):
    moved = np.roll(world.board, (3, -70), (0, 1))
    other = World.create("mutual-aid", cells=moved, topology=topology)
    a, b, counts = world.stepper(), other.stepper(), []
    while len(counts) < steps:
        counts += a.cells_apart(b, steps - len(counts))
    for count in counts:
        world, other = world.step(), other.step()
        assert count == np.count_nonzero(world.board != other.board)


def test_a_strided_pattern_on_a_large_board_has_its_known_populations(tmp_path):
    options = {"pattern": "r-pentomino", "size": 1024, "steps": 1103, "every": 500}
    path = replay.record("life", tmp_path / "run.h5", **options)
    rows = replay.export(path, tmp_path / "run.csv").path.read_text().splitlines()[1:]
    populations = [int(row.split(",")[1]) for row in rows]
    assert (max(populations), populations[821], populations[1103]) == (319, 319, 116)


@settings(max_examples=150)
@given(worlds(), st.integers(500, 5000))
def test_skipping_cycles_changes_no_bit(world, steps):
    assert_same(world, steps)


@pytest.mark.parametrize("size", [20, 1024])
def test_a_cycle_of_any_length_is_skipped(size):
    world = replay.load_scenario("life", pattern="glider", size=size).world
    laps = 10**14 // (4 * size) * 4 * size
    assert np.array_equal(world.step(laps + 7).board, world.step(7).board)


def test_a_board_that_recurs_off_the_clock_is_no_cycle():
    rules = {"mode": "periodic", "interval": 3001}
    world = replay.load_scenario("switchboard", pattern="block", size=8, rules=rules).world
    assert (world.step(3000).population, assert_same(world, 10**4).population) == (4, 0)


@pytest.mark.parametrize("topology", ["torus", "bounded"])
@pytest.mark.parametrize("family", ["life", "mutual-aid"])
def test_bands_change_no_bit(family, topology):
    assert_same(World.create(family, size=(4099, 2051), topology=topology), 200)


def test_a_settled_run_is_recorded_verified_and_sought_without_its_steps(tmp_path):
    options = {"pattern": "glider", "size": 1024, "steps": 10**7, "every": 10**6}
    path = replay.record("life", tmp_path / "run.h5", **options).path
    assert replay.verify(path).steps == 10**7
    with replay.open(path) as run:
        assert np.array_equal(run.at(4096 * 2000 + 5).occupancy, run[0].world.step(5).board)


@pytest.mark.parametrize("every", [1, 5])
@pytest.mark.parametrize(
    ("family", "rules"), [("life", {}), ("switchboard", {"mode": "periodic", "interval": 2500})]
)
def test_every_frame_of_a_settled_run_is_recorded_rightly(tmp_path, family, rules, every):
    options = {"pattern": "pulsar", "size": 160, "rules": rules, "steps": 3001, "every": every}
    assert replay.verify(replay.record(family, tmp_path / "run.h5", **options)).steps == 3001


@pytest.mark.parametrize("size", [30, (4099, 2051)])
def test_a_world_keeps_its_evidence_while_the_recording_goes_on(tmp_path, size):
    first = World.create("life", size=size)
    with replay.recording(first, tmp_path / "run.h5", every=1000) as recorder:
        recorder.step(3)
        early = recorder.world
        recorder.step(100)
    assert np.array_equal(early.evidence["previous"], first.step(2).board)
    assert np.array_equal(recorder.world.packed, stepped_plainly(first, 103).packed)


def test_a_circuit_may_be_deeper_than_python_can_recurse():
    def step(board, rules):
        east = neighbor(board, 1, 0)
        for _ in range(1501):
            board = board ^ east
        return kernels.Transition(board, {"outcome": numbered({1: board})})

    world = World.create(replace(DRIFT, name="deep", step=step), size=9)
    assert np.array_equal(world.step().board, world.board ^ np.roll(world.board, -1, axis=1))
