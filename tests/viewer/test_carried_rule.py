from pathlib import Path

from playwright.sync_api import expect

from lifereplay import replay

CARRIED = Path(__file__).parents[1] / "frozen" / "carried.h5"


def test_a_replay_is_viewed_without_its_familys_source(visit):
    visitor = visit(CARRIED)
    with replay.open(CARRIED) as run:
        visitor.press("s", "s")
        visitor.assert_holds(run.at(2).world)
    visitor.enter("beat", "7")
    expect(visitor.error_beside("beat")).to_contain_text("needs the source of far-call")
    visitor.choose("Opening", "glider")
    assert "Population 5." in visitor.label
