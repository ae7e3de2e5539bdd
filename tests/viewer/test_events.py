"""Walking through the events, and what the page then leads with."""

import numpy as np
import pytest
from playwright.sync_api import expect
from viewer.client import act, client_for, state_of
from viewer.visitor import PHONE, words_of

from lifereplay import replay
from lifereplay.kernels import World
from lifereplay.render.drawing.palette import rgb
from lifereplay.render.viewer import view

MUTUAL_AID = World.create("mutual-aid", size=24, seed=5, rules={"support_min": 6})
PERIODIC = World.create("switchboard", size=12, rules={"mode": "periodic", "interval": 7})


def events_of(world, steps, kind):
    """Each event's generation and cell, straight from the evidence. A pair counts once."""
    for generation in range(1, steps + 1):
        evidence = (world := world.step()).evidence
        if world.matching:
            cells = evidence["swapped"]
        else:
            cells = np.isin(evidence["outcome"], {"support": 4, "drain": 5}.get(kind, [4, 5]))
        for y, x in np.argwhere(cells).tolist():
            if not world.matching or (y, x) < world.matching.counterpart((x, y))[::-1]:
                yield generation, (x, y)


@pytest.mark.parametrize("is_charted", [False, True])
@pytest.mark.parametrize(
    ("world", "kind"),
    [
        *((World.create("mutual-aid", size=12, seed=3), kind) for kind in (None, "drain")),
        (World.create("mutual-aid", size=12, rules={"support_min": 6}), "support"),
        (PERIODIC, "swap"),
    ],
)
def test_the_walk_visits_every_event_of_a_kind_in_both_directions(world, kind, is_charted):
    expected, visited = list(events_of(world, 40, kind)), []
    assert 1 < len({generation for generation, _ in expected}) < 40
    path = replay.record(world, "run.h5", steps=40, every=3).path
    with view(path, open_browser=False) as viewer, client_for(viewer.url) as client:
        while is_charted and not client.post("api/chart").json()["complete"]:
            pass
        for backward, ending in [(False, "There is no later"), (True, "There is no earlier")]:
            while True:
                cell = visited[-1][1] if visited else None
                state = state_of(act(client, type="jump", kind=kind, backward=backward, cell=cell))
                if not state["effect"]["select"]:
                    break
                visited.append((state["generation"], tuple(state["effect"]["select"])))
            assert state["effect"]["note"].startswith(ending)
    assert visited == expected + expected[-2::-1]


@pytest.mark.parametrize("device", [{}, PHONE], ids=["mouse", "touch"])
def test_the_buttons_walk_by_kind_and_the_kinds_are_counted_apart(visit, device):
    supports, drains = (list(events_of(MUTUAL_AID, 1, kind)) for kind in ("support", "drain"))
    assert len(supports) > 2 and drains
    visitor = visit(MUTUAL_AID, **device)
    visitor.delay_answers(250)
    visitor.choose("Kind of event", "Supports")
    for name in ["Next support"] * 3 + ["Previous support"]:
        visitor.hit(visitor.button(name))
    visitor.settle()
    assert (visitor.generation, visitor.selected) == supports[1]
    assert f"{len(supports)} supports. {len(drains)} drain" in visitor.label
    expect(visitor.page.get_by_text(f"Support 2 of {len(supports)}")).to_be_in_viewport()
    expect(visitor.page.locator("#chart-key li")).to_have_text(["population", "supports", "drains"])


def test_n_and_shift_n_walk_through_swaps_even_from_the_paint_tool(visit):
    swaps, visitor = list(events_of(PERIODIC, 14, "swap")), visit(PERIODIC)
    visitor.press("i", "n", "n")
    assert (visitor.generation, visitor.selected) == swaps[1]
    assert "yes: unlike states cross" in visitor.inspection()
    visitor.press("s", "Shift+N")
    assert (visitor.generation, visitor.selected) == [each for each in swaps if each[0] == 7][-1]
    visitor.click("Next swap")
    assert visitor.generation == 14


def test_the_panel_leads_with_the_event_and_draws_and_names_its_step(visit, world):
    visitor = visit(world)
    visitor.press("n")
    explanation = world.step().explain(visitor.selected)
    article = visitor.page.locator("#inspection article")
    assert explanation.about == "last" and visitor.inspection() == words_of(explanation)
    expect(article.locator("p").first).to_have_text(explanation.headline)
    expect(article.locator("h4").first).to_have_text(explanation.heading(explanation.last))
    for name, step in [("Last Step", explanation.last), ("Next Step", explanation.next)]:
        expect(visitor.field("Outlines").get_by_role("button", pressed=True)).to_have_text(name)
        read = f"at generation {step.generation - 1}"
        expect(article.locator("figcaption").first).to_contain_text(read)
        outlines = step.outlines_on_one_board(explanation.cell)
        colors = {
            cell: rgb(each.color) for each in outlines if not each.dashed for cell in each.cells
        }
        assert all(color in visitor.colors_across(cell) for cell, color in colors.items())
        visitor.click("Next Step")


def test_a_jump_that_finds_nothing_stays_and_says_so(visit):
    visitor = visit(World.create("mutual-aid", size=8, density=0))
    visitor.click("Next event")
    expect(visitor.notice).to_contain_text("No support or drain up to generation 10,000")
    assert visitor.generation == 0
