"""The main jobs in Firefox."""

import numpy as np
import pytest
from support import require_tool
from viewer.client import eventually
from viewer.firefox import ENTER, ESCAPE, launched
from viewer.visitor import READ_PIXELS, SIDE, cell_middles, colors_of

from lifereplay import replay
from lifereplay.kernels import World
from lifereplay.render.viewer import view

BOARD = "#boards canvas"
WORLD = World.create("switchboard", size=SIDE, seed=5, rules={"trigger_counts": 4})


@pytest.fixture(scope="module")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("firefox")


@pytest.fixture(scope="module")
def firefox(downloads):
    with launched(require_tool("firefox-esr"), downloads) as browser:
        yield browser


def points(firefox, cells):
    room = firefox.ask(BOARD, "(canvas) => [canvas.width, canvas.height]")
    return cell_middles(cells, room, (SIDE, SIDE)).tolist()


def label(firefox):
    return firefox.ask(BOARD, "(canvas) => canvas.getAttribute('aria-label')")


def assert_shows(firefox, world):
    assert f"cells. Generation {world.generation}" in label(firefox)
    cells = [(x, y) for y in range(SIDE) for x in range(SIDE)]
    colors = firefox.ask(BOARD, READ_PIXELS, points(firefox, cells))
    np.testing.assert_array_equal(np.reshape(colors, (SIDE, SIDE, 3)), colors_of(world))


def test_play_seek_inspect_and_walk_the_events(firefox):
    with view(WORLD, open_browser=False) as viewer:
        firefox.open(f"{viewer.url}#at=2")
        assert_shows(firefox, WORLD.step(2))
        firefox.click("#play")
        eventually(lambda: "Generation 2." not in label(firefox))
        firefox.click("#play")
        firefox.click("#generation")
        firefox.press(f"30{ENTER}")
        firefox.click(BOARD, *points(firefox, [(3, 4)]))
        assert firefox.text("#inspection h3") == WORLD.step(30).explain((3, 4)).title
        firefox.click("#scrubber", (1, 9))
        firefox.click("#next-event")
        assert firefox.text(".rank").startswith("Swap 1 of")
        firefox.ask("#rule-mode", "(menu) => menu.focus()")
        firefox.press(f"{ESCAPE}spp")
        assert firefox.ask("#rule-mode", "(menu) => menu.value") == "neighbor"
        assert viewer.unsaved_edits == 0


def test_paint_undo_reload_download_and_stop(firefox, downloads):
    painted = WORLD.paint({(x, 1): not WORLD.board[1, 1] for x in range(1, 6)})
    with view(WORLD, open_browser=False) as viewer:
        firefox.open(viewer.url)
        firefox.click("button[data-tool=paint]")
        firefox.click(BOARD, *points(firefox, [(1, 1), (5, 1)]))
        firefox.click(BOARD, *points(firefox, [(9, 9)]))
        firefox.click("#undo")
        firefox.reload()
        assert_shows(firefox, painted)
        firefox.click("#download-replay")
        eventually(lambda: viewer.unsaved_edits == 0)
        file = downloads / "switchboard-0.h5"
        eventually(lambda: file.exists() and file.stat().st_size)
        with replay.open(file) as run:
            np.testing.assert_array_equal(run[-1].occupancy, painted.board)
    eventually(lambda: "not answering" in firefox.text("#gone"))


def test_a_comparison(firefox):
    a = replay.record(WORLD, "a.h5", steps=4).path
    b = replay.step(a, 2, output="b.h5", at=2, paint={(3, 4): not WORLD.step(2).board[4, 3]}).path
    with view(a, b, open_browser=False) as viewer:
        firefox.open(viewer.url)
        assert "first differ at generation 2, in cell 3,4" in firefox.text("#verdict")
        assert firefox.text(".differs")
