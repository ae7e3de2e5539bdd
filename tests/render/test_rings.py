import math
from itertools import combinations

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from lifereplay import replay
from lifereplay.render import render
from lifereplay.render.drawing.rings import Spot, circles

WHITE, CYAN = 0xFFFFFF, 0x00FFFF
PLACES = st.tuples(st.integers(0, 300), st.integers(0, 300))


def has_whole_circle(board, center, color):
    angles = np.linspace(0, 2 * np.pi, 90)
    for radius in np.arange(8, 90, 0.25):
        x, y = center[0] + radius * np.cos(angles), center[1] + radius * np.sin(angles)
        if (board[y.astype(int), x.astype(int)] == color).all():
            return True
    return False


@given(st.lists(st.builds(Spot, PLACES, st.sampled_from([None, "red", "blue"])), max_size=30))
def test_circles_hold_every_spot_and_never_touch(spots):
    found = circles(spots, 5, 4, 6)
    assert sorted(map(repr, spots)) == sorted(repr(s) for each in found for s in each.spots)
    for each in found:
        hole = each.radius - 4 * len(each.colors)
        assert all(math.dist(spot.center, each.center) + 4.99 <= hole for spot in each.spots)
    assert all(
        math.dist(a.center, b.center) > a.radius + b.radius for a, b in combinations(found, 2)
    )


def test_close_cells_share_one_round_ring_and_each_has_a_dot(record, decode):
    run = record("life", pattern="block", size=60, steps=1)
    replay.step(run, 0, paint={(15, 15): 1, (17, 15): 1})
    board = decode(render(run, "out.png", scale=8))[0][20:, 20:]
    assert has_whole_circle(board, (16.5 * 8, 15.5 * 8), WHITE)
    assert board[124, 124] == board[124, 140] == WHITE


def test_a_ring_goes_around_the_outlines(record, decode):
    run = record("mutual-aid-overrides", steps=1)
    board = decode(render(run, "out.png", cell=(7, 7), scale=16))[0][20:, 20:]
    assert has_whole_circle(board, (120, 120), CYAN)
    assert np.count_nonzero(board[80:160, 80:160] == 0xEE82EE) == 16 * np.count_nonzero(
        board[80:96, 80:96] == 0xEE82EE
    )
