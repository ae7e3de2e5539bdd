"""Which rule and grid a pattern file gets in the page."""

from playwright.sync_api import expect
from viewer.test_files import upload

from lifereplay import replay
from lifereplay.kernels import World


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
