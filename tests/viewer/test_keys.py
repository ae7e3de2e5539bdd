"""Each key."""

import re

import numpy as np
from playwright.sync_api import expect
from viewer.visitor import colors_of, words_of

from lifereplay.kernels import World


def test_s_steps_b_goes_back_and_p_plays_and_pauses(visit, world):
    visitor = visit(world)
    visitor.press("s", "S", "s", "b")
    visitor.assert_shows(world.step(2))
    visitor.page.keyboard.press("p")
    assert visitor.playing
    expect(visitor.canvas).to_have_attribute("aria-label", re.compile(r"Generation (\d\d+|[5-9])"))
    visitor.press("p")
    assert not visitor.playing
    visitor.assert_shows(world.step(visitor.generation))


def test_arrows_select_and_wrap_only_on_a_torus(visit, world):
    visitor = visit(world)
    visitor.press("ArrowUp")
    for key, cell in [
        ("ArrowLeft", (11, 12)),
        ("ArrowUp", (11, 11)),
        ("Shift+ArrowRight", (21, 11)),
        ("Shift+ArrowRight", (7, 11)),
        ("ArrowDown", (7, 12)),
    ]:
        visitor.press(key)
        assert visitor.inspection() == words_of(world.explain(cell))
    visitor.choose("Topology", "Bounded")
    visitor.canvas.focus()
    visitor.press("Shift+ArrowLeft")
    assert visitor.inspection()[0].startswith("Cell 0,12 ")
    visitor.press("Escape")
    assert "Cell" not in visitor.label


def test_enter_paints_then_erases_even_after_a_button_was_clicked(visit, world):
    visitor, later = visit(world), world.step()
    was_alive = bool(later.board[12, 13])
    visitor.click("Paint")
    visitor.click("Step")
    visitor.press("ArrowRight", "ArrowRight", "Enter", "Escape")
    visitor.assert_shows(later.paint({(13, 12): not was_alive}))
    visitor.press("ArrowRight", "ArrowRight", "Enter", "Escape")
    visitor.assert_shows(later.paint({(13, 12): was_alive}))


def test_inspecting_a_pair_suspends_painting(visit):
    world = World.create("switchboard", size=24)
    visitor = visit(world)
    visitor.press("ArrowUp", "Enter")
    expect(visitor.notice).to_contain_text("suspends painting")
    visitor.touch((2, 2), (9, 2))
    assert visitor.viewer.unsaved_edits == 0
    visitor.press("i")
    assert "Counterpart" not in visitor.label
    visitor.press("Enter", "Escape")
    visitor.assert_shows(world.paint({(9, 2): not world.board[2, 9]}))


def test_keys_typed_in_a_field_stay_there(visit, world):
    visitor = visit(world)
    visitor.field("Seed").fill("")
    visitor.press("p", "s", "ArrowLeft", "0", "Enter")
    assert visitor.field("Seed").input_value() == "p0s"
    assert not visitor.playing and "Cell" not in visitor.label
    visitor.assert_shows(world)


def test_enter_on_a_button_presses_it_and_focus_is_visible(visit):
    world = World.create("life", size=24)
    visitor = visit(world)
    visitor.press("ArrowUp", "Escape")
    visitor.button("Play").focus()
    visitor.press("Tab", "Tab", "Enter")
    assert visitor.button("Step").evaluate("(b) => getComputedStyle(b).outlineStyle") == "solid"
    visitor.assert_shows(world.step())


def test_zoom_keys(visit):
    world = World.create("life", size=40)
    visitor = visit(world)
    visitor.press("+", "=", "-")
    np.testing.assert_array_equal(visitor.colors()[::2, ::2], colors_of(world)[10:30, 10:30])
    visitor.press("+", "0")
    visitor.assert_shows(world)
