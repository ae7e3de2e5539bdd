"""The page's back end, in Chromium, answers every action as the viewer's does in Python."""

import json
import random
import re
import shutil
from pathlib import Path

import h5py
import msgspec
import pytest
from page import samples

from lifereplay import render, replay
from lifereplay.kernels import InputError
from lifereplay.kernels.packing import pack
from lifereplay.render.page.bundle import bundle
from lifereplay.render.sessions.messages import Request
from lifereplay.render.sessions.recording import Recording
from lifereplay.render.sessions.side_by_side import SideBySide
from lifereplay.render.sessions.workbench import Workbench

RUNS = samples.SCENARIOS | samples.SPECIAL
# A page has no settings to change and no edits to save, and says when its recording is left.
ONLY_IN_VIEWER = {"source", "notes", "rules", "awaitsReset", "unsaved", "settings", "offers"}
LEFT = "You have left the recording"


@pytest.fixture(scope="module")
def drive(browser):
    with browser.new_context(offline=True) as context:
        page = context.new_page()
        page.add_script_tag(content=bundle(Path(__file__).with_name("driver.js"), {}))

        def answers(path, wishes):
            payload = re.search(r'id="payload"[^>]*>([^<]*)', Path(path).read_text("utf-8"))[1]
            return json.loads(page.evaluate("drive", [payload, wishes]))

        yield answers


def wish(session, choices, kinds):
    """A random action with a random way of looking, often at a cell that has an event."""
    grid, draw = session.tapes[0].world.grid, choices.randrange
    cell, other = ([draw(grid.width), draw(grid.height)] for _ in range(2))
    kind = choices.choice(kinds)
    details = {
        "seek": {"position": draw(session.end + 1)},
        "step": {"steps": choices.choice([-1, 1, 1, 5])},
        "go": {"generation": draw(session.ruler.locate(session.end)[0] + 4)},
        "jump": {"backward": draw(2) == 0, "cell": cell, "kind": None},
        "paint": {"cells": [cell, other]},
    }
    sight = {"color": draw(4) > 0, "deaths": draw(2) == 0, "inspect": cell}
    return {"action": {"type": kind, **details.get(kind, {})}, "sight": sight, "discard": True}


def answer(session, wish):
    request = msgspec.convert(wish, Request)
    try:
        effect = session.act(request)
    except InputError as error:
        return {"refusal": str(error)}
    state, panes = session.state(request.sight)
    while not session.extend_chart():
        pass
    described = [pane.description | {"codes": pane.codes.tobytes().hex()} for pane in panes]
    more = {"panes": described, "effect": effect, "chart": session.chart(), "disagreements": []}
    more["arrays"] = [arrays_of(tape.world) for tape in session.tapes]
    return msgspec.json.decode(msgspec.json.encode(state | more))


def arrays_of(world):
    arrays = {"occupancy": world.board, **(world.evidence or {})}
    return {name: pack(arrays[name], world.family.arrays[name]).tobytes().hex() for name in arrays}


def walk(session, kinds, count):
    """Pairs of a wish and the viewer's answer. After a jump it inspects, and jumps on."""
    choices = random.Random(1)
    for _ in range(count):
        found = answer(session, asked := wish(session, choices, kinds))
        yield asked, found
        if cell := found.get("effect", {}).get("select"):
            for action in ({"type": "look"}, asked["action"] | {"cell": cell}):
                again = asked | {"action": action, "sight": asked["sight"] | {"inspect": cell}}
                yield again, answer(session, again)


def assert_alike(drive, page, steps):
    wishes, expected = zip(*steps, strict=True)
    for asked, ours, theirs in zip(wishes, expected, drive(page, wishes), strict=True):
        if "effect" in theirs:
            is_page_note = theirs["effect"]["note"].startswith(LEFT)
            # Each looks ahead as far as it can in a second, and says how far that was.
            if is_page_note or "look further" in theirs["effect"]["note"]:
                theirs["effect"]["note"] = ours["effect"]["note"]
            if not ours.get("replay", True):
                ours["replay"] = theirs["replay"]
        for key in ours.keys() - ONLY_IN_VIEWER:
            assert theirs.get(key) == ours[key], (key, asked, theirs.get("refusal"))


@pytest.mark.parametrize("name", RUNS)
def test_boards_evidence_and_explanations_equal_pythons(name, drive):
    render.render(RUNS[name]("run.h5"), "run.html")
    with replay.open("run.h5") as run:
        session = Workbench(Recording(run), "run.h5")
        kinds = ["seek", "seek", "step"] + ["jump"] * (name in samples.SPECIAL)
        assert_alike(drive, "run.html", walk(session, kinds, 8))


@pytest.mark.parametrize("name", samples.SPECIAL)
def test_every_position_is_rebuilt(name, drive):
    render.render(RUNS[name]("run.h5"), "run.html")
    with replay.open("run.h5") as run:
        session = Workbench(Recording(run), "run.h5")
        sight = {"color": True, "deaths": True, "inspect": [6, 5 % run.grid.height]}
        seeks = ({"type": "seek", "position": at} for at in reversed(range(session.end + 1)))
        wishes = [{"action": action, "sight": sight} for action in seeks]
        assert_alike(drive, "run.html", [(each, answer(session, each)) for each in wishes])


@pytest.mark.parametrize("name", ["edits", "edits and a stride", "wrong evidence"])
def test_a_visitors_edits_do_what_they_do_in_the_viewer(name, drive):
    render.render(RUNS[name]("run.h5"), "run.html")
    kinds = ["seek", "step", "step", "go", "jump", "paint", "paint", "undo"] * 3
    with replay.open("run.h5") as run:
        session = Workbench(Recording(run), "run.h5")
        assert_alike(drive, "run.html", walk(session, [*kinds, "reset", "clear"], 70))


@pytest.mark.parametrize(
    "make_b",
    [
        samples.SPECIAL["edits"],
        samples.SPECIAL["wrong boards"],
        samples.SPECIAL["wrong evidence"],
        lambda path: samples.plain(path, steps=12),
        lambda path: samples.plain(path, "life"),
    ],
)
def test_a_comparison_equals_the_viewers(make_b, drive):
    render.render_diff(samples.plain("a.h5"), make_b("b.h5"), "diff.html")
    with replay.open("a.h5") as a, replay.open("b.h5") as b:
        session = SideBySide(Recording(a), Recording(b))
        kinds = ["look", "seek", "seek", "step", "go", "jump"]
        assert_alike(drive, "diff.html", walk(session, kinds, 15))


def test_two_replays_that_carry_their_family_show_where_evidence_differs(drive):
    a = Path(__file__).parents[1] / "frozen" / "carried.h5"
    with h5py.File(b := shutil.copyfile(a, "b.h5"), "r+") as file:
        file["evidence/outcome"][2, 0, 0] ^= 1
    render.render_diff(a, b, "diff.html")
    sight = {"color": True, "deaths": False, "inspect": None}
    (state,) = drive("diff.html", [{"action": {"type": "look"}, "sight": sight}])
    assert state["panes"][2]["caption"] == "evidence differs in 1 cell"


def test_a_long_run_is_rebuilt_from_its_checkpoints(drive):
    replay.record("switchboard", "run.h5", size=160, steps=1100, every=100)
    render.render("run.h5", "run.html")
    with replay.open("run.h5") as run:
        sight = {"color": True, "deaths": False, "inspect": None}
        generations = [1100, 973, 972, 163, 162, 161, 700, 1]
        wishes = [{"action": {"type": "go", "generation": g}, "sight": sight} for g in generations]
        found = drive("run.html", wishes)
        assert [each["arrays"] for each in found] == [
            [arrays_of(run.at(generation).world)] for generation in generations
        ]
        assert found[-1]["disagreements"] == []
        peaks = found[-1]["chart"]["series"][0]["high"]
        assert peaks[500] == max(run.at(generation).population for generation in (1000, 1001))
