"""Which rule and grid a pattern file gets in the page."""

from playwright.sync_api import expect
from viewer.client import act, client_for, state_of
from viewer.test_files import upload

from lifereplay import replay
from lifereplay.kernels import World
from lifereplay.render.viewer import view


def test_a_file_gets_the_visitors_settings_and_not_the_last_files(visit):
    visitor = visit(World.create("life", size=24))
    upload(visitor, "own.rle", b"x = 3, y = 1, rule = B2/S:P30,20\n3o!")
    expect(visitor.page.get_by_text("Population 3", exact=True)).to_be_visible()
    upload(visitor, "glider.rle", b"x = 3, y = 3\nbo$2bo$3o!")
    expect(visitor.page.get_by_text("Population 5", exact=True)).to_be_visible()
    visitor.assert_holds(replay.load_scenario("life", pattern="glider", size=24).world)


def test_asking_about_edits_does_not_make_the_last_files_settings_the_visitors(visit):
    visitor = visit(World.create("life", size=24))
    upload(visitor, "own.rle", b"x = 3, y = 1, rule = B2/S:P30,20\n3o!")
    expect(visitor.page.get_by_text("Population 3", exact=True)).to_be_visible()
    visitor.paint((1, 1))
    upload(visitor, "glider.rle", b"x = 3, y = 3\nbo$2bo$3o!")
    visitor.answer("Discard")
    visitor.assert_holds(replay.load_scenario("life", pattern="glider", size=24).world)


def test_starting_again_does_not_make_the_first_files_settings_the_visitors(tmp_path):
    (own := tmp_path / "own.rle").write_text("x = 3, y = 1, rule = B2/S\n3o!")
    with view("life", pattern=own, open_browser=False) as viewer, client_for(viewer.url) as client:
        choices = "pattern:glider", "source", "pattern:glider"
        states = [state_of(act(client, type="setting", key="opening", value=c)) for c in choices]
    assert [state["rules"]["rule"] for state in states] == ["B3/S23", "B2/S", "B3/S23"]
