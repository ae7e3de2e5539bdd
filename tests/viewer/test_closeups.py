"""The close-up and the marks beside an explanation show what the words say."""

import numpy as np
from playwright.sync_api import expect

from lifereplay import replay
from lifereplay.kernels import World

BRIGHTNESS = """(canvas) => Array.from({ length: 49 }, (_, at) => {
  const middle = [at % 7, Math.floor(at / 7)].map((place) => ((place + 0.5) * canvas.width) / 7);
  return canvas.getContext("2d").getImageData(...middle, 1, 1).data[1];
})"""


def brightness(visitor):
    """At the middle of each of the close-up's cells."""
    return np.reshape(visitor.page.locator(".closeup canvas").evaluate(BRIGHTNESS), (7, 7))


def test_a_family_without_stages_shows_the_board_that_the_last_step_read(visit):
    world = World.create("life", size=20, seed=3)
    visitor = visit(world, address="#at=3&cell=9,9")
    visitor.click("Last Step")
    expect(visitor.page.locator(".closeup figcaption")).to_have_text("9,9 at generation 2")
    assert np.array_equal(brightness(visitor) > 128, world.step(2).board[6:13, 6:13])


def test_beyond_a_bounded_edge_does_not_look_like_dead_cells(visit):
    visitor = visit(
        World.create("life", size=20, density=0, topology="bounded"), address="#cell=0,9"
    )
    expect(visitor.page.locator(".closeup figcaption")).to_be_visible()
    shown = brightness(visitor)
    assert shown[:, :3].min() > 2 * shown[:, 3:].max()


def test_lines_that_the_other_run_lacks_are_not_marked_as_different(visit):
    with replay.open(replay.record("mutual-aid", "a.h5", size=20, steps=3).path) as run:
        boards = run.array("occupancy")
    boards[3, 5, 6] ^= 1
    replay.import_run(boards, "b.h5", family="mutual-aid")
    visitor = visit("a.h5", "b.h5")
    last, upcoming = (visitor.page.locator("#inspection article dl").nth(at) for at in (0, 1))
    expect(upcoming.locator(".differs").first).to_contain_text("Occupancy")
    expect(last.locator(".differs")).to_have_count(0)
