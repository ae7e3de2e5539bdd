"""What the page draws and says about a world."""

import numpy as np
import pytest
from viewer.visitor import colors_of, words_of

from lifereplay.kernels import World

LIME, CREAM, CORAL = (0, 255, 0), (255, 253, 208), (255, 127, 80)
CYAN, AMBER, GOLD = (0, 255, 255), (255, 191, 0), (255, 215, 0)
VIOLET, GRAY, WHITE, DARK = (238, 130, 238), (128, 128, 128), (255, 255, 255), (16, 20, 24)
OUTCOME_COLORS = {
    "mutual-aid": [DARK, LIME, CREAM, CORAL, CYAN, AMBER],
    "switchboard": [DARK, LIME, CREAM, DARK, GOLD],
}


def test_pixels_follow_outcomes_and_color_off_is_occupancy(visit, world):
    visitor, later = visit(world), world.step(2)
    visitor.assert_shows(world)
    visitor.press("s", "s")
    outcome, expected = later.evidence["outcome"], np.array(OUTCOME_COLORS[world.family.name])
    assert set(outcome.flat) == set(range(len(expected)))
    np.testing.assert_array_equal(visitor.colors(), expected[outcome])
    assert "survived" in visitor.field("Legend").text_content()

    visitor.toggle("Color")
    colors = visitor.colors()
    np.testing.assert_array_equal((colors != DARK).any(axis=2), later.board)
    assert len(np.unique(colors.reshape(-1, 3), axis=0)) == 2
    assert visitor.field("Legend").text_content() == "alive"
    visitor.assert_explains(later, (7, 7))


def test_optional_deaths_are_drawn_on_request(visit):
    world = World.create("switchboard", size=24)
    visitor = visit(world)
    visitor.press("s")
    visitor.toggle("Deaths")
    died = world.step().evidence["outcome"] == 3
    np.testing.assert_array_equal((visitor.colors() == CORAL).all(axis=2), died)


def test_inspection_and_canvas_label_say_what_explain_says(visit, world):
    visitor, later = visit(world), world.step(2)
    visitor.press("s", "s")
    for outcome in range(len(world.family.outcomes)):
        y, x = np.argwhere(later.evidence["outcome"] == outcome)[0].tolist()
        visitor.touch((x, y))
        explanation = later.explain((x, y))
        assert visitor.inspection() == words_of(explanation)
        lines = [": ".join(line) for _, lines in explanation.sections() for line in lines]
        assert all(words in visitor.label for words in [explanation.title, *lines])
    assert visitor.viewer.unsaved_edits == 0


def test_forecast_outlines(visit):
    cells = np.zeros((12, 12), np.uint8)
    cells[5, 4:7] = 1  # The blinker's next phase is the column at x = 5.
    visitor = visit(World.create("mutual-aid", cells=cells))
    visitor.touch((6, 5))
    outlines = {(6, 5): WHITE, (5, 4): CYAN, (5, 5): CYAN, (7, 5): GRAY, (8, 3): VIOLET}
    for cell, color in outlines.items():
        assert visitor.colors_across(cell) & set(outlines.values()) == {color}
    assert not visitor.colors_across((9, 5)) & set(outlines.values())


def test_pair_outlines_and_line(visit):
    world = World.create("switchboard", cells=np.zeros((16, 16), np.uint8))
    far = ((x, 8) for x in range(16) if abs(world.matching.counterpart((x, 8))[0] - x) > 6)
    cell = next(far)
    other = world.matching.counterpart(cell)
    visitor = visit(world)
    visitor.touch(cell)
    assert all(CYAN in visitor.colors_across(near) for near in world.grid.around(cell))
    assert VIOLET in visitor.colors_across(other)
    assert VIOLET in visitor.colors_across((np.array(cell) + other) / 2)


def test_inspection_waits_for_a_pause(visit, world):
    visitor = visit(world)
    visitor.press("ArrowUp")
    visitor.play_slowly()
    assert "Pause to inspect" in visitor.field("Inspection").text_content()
    assert "Next Step" not in visitor.label
    visitor.touch((2, 2))
    assert not visitor.playing
    assert visitor.inspection() == words_of(world.step(visitor.generation).explain((2, 2)))


def test_zoom_and_pan_move_the_view_and_painting_follows(visit):
    world = World.create("life", size=24)
    visitor = visit(world)
    visitor.press("+")
    # At twice the size, the 12 cells from 6 on fill the place of all 24.
    np.testing.assert_array_equal(visitor.colors()[::2, ::2], colors_of(world)[6:18, 6:18])
    visitor.click("Pan")
    visitor.touch((12, 12), (16, 10))
    np.testing.assert_array_equal(visitor.colors()[::2, ::2], colors_of(world)[7:19, 4:16])
    visitor.click("Paint")
    visitor.touch((0, 0))
    visitor.click("Fit")
    visitor.assert_shows(world.paint({(4, 7): not world.board[7, 4]}))


def test_the_wheel_zooms_about_the_pointer(visit):
    world = World.create("life", size=24)
    visitor = visit(world)
    visitor.canvas.hover()
    with visitor.page.expect_request("**/api/act"):
        visitor.page.mouse.wheel(0, -347)  # A factor of two.
    np.testing.assert_array_equal(visitor.colors()[::2, ::2], colors_of(world)[6:18, 6:18])


def test_a_large_board_keeps_a_lone_cell_in_sight_and_sharpens_on_zoom(visit):
    cells = np.zeros((2048, 2048), np.uint8)
    cells[1024, 1024] = 1
    visitor = visit(World.create("life", cells=cells))
    count_lit = """(canvas) => canvas.getContext("2d")
        .getImageData(0, 0, canvas.width, canvas.height).data
        .filter((value, at) => at % 4 === 0 && value > 100).length"""
    assert 1 <= visitor.canvas.evaluate(count_lit) <= 9
    visitor.press(*"+" * 12)
    assert 62**2 <= visitor.canvas.evaluate(count_lit) <= 65**2


@pytest.mark.parametrize("width", [320, 390])
def test_a_phone_shows_the_board_first_and_paints_by_touch(visit, width):
    world = World.create("switchboard", size=24)
    visitor = visit(world, width=width, height=740, has_touch=True)
    assert visitor.page.evaluate("document.documentElement.scrollWidth") == width
    box = visitor.canvas.bounding_box()
    assert box["width"] > 0.9 * width and box["y"] + box["height"] < 740
    visitor.button("Paint").tap()
    visitor.poke((0, 0))
    visitor.assert_shows(world.paint({(0, 0): not world.board[0, 0]}))
