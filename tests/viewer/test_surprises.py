"""What a visitor does without thinking, by mouse or by touch, while the server is slow."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect
from viewer.visitor import PHONE, words_of

from lifereplay import replay
from lifereplay.kernels import World

MUTUAL_AID = World.create("mutual-aid", size=24, seed=5, rules={"support_min": 5, "drain_max": 1})
SWITCHBOARD = World.create("switchboard", size=24)


@pytest.fixture(params=["mouse", "touch"])
def slow(visit, request):
    """Opens a viewer whose answers take a quarter of a second, on a desktop or on a phone."""

    def opened(*sources):
        visitor = visit(*sources, **(PHONE if request.param == "touch" else {}))
        visitor.delay_answers(250)
        return visitor

    return opened


def test_a_first_click_explains_a_cell_in_view_and_changes_nothing(slow):
    later = MUTUAL_AID.step()
    y, x = np.argwhere(later.evidence["outcome"] == 4)[0].tolist()
    visitor = slow(later)
    visitor.poke((x, y))
    assert visitor.inspection() == words_of(later.explain((x, y)))
    expect(visitor.page.get_by_text(later.explain((x, y)).headline)).to_be_in_viewport(ratio=1)
    expect(visitor.canvas).to_be_in_viewport(ratio=1)
    assert visitor.viewer.unsaved_edits == 0


def test_a_swipe_from_the_board_scrolls_the_page_and_paints_only_with_paint(visit):
    visitor = visit(MUTUAL_AID.step(), **PHONE)
    visitor.swipe((12, 20), (12, 3))
    visitor.page.wait_for_function("() => scrollY > 50")
    assert visitor.viewer.unsaved_edits == 0 and "Cell" not in visitor.label
    visitor.assert_shows(MUTUAL_AID.step())

    visitor = visit(MUTUAL_AID.clear(), **PHONE)
    visitor.click("Paint")
    visitor.swipe((12, 20), (12, 3))
    visitor.assert_shows(MUTUAL_AID.clear().paint({(12, y): 1 for y in range(3, 21)}))


def test_an_edit_that_comes_next_is_announced_and_can_be_undone(slow):
    visitor = slow(MUTUAL_AID)
    visitor.click("Paint")
    visitor.poke((1, 1))
    visitor.click("Back")
    visitor.click("Inspect")
    visitor.poke((5, 5))
    expect(visitor.field("Inspection")).to_contain_text("Step applies that edit")
    assert "An edit comes next" in visitor.label
    visitor.click("Undo")
    assert "edit comes next" not in visitor.label and visitor.viewer.unsaved_edits == 0
    expect(visitor.button("Undo")).to_be_disabled()
    visitor.press("Escape", "s")
    visitor.assert_shows(MUTUAL_AID.step())


def test_undo_takes_back_a_stroke_a_rule_and_a_new_run_in_turn(visit):
    visitor, start = visit(MUTUAL_AID), MUTUAL_AID.step(2)
    visitor.press(*"sssss")
    visitor.scrub(2)
    visitor.paint((1, 1), (5, 1), (9, 1))
    painted = start.paint({(x, 1): not start.board[1, 1] for x in range(1, 10)})
    visitor.enter("Drain maximum", "2")
    visitor.button("Clear").click()
    visitor.answer("Discard")
    for expected, drain in [(painted, "2"), (painted, "1"), (start, "1")]:
        visitor.press("Control+z")
        visitor.assert_shows(expected)
        assert visitor.field("Drain maximum").input_value() == drain
    assert visitor.field("Timeline").get_attribute("max") == "5"


@pytest.mark.parametrize(
    ("menu", "choice"),
    [("Scenario", "switchboard-neighbor"), ("Opening", "glider"), ("Mode", "Periodic")],
)
def test_keys_after_a_menu_are_the_pages_own(visit, menu, choice):
    visitor = visit(SWITCHBOARD)
    visitor.delay_answers(250)
    visitor.choose(menu, choice)
    visitor.field(menu).focus()
    settings = visitor.settings()
    visitor.press("s", "r", "m", "s")
    assert visitor.generation == 2
    visitor.press("n")
    visitor.page.keyboard.press("p")
    assert visitor.playing
    visitor.press("p")
    assert visitor.settings() == settings


def test_arrows_after_a_choice_by_pointer_select_a_cell(visit):
    visitor = visit(SWITCHBOARD)
    visitor.field("Opening").focus()
    visitor.field("Opening").dispatch_event("pointerdown")
    visitor.choose("Opening", "glider")
    visitor.press("ArrowDown")
    assert visitor.selected == (12, 12) and "Population 5." in visitor.label


def test_play_and_pause_after_typing_a_rule(slow):
    visitor = slow(MUTUAL_AID)
    visitor.field("Support minimum").fill("6")
    visitor.hit(visitor.button("Play"))
    expect(visitor.canvas).to_have_attribute("aria-label", re.compile(r"Generation [2-9]"))
    assert visitor.playing and visitor.viewer.unsaved_edits == 1
    visitor.field("Support minimum").fill("7")
    visitor.click("Pause")
    assert not visitor.playing and visitor.viewer.unsaved_edits == 2


@pytest.mark.parametrize("seed", ["7", "seven"])
def test_no_message_moves_a_control(slow, seed):
    visitor = slow(MUTUAL_AID)
    box = visitor.field("Drain applies to live cells")
    place = "(box) => box.getBoundingClientRect().top + scrollY"
    before = box.evaluate(place)
    visitor.enter("Seed", seed)
    expect(
        visitor.page.get_by_text(re.compile("effect on Reset" if seed == "7" else "whole number"))
    ).to_be_visible()
    assert box.evaluate(place) == before
    visitor.toggle("Drain applies to live cells")
    expect(box).not_to_be_checked()


def test_quick_clicks_on_trigger_counts_all_count(slow):
    visitor = slow(SWITCHBOARD)
    for count in "61234":
        visitor.hit(visitor.button(count))
        visitor.page.wait_for_timeout(100)
    visitor.settle()
    pressed = visitor.field("Trigger counts").get_by_role("button", pressed=True)
    assert pressed.all_text_contents() == list("1234")
    visitor.click("Step")
    visitor.assert_shows(SWITCHBOARD.with_rules(trigger_counts=[1, 2, 3, 4]).step())


def test_a_slow_answer_leaves_newer_typing_alone(slow):
    visitor = slow(MUTUAL_AID)
    visitor.field("Seed").fill("7")
    visitor.page.keyboard.press("Enter")
    visitor.page.keyboard.type("89")
    visitor.settle()
    assert visitor.field("Seed").input_value() == "789"


def test_pan_keeps_the_pair_and_a_close_up_shows_each_end(slow):
    visitor, cell = slow(SWITCHBOARD), (2, 2)
    visitor.poke(cell)
    visitor.click("Pan")
    assert visitor.inspection() == words_of(SWITCHBOARD.explain(cell))
    ends = [
        "{},{} at generation 0".format(*end)
        for end in (cell, SWITCHBOARD.matching.counterpart(cell))
    ]
    assert visitor.page.locator("#inspection figcaption").all_text_contents() == ends


def test_a_typed_generation_and_the_end_of_the_file(slow):
    visitor = slow(replay.record(MUTUAL_AID, "run.h5", steps=9).path)
    mark = visitor.page.get_by_text("past the end", exact=True)
    visitor.enter("Go to generation", "9")
    expect(visitor.page.get_by_text("Replay of run.h5")).to_be_visible()
    expect(mark).to_be_hidden()
    visitor.field("Go to generation").fill("1,200")
    visitor.press("Enter")
    visitor.assert_shows(MUTUAL_AID.step(1200))
    expect(visitor.page.get_by_text("end of run.h5, which stops at generation 9")).to_be_visible()
    expect(mark).to_be_visible()
    for text, refusal in [("-3", "whole number"), ("9" * 12, "out of reach")]:
        visitor.enter("Go to generation", text)
        expect(visitor.notice).to_contain_text(refusal)
    visitor.click("Back")
    assert visitor.generation == 1199 and visitor.notice.text_content() == ""


def test_errors_use_the_pages_words_and_go_with_their_cause(slow):
    visitor = slow(MUTUAL_AID)
    visitor.enter("Drain maximum", "6")
    error = visitor.error_beside("Drain maximum")
    expect(error).to_contain_text("lower Drain maximum or raise Support minimum")
    visitor.field("Drain maximum").fill("3")
    expect(error).to_be_empty()
    visitor.enter("Seed", str(2**64))
    expect(visitor.error_beside("Seed")).to_contain_text(f"0 to {2**64 - 1}")
    visitor.click("Reset")
    expect(visitor.error_beside("Seed")).to_be_empty()
    assert visitor.field("Seed").input_value() == "5"


def test_the_same_density_in_another_form_changes_nothing(slow):
    visitor = slow(SWITCHBOARD)
    visitor.click("Step")
    visitor.enter("Density", "0.30")
    visitor.assert_shows(SWITCHBOARD.step())


def test_a_reload_keeps_the_way_of_looking(slow):
    visitor = slow(MUTUAL_AID)
    visitor.toggle("Color")
    visitor.click("Pan")
    visitor.choose("Speed", "60 Steps/s")
    visitor.page.reload()
    visitor.settle()
    expect(visitor.field("Color")).not_to_be_checked()
    expect(visitor.button("Pan")).to_have_attribute("aria-pressed", "true")
    assert visitor.field("Speed").input_value() == "60"


def test_the_address_opens_on_a_moment_and_follows(visit):
    visitor = visit(MUTUAL_AID, address="#at=7&cell=3,4")
    visitor.await_generation(7)
    visitor.settle()
    assert visitor.inspection() == words_of(MUTUAL_AID.step(7).explain((3, 4)))
    visitor.press("s", "ArrowRight")
    expect(visitor.page).to_have_url(f"{visitor.viewer.url}#at=8&cell=4,4")
    visitor.page.goto(f"{visitor.viewer.url}#at=2&cell=99,0")
    expect(visitor.notice).to_contain_text("Cell 99,0 is not on this board")
    assert visitor.generation == 2
