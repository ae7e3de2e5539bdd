"""Replays and patterns going into the page, and downloads coming out."""

import numpy as np
from PIL import Image
from playwright.sync_api import expect
from viewer.visitor import colors_of, words_of

from lifereplay import replay
from lifereplay.kernels import World
from lifereplay.render.drawing.palette import rgb
from lifereplay.render.drawing.theme import RUN_B

MARKUP = "<img src=x onerror=alert(1)>"


def upload(visitor, name, content):
    file = {"name": name, "mimeType": "text/plain", "buffer": content}
    visitor.page.locator("#pattern-file").set_input_files(file)


def drop(visitor, name, text, copies=1):
    script = """([name, text, copies]) => {
      const data = new DataTransfer();
      while (copies--) data.items.add(new File([text], name));
      return data;
    }"""
    data = visitor.page.evaluate_handle(script, [name, text, copies])
    visitor.canvas.dispatch_event("drop", {"dataTransfer": data})


def test_a_download_holds_every_edit_and_verifies(visit, world, tmp_path):
    visitor, before = visit(world), world.step(2)
    visitor.press("s", "s")
    visitor.paint((1, 1))
    visitor.press("s")
    visitor.choose("Topology", "Bounded")
    visitor.click("Step")
    visitor.scrub(1)
    expect(visitor.page.get_by_text("Unsaved edits", exact=True)).to_be_visible()
    path = visitor.download("Download replay", tmp_path)

    assert replay.verify(path).ok
    end = before.paint({(1, 1): not before.board[1, 1]}).step().with_topology("bounded").step()
    with replay.open(path) as run:
        assert [f.event for f in run] == ["opening", "step", "step", "edit", "step", "edit", "step"]
        np.testing.assert_array_equal(run[-1].occupancy, end.board)
        assert (run[-1].settings, run[-1].world.matching) == (end.settings, end.matching)

    expect(visitor.page.get_by_text("Unsaved edits", exact=True)).to_be_hidden()
    visitor.click("Clear")
    assert "Population 0." in visitor.label


def test_a_gif_has_every_generation_and_saves_no_edit(visit, world, tmp_path):
    visitor = visit(world)
    visitor.paint((1, 1))
    visitor.press(*"sss")
    with Image.open(visitor.download("Download GIF", tmp_path)) as gif:
        assert (gif.format, gif.n_frames) == ("GIF", 4)
    assert visitor.viewer.unsaved_edits == 1


def test_editing_a_replay_branches_and_never_changes_the_file(visit, world, tmp_path):
    path = replay.record(world, tmp_path / "run.h5", steps=12, every=5).path
    original, visitor = path.read_bytes(), visit(path)
    visitor.choose("Speed", "1,000 Steps/s")
    visitor.button("Play").click()
    expect(visitor.notice).to_contain_text("end of the replay")
    visitor.assert_shows(world.step(12))

    visitor.scrub(7)
    visitor.paint((1, 1))
    visitor.press("s")
    end = world.step(7).paint({(1, 1): not world.step(7).board[1, 1]}).step()
    visitor.assert_holds(end)
    branch = visitor.download("Download replay", tmp_path)
    assert branch != path and replay.verify(branch).ok
    assert replay.diff(path, branch).first.generation == 7
    assert path.read_bytes() == original

    expect(visitor.page.get_by_text("Unsaved edits", exact=True)).to_be_hidden()
    visitor.choose("Scenario", "Start again from run.h5")
    visitor.scrub(12)
    visitor.assert_shows(world.step(12))


def test_two_replays_open_at_their_first_divergence(visit, world, tmp_path):
    a = replay.record(world, tmp_path / "a.h5", steps=9).path
    before = world.step(4)
    y, x = np.argwhere(before.board == 0)[0].tolist()
    b = replay.step(a, 2, output=tmp_path / "b.h5", at=4, paint={(x, y): 1}).path
    painted, visitor = before.paint({(x, y): 1}), visit(a, b)

    expect(visitor.page.get_by_text("first differ at generation 4")).to_be_visible()
    assert visitor.inspection(0)[1:] == words_of(before.explain((x, y)))[1:]
    assert visitor.inspection(1)[1:] == words_of(painted.explain((x, y)))[1:]
    visitor.press("Enter", "Escape")
    np.testing.assert_array_equal(visitor.colors(0), colors_of(before))
    np.testing.assert_array_equal(visitor.colors(1), colors_of(painted))
    assert np.argwhere((visitor.colors(2) == rgb(RUN_B)).all(axis=2)).tolist() == [[y, x]]

    visitor.scrub(10)
    expect(visitor.page.get_by_text("Ends at generation 6")).to_be_visible()
    visitor.click("First difference")
    expect(visitor.page.get_by_text("1 cell differs")).to_be_visible()


def test_a_comparison_of_evidence_alone_leads_with_the_last_step_and_marks_what_differs(visit):
    a, b = (
        replay.record("switchboard", f"{n}.h5", size=40, steps=2, rules={"trigger_counts": counts})
        for n, counts in enumerate([[6], [6, 7]])
    )
    first, visitor = replay.diff(a.path, b.path).first, visit(a.path, b.path)
    assert "occupancy" not in first.arrays
    verdict = "The evidence first differs at generation 1, in cell {},{}.".format(*first.cell)
    expect(visitor.page.get_by_text(verdict)).to_be_visible()
    expect(visitor.page.get_by_text("evidence differs in 2 cells")).to_be_visible()
    article = visitor.page.locator("#inspection article").first
    expect(article.locator("h4").first).to_contain_text("Last Step")
    ours, theirs = (dict(each.sections()) for each in first.explanations)
    unlike = [
        text for step in ours for label, text in ours[step] if (label, text) not in theirs[step]
    ]
    assert unlike and sorted(article.locator(".differs dd").all_text_contents()) == sorted(unlike)


def test_a_pattern_file_opens_and_a_bad_one_changes_nothing(visit, world, tmp_path):
    visitor, huge = visit(world), tmp_path / "huge.rle"
    upload(visitor, "notes.txt", b"Dear reader")
    expect(visitor.notice).to_contain_text("notes.txt: line 1")
    huge.write_bytes(b"o" * 16_000_001)
    visitor.page.locator("#pattern-file").set_input_files(huge)
    expect(visitor.notice).to_contain_text("larger than 16 MB")
    visitor.assert_shows(world)

    upload(visitor, "glider.rle", b"x = 3, y = 3\nbo$2bo$3o!")
    expect(visitor.page.get_by_text("Population 5", exact=True)).to_be_visible()
    visitor.assert_shows(replay.load_scenario(world.family.name, pattern="glider", size=24).world)


def test_a_dropped_file_opens_or_is_answered(visit, tmp_path):
    path = replay.record("life", tmp_path / "run.h5", size=8, steps=1).path
    visitor = visit(path)
    drop(visitor, "other.h5", "")
    expect(visitor.notice).to_contain_text("other.h5 is a replay")
    drop(visitor, "glider.rle", "x = 3, y = 3\nbo$2bo$3o!", copies=2)
    expect(visitor.notice).to_contain_text("drop one at a time")
    drop(visitor, "glider.rle", "x = 3, y = 3\nbo$2bo$3o!")
    expect(visitor.page.get_by_text("Population 5", exact=True)).to_be_visible()

    visitor = visit(path, path)
    drop(visitor, "glider.rle", "x = 3, y = 3\nbo$2bo$3o!")
    expect(visitor.notice).to_contain_text("cannot be edited")


def test_text_from_files_stays_text(visit, tmp_path):
    world = World.create("mutual-aid", cells=np.eye(8, dtype=np.uint8), name=MARKUP)
    visitor = visit(replay.record(world, tmp_path / f"{MARKUP}.h5", steps=1).path)
    expect(visitor.page.get_by_text(f"Replay of {MARKUP}.h5")).to_be_visible()
    assert visitor.field("Opening").locator(":checked").text_content() == MARKUP
    upload(visitor, MARKUP, b"x = 3, y = 1, rule = B36/S23\n3o!")
    expect(visitor.notice).to_contain_text(f"{MARKUP} names the rule B36/S23")
    assert visitor.page.locator("img[src=x]").count() == 0


def test_a_server_that_has_gone_away_is_reported(visit):
    visitor = visit(World.create("life", size=8))
    visitor.play_slowly()
    visitor.viewer.close()
    expect(visitor.page.get_by_text("server is not answering")).to_be_visible()
    expect(visitor.button("Play")).to_be_visible()
