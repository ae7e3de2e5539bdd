"""Decoded pixels against the stored arrays, read with plain h5py."""

import dataclasses

import h5py
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lifereplay import replay
from lifereplay.kernels import FAMILIES, World
from lifereplay.render import render
from lifereplay.render.drawing.palette import Palette
from lifereplay.render.drawing.pooling import pooled

EMPTY, GRAY = 0x101418, 0xC8D2DC
LIME, CREAM, CORAL, CYAN, AMBER, GOLD = 0x00FF00, 0xFFFDD0, 0xFF7F50, 0x00FFFF, 0xFFBF00, 0xFFD700
BLUE, PURPLE = 0x2F95FF, 0x5B2A72
MARGIN = 20
CASES = [
    ("mutual-aid", {"support_min": 5}, {}, [EMPTY, LIME, CREAM, CORAL, CYAN, AMBER]),
    ("switchboard", {}, {}, [EMPTY, LIME, CREAM, EMPTY, GOLD]),
    ("switchboard", {}, {"deaths": True}, [EMPTY, LIME, CREAM, CORAL, GOLD]),
    ("life", {}, {}, [EMPTY, LIME, CREAM, CORAL]),
]


def stored(name, path="run.h5"):
    with h5py.File(path) as file:
        return file[name if name == "occupancy" else f"evidence/{name}"][:]


def zoomed(cells, scale):
    return cells.repeat(scale, axis=-1).repeat(scale, axis=-2)


@pytest.mark.parametrize(("family", "rules", "options", "colors"), CASES)
def test_each_cell_of_a_gif_has_its_outcomes_color(record, decode, family, rules, options, colors):
    run = record(family, size=40, rules=rules)
    frames = decode(render(run, "out.gif", bare=True, scale=3, **options))
    outcomes = stored("outcome")[1:]
    assert set(np.unique(outcomes)) == set(range(len(colors)))
    assert np.array_equal(frames[1:], zoomed(np.array(colors)[outcomes], 3))
    assert np.array_equal(frames[0], zoomed(np.where(stored("occupancy")[0], GRAY, EMPTY), 3))


@pytest.mark.parametrize(("family", "rules", "options", "colors"), CASES)
def test_an_annotated_board_has_the_same_colors(record, decode, family, rules, options, colors):
    run = record(family, size=80, rules=rules, steps=2)  # Too many events for any ring.
    picture = decode(render(run, "out.gif", scale=2, **options))[2]
    board = picture[MARGIN : MARGIN + 160, MARGIN : MARGIN + 160]
    assert np.array_equal(board, zoomed(np.array(colors)[stored("outcome")[2]], 2))


def test_no_color_is_occupancy_and_keeps_the_written_evidence(record, decode, written):
    (picture,) = decode(render(record(), "out.png", color=False, scale=1))
    board = picture[MARGIN : MARGIN + 24, MARGIN : MARGIN + 24]
    assert np.array_equal(board, np.where(stored("occupancy")[-1], GRAY, EMPTY))
    assert not np.isin(picture, [LIME, CREAM, CORAL, CYAN, AMBER]).any()
    assert f"born {np.count_nonzero(stored('outcome')[-1] == 2)} " in written.text


def test_a_crop_is_that_part_of_the_board(record, decode):
    run = record("life", size="31x17")
    (whole,) = decode(render(run, "whole.png", bare=True, scale=2))
    (part,) = decode(render(run, "part.png", bare=True, scale=2, crop=(5, 3, 20, 9)))
    assert whole.shape == (34, 62)
    assert np.array_equal(part, whole[6:24, 10:50])


def test_stages_show_the_boards_before_and_after_the_exchange(record, decode):
    run = record("switchboard", size=100, steps=2)
    (picture,) = decode(render(run, "out.png", stages=True, scale=2))
    before, exchanged, after = (picture[42:242:2, x : x + 200 : 2] for x in (20, 232, 444))
    swapped, middle = stored("swapped")[2] == 1, stored("exchanged")[2] == 1
    assert np.array_equal(before, np.where(stored("previous")[2], GRAY, EMPTY))
    assert np.array_equal(np.isin(exchanged, [GRAY, BLUE]), middle)
    assert np.array_equal(np.isin(exchanged, [PURPLE, BLUE]), swapped)
    assert np.array_equal(after != EMPTY, stored("occupancy")[2])


def test_a_reduced_board_keeps_lone_cells(record, decode):
    cells = np.zeros((1301, 2503), np.uint8)
    cells[0, 0] = cells[700, 1234] = cells[1300, 2502] = 1
    run = record(World.create("life", cells=cells), steps=0)
    (picture,) = decode(render(run, "out.png", bare=True))
    assert picture.shape == (434, 835)
    assert np.argwhere(picture == GRAY).tolist() == [[0, 0], [233, 411], [433, 834]]


@given(st.integers(1, 40), st.integers(1, 40), st.integers(1, 50), st.permutations(range(9)))
def test_each_block_keeps_its_last_code_in_precedence(height, width, side, precedence):
    codes = np.random.default_rng(side).geometric(0.6, (height, width)).astype(np.uint8) % 9
    expected = [
        [
            max(codes[y : y + side, x : x + side].flat, key=precedence.index)
            for x in range(0, width, side)
        ]
        for y in range(0, height, side)
    ]
    assert np.array_equal(pooled(codes, side, precedence), expected)


@pytest.mark.parametrize("side", [3, 7, 700])
def test_a_board_that_is_pooled_in_strips_has_no_seams(side):
    codes = np.random.default_rng(side).geometric(0.7, (2100, 1400)).astype(np.uint8) % 9
    codes = codes[:, : 1400 // side * side]
    expected = codes.reshape(2100 // side, side, -1, side).max(axis=(1, 3))
    assert np.array_equal(pooled(codes, side, range(9)), expected)


def test_a_reduced_board_keeps_overrides_then_life(record, decode):
    run = record(size=160, steps=4, rules={"support_min": 6})
    (picture,) = decode(render(run, "out.png", bare=True, scale=0.25))

    def blocks_with(*values):
        return np.isin(stored("outcome")[4], values).reshape(40, 4, 40, 4).any(axis=(1, 3))

    assert blocks_with(4).any()
    assert np.array_equal(picture == CYAN, blocks_with(4))
    assert np.array_equal(picture == AMBER, blocks_with(5) & ~blocks_with(4))
    assert np.array_equal(np.isin(picture, [LIME, CREAM]), blocks_with(1, 2) & ~blocks_with(4, 5))


def test_an_outcome_that_the_family_lacks_has_its_own_color():
    world = World.create("life", size=3).step()
    outcome = np.array([[0, 1, 2], [3, 4, 15], [0, 0, 0]], np.uint8)
    palette = Palette(world.family)
    codes = palette.codes(dataclasses.replace(world, evidence={"outcome": outcome}))
    assert [palette.colors[code] for code in codes[1]] == ["#ff7f50", "#ff00ff", "#ff00ff"]


def test_a_new_family_is_drawn_from_its_declaration(decode, monkeypatch, written):
    life = FAMILIES["life"]
    outcomes = (*life.outcomes[:2], life.outcomes[2]._replace(label="hatched", color="#123456"))
    family = dataclasses.replace(
        life, name="eggs", title="Eggs", outcomes=(*outcomes, life.outcomes[3])
    )
    monkeypatch.setitem(FAMILIES, "eggs", family)
    replay.record(World.create(family, size=24), "run.h5", steps=1)
    (picture,) = decode(render("run.h5", "out.png", scale=1))
    board = picture[MARGIN : MARGIN + 24, MARGIN : MARGIN + 24]
    assert np.array_equal(board == 0x123456, stored("outcome")[1] == 2)
    assert "Eggs" in written.text and "hatched" in written.text
