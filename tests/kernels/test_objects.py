"""The census of a world. Expected apgcodes are those that Catagolue publishes."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from worlds import worlds

from lifereplay import kernels, replay
from lifereplay.kernels import World
from lifereplay.kernels.measure.objects.names import LIFE_NAMES
from lifereplay.kernels.planes import apply_life, choose, every, neighbor, neighbor_count, numbered

PULSAR = "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401"
QUEEN_BEE_SHUTTLE = "9bo$7bobo$6bobo$2o3bo2bo11b2o$2o4bobo11b2o$7bobo$9bo!"
COPPERHEAD = "b2o2b2o$3b2o$3b2o$obo2bobo$o6bo2$o6bo$b2o2b2o$2b4o2$3b2o$3b2o!"
LOAFER = "b2o2bob2o$o2bo2b2o$bobo$2bo$8bo$6b3o$5bo$6bo$7b2o!"
# A built-in pattern or RLE, then its apgcode, period and displacement.
KNOWN = {
    "block": ("xs4_33", 1, (0, 0)),
    "beehive": ("xs6_696", 1, (0, 0)),
    "loaf": ("xs7_2596", 1, (0, 0)),
    "boat": ("xs5_253", 1, (0, 0)),
    "eater": ("xs7_178c", 1, (0, 0)),
    "2o$o2bo$2b2o!": ("xs6_39c", 1, (0, 0)),
    "2o$2o2$4o$o2bo!": ("xs10_32qr", 1, (0, 0)),
    "2o$obo$b2o$3b2o$3bobo$4b2o!": ("xs12_g8o653z11", 1, (0, 0)),
    "blinker": ("xp2_7", 2, (0, 0)),
    "toad": ("xp2_7e", 2, (0, 0)),
    "beacon": ("xp2_318c", 2, (0, 0)),
    "pulsar": (PULSAR, 3, (0, 0)),
    "3o$3o$3o$3b3o$3b3o$3b3o!": ("xp8_gk2gb3z11", 8, (0, 0)),
    "pentadecathlon": ("xp15_4r4z4r4", 15, (0, 0)),
    QUEEN_BEE_SHUTTLE: ("xp30_w33z8kqrqk8zzzw33", 30, (0, 0)),
    "glider": ("xq4_153", 4, (1, 1)),
    "lwss": ("xq4_6frc", 4, (2, 0)),
    "mwss": ("xq4_27dee6", 4, (2, 0)),
    "hwss": ("xq4_27deee6", 4, (2, 0)),
    LOAFER: ("xq7_3nw17862z6952", 7, (1, 0)),
    COPPERHEAD: ("xq10_o5995ozes88sezw33", 10, (1, 0)),
}


def cells_of(pattern):
    if pattern.endswith("!"):
        return replay.parse_pattern(pattern.encode()).cells
    return replay.read_pattern(pattern).cells


def board_with(*placed, size=48):
    """Each of `placed` is a pattern or an array, then the x and y of its top left."""
    board = np.zeros((size, size), np.uint8)
    for pattern, x, y in placed:
        rows, columns = np.nonzero(cells_of(pattern) if isinstance(pattern, str) else pattern)
        board[(rows + y) % size, (columns + x) % size] = 1
    return board


def world_with(*placed, family="life", size=48, **options):
    return World.create(family, cells=board_with(*placed, size=size), **options)


def found(world):
    """Objects by name or else apgcode, and the remainder's cells by reason."""
    result = replay.census(world)
    accounted = sum(each.cells for each in result.objects) + sum(result.remainder.values())
    assert accounted == result.population == world.board.sum()
    return {each.name or each.apgcode: each.count for each in result.objects} | result.remainder


def turned(cells, turn):
    return np.rot90(cells.T if turn >= 4 else cells, turn)


@pytest.mark.parametrize("pattern", KNOWN, ids=[code[:16] for code, *_ in KNOWN.values()])
def test_known_objects_get_their_apgcodes_in_every_turn_and_phase(pattern):
    apgcode, period, displacement = KNOWN[pattern]
    for turn in range(8):
        # Half of the turns lie across both seams.
        corner = 47 if turn % 2 else 14
        world = world_with((turned(cells_of(pattern), turn), corner, corner))
        for _ in range(period):
            result = replay.census(world := world.step())
            rows = [(o.apgcode, o.count, o.period, o.displacement) for o in result.objects]
            assert (rows, result.remainder) == ([(apgcode, 1, period, displacement)], {})


def decoded(apgcode):
    text = apgcode.partition("_")[2].replace("w", "00").replace("x", "000")
    strips = [np.array([int(digit, 32) for digit in strip], int) for strip in text.split("z")]
    cells = np.zeros((5 * len(strips), max(map(len, strips))), np.uint8)
    for index, strip in enumerate(strips):
        cells[5 * index : 5 * index + 5, : len(strip)] = strip >> np.arange(5)[:, None] & 1
    return cells


def test_each_named_apgcode_draws_one_object_that_has_it():
    for apgcode, name in LIFE_NAMES.items():
        assert found(world_with((decoded(apgcode).T, 9, 9))) == {name: 1}


@pytest.mark.parametrize(
    ("gap", "blank"), [(1, "0"), (2, "w"), (3, "x"), (4, "y0"), (39, "yz"), (42, "yzx")]
)
def test_blank_columns_are_abbreviated(gap, blank):
    arch = np.zeros((6, gap + 2), np.uint8)
    arch[:, [0, -1]] = arch[0] = 1
    (code,) = found(world_with((arch, 5, 5), size=64, family=family_of(without_low_corners)))
    assert code == f"xs{gap + 12}_v{'1' * gap}vz1{blank}1"


def without_low_corners(board):
    """An arch stands still under this rule only while it is upright."""
    below, above = neighbor(board, 0, 1), neighbor(board, 0, -1)
    return board & ~(above & ~below & (neighbor(board, -1, 0) | neighbor(board, 1, 0)))


def test_a_hexagonal_object_has_one_apgcode_in_all_twelve_turns():
    cells, codes = np.array([[0, 0], [1, 0], [2, 0], [3, 1], [2, 2], [3, 2]]), Counter()
    for _ in range(6):
        cells = cells @ [[1, 1], [-1, 0]]
        for x, y in cells.T, cells.T[::-1]:
            board = np.zeros((20, 20), np.uint8)
            board[y + 9, x + 9] = 1
            codes += found(World.create("life", cells=board, rules={"rule": "B/S123H"}))
    assert [(code[:4], count) for code, count in codes.items()] == [("xs6_", 12)]


def test_an_isotropic_rule_has_ships_of_its_own():
    # In tlife the T-tetromino flies.
    (ship,) = replay.census(world_with(("3o$bo!", 9, 9), rules={"rule": "tlife"})).objects
    assert (ship.apgcode, ship.name, ship.displacement) == ("xq5_27", None, (1, 0))


@given(st.data(), st.sampled_from(["torus", "bounded"]))
def test_objects_laid_at_random_are_counted_back(data, topology):
    plot, side = 40, 3
    placed, expected = [], Counter()
    for at in range(side * side):
        pattern = data.draw(st.sampled_from([*KNOWN][:-2]))
        phase = world_with((pattern, 20, 20)).step(data.draw(st.integers(0, KNOWN[pattern][1])))
        y, x = phase.board.nonzero()
        cells = phase.board[y.min() : y.max() + 1, x.min() : x.max() + 1]
        dx, dy, turn = (data.draw(st.integers(0, 7)) for _ in range(3))
        placed.append((turned(cells, turn), at % side * plot + 6 + dx, at // side * plot + 6 + dy))
        expected[KNOWN[pattern][0]] += 1
    board = board_with(*placed, size=side * plot)
    if topology == "torus":
        board = np.roll(board, data.draw(st.tuples(*[st.integers(0, plot)] * 2)), (0, 1))
    result = replay.census(World.create("life", cells=board, topology=topology))
    assert ({each.apgcode: each.count for each in result.objects}, {}) == (
        expected,
        result.remainder,
    )


@settings(max_examples=20)
@given(st.randoms(use_true_random=True), st.integers(0, 5))
def test_objects_packed_as_close_as_they_can_be_are_counted_back(random, phase):
    patterns = ["block", "beehive", "loaf", "boat", "blinker", "toad", "beacon", "pulsar"]
    history, expected = np.zeros((7, 32, 32), np.uint8), Counter()
    for _ in range(40):
        name, (x, y) = random.choice(patterns), random.choices(range(32), k=2)
        alone = world_with((turned(cells_of(name), random.randrange(8)), x, y), size=32)
        own = np.stack([alone.step(steps).board for steps in range(7)])
        together = World.create("life", cells=history[0] | own[0])
        if all(
            not (alone.grid.widen(own[t] > 0) & history[t]).any()
            and np.array_equal(together.step(t).board, history[t] | own[t])
            for t in range(7)
        ):
            history |= own
            expected[name] += 1
    assert found(World.create("life", cells=history[phase])) == expected


@given(worlds(widths=(3, 4, 8, 16, 24, 65)), st.sampled_from([0, 3, 200]))
def test_objects_and_remainder_account_for_every_cell_under_any_rule(world, steps):
    assert all(count > 0 for count in found(world.step(steps)).values())


@pytest.mark.parametrize("family", ["life", "mutual-aid"])
@pytest.mark.parametrize("steps", [100, 400, 3000])
def test_moving_or_turning_a_torus_changes_nothing(family, steps):
    for seed in range(4):
        world = World.create(family, size=(70, 50), seed=seed).step(steps)
        other = np.roll(world.board, (17, 31), (0, 1)).T
        assert found(World.create(family, cells=other)) == found(world)


def test_a_spark_that_dies_takes_no_far_object_with_it():
    """Here a patch that is empty after four Steps has its cells again later, by chance."""
    result = replay.census(World.create("life", size=80, seed=406).step(2000))
    assert {each.name: each.count for each in result.objects}["blinker"] == 10


def test_life_leaves_blinkers_and_blocks_then_beehives():
    result = replay.census(World.create("life", size=512, seed=3).step(8000))
    total = sum(each.count for each in result.objects)
    first, second, third = result.objects[:3]
    assert {first.name, second.name} == {"blinker", "block"}
    assert 0.28 < second.count / total <= first.count / total < 0.38
    assert third.name == "beehive"


@pytest.mark.parametrize(
    ("placed", "expected"),
    [
        ([("block", 9, 9), ("block", 12, 9)], {"block": 2}),
        ([("2b3o2$o5bo$o5bo$o5bo2$2b3o!", 9, 9)], {"blinker": 4}),
        ([("glider", 9, 9), ("glider", 14, 9)], {"glider": 2}),
        ([("lwss", 9, 9), ("lwss", 16, 9)], {"lightweight spaceship": 2}),
        ([("r-pentomino", 9, 9), ("block", 30, 30)], {"block": 1, "active": 5}),
        ([("glider", 9, 9), ("block", 13, 13)], {"active": 9}),
        ([("2o$o!", 9, 9)], {"active": 3}),
        ([("gosper-gun", 3, 9)], {"active": 36}),
        ([], {}),
    ],
)
def test_neighbors_count_apart_unless_they_affect_each_other(placed, expected):
    assert found(world_with(*placed)) == expected


@pytest.mark.parametrize(("pattern", "size"), [("glider", 7), ("pulsar", 17), ("beacon", 6)])
def test_an_object_may_nearly_fill_a_torus(pattern, size):
    for corner in range(size):
        assert found(world_with((pattern, corner, 2), size=size).step(corner)) == {pattern: 1}


def test_what_needs_an_edge_is_no_object():
    assert found(world_with(("block", 0, 0), topology="bounded")) == {"block": 1}
    assert found(world_with(("blinker", 9, 0), topology="bounded")) == {"active": 3}
    assert found(world_with(("o2bo$4o!", 9, 46), topology="bounded")) == {"edge": 6}
    stripes = np.zeros((8, 8), np.uint8)
    stripes[::2] = 1
    assert found(World.create("life", cells=stripes)) == {"edge": 32}


def test_a_settled_board_with_half_a_pulsar_on_its_wall_has_nothing_active():
    world = World.create("life", size=40, seed=108, topology="bounded").step(6000)
    assert list(replay.census(world).remainder) == ["edge"]


def test_a_still_life_past_the_limit_is_said_to_be_too_large():
    square = np.ones((50, 50), np.uint8)
    world = world_with((square, 5, 5), size=64, rules={"rule": "B/S012345678"})
    assert found(world) == {"large": 2500}


def test_a_gun_is_active_and_its_gliders_are_counted():
    world = world_with(("gosper-gun", 3, 9), size=128).step(120)
    assert found(world).keys() == {"glider", "active"}


def test_a_ship_may_pass_a_slow_oscillator():
    placed = (QUEEN_BEE_SHUTTLE, 9, 20), (np.rot90(cells_of(LOAFER), 2), 12, 31), ("glider", 30, 10)
    assert found(world_with(*placed, size=64)) == {
        "cis-queen bee shuttle": 1,
        "loafer": 1,
        "glider": 1,
    }


def test_a_wall_is_not_a_seam():
    halves = ("block", 47, 9)
    assert found(world_with(halves)) == {"block": 1}
    assert found(world_with(halves, topology="bounded")) == {"active": 4}


def test_mutual_aid_keeps_only_some_of_the_objects_of_life():
    for name in ("block", "beehive", "toad", "beacon", "pulsar", "glider"):
        assert found(world_with((name, 9, 9), family="mutual-aid")) == {name: 1}
    assert found(world_with(("lwss", 9, 9), family="mutual-aid")) == {"active": 9}


def test_a_name_needs_the_same_run_as_in_life():
    assert found(world_with(("glider", 9, 9), rules={"rule": "B36/S23"})) == {"glider": 1}
    # Here a row of three is a still life, and the domino an oscillator.
    assert found(world_with(("blinker", 9, 9), rules={"rule": "B/S12"})) == {"xs3_7": 1}
    assert found(world_with(("2o$2o!", 9, 9), rules={"rule": "B/S3"})) == {"block": 1}
    assert found(world_with(("o$bo!", 9, 9), rules={"rule": "B2/S"})) == {"xp2_12": 1}


def test_an_object_that_commands_a_pair_depends_on_its_counterpart():
    # A ship's middle cell has six neighbors.
    placed = ("2o$obo$b2o!", 9, 9), ("block", 30, 30)
    assert found(world_with(*placed, family="switchboard")) == {"block": 1, "counterpart": 6}
    quiet = world_with(*placed, family="switchboard", rules={"trigger_counts": [8]})
    assert found(quiet) == {"block": 1, "ship": 1}
    periodic = world_with(*placed, family="switchboard", rules={"mode": "periodic"})
    assert found(periodic) == {"counterpart": 10}


def test_an_object_that_a_far_command_breaks_is_not_named():
    partners = np.arange(48 * 48) ^ 1
    middle, corner = 10 * 48 + 10, 30 * 48 + 31
    partners[[middle, corner, middle ^ 1, corner ^ 1]] = corner, middle, corner ^ 1, middle ^ 1
    placed = ("2o$obo$b2o!", 9, 9), ("beehive", 30, 30)
    assert found(world_with(*placed, family="switchboard", matching=partners)) == {"active": 12}


def test_a_rule_that_fills_empty_space_has_no_objects():
    assert found(world_with(("block", 9, 9), rules={"rule": "B03/S23"})) == {"background": 4}


def family_of(next_board):
    def step(board, rules):
        result = next_board(board)
        return kernels.Transition(result, {"outcome": numbered({1: result})})

    outcomes = kernels.Outcome("dead", "#000000", False), kernels.Outcome("live", "#ffffff", True)
    return kernels.Family(
        name="trial",
        title="Trial",
        summary="A rule for one test",
        rules=kernels.Rules,
        step=step,
        evidence={"outcome": 4},
        outcomes=outcomes,
        facts=lambda *_: [],
    )


def test_an_object_that_a_clock_will_change_depends_on_it():
    def next_board(board):
        count = neighbor_count(board)
        return choose(every(100), *(apply_life(board, count, r) for r in ("B3/S3", "B3/S23")))

    world = world_with(("block", 9, 9), ("beehive", 30, 30), family=family_of(next_board))
    assert found(world) == {"block": 1, "clock": 6}
