"""Second windows, reloads, cut downloads, and a command that has gone or is another."""

import tempfile
import webbrowser
from http.client import HTTPConnection
from pathlib import Path
from queue import Queue
from urllib.parse import urlsplit

import numpy as np
from PIL import Image
from playwright.sync_api import expect
from viewer.client import act, client_for, eventually
from viewer.visitor import Visitor

from lifereplay import replay
from lifereplay.kernels import World
from lifereplay.render.viewer import view

LIFE = World.create("life", size=24)


def test_a_second_window_follows_the_first(visit):
    first = visit(LIFE)
    second = Visitor(first.page.context.new_page(), first.viewer)
    first.press(*"sss")
    second.await_generation(3)
    second.assert_shows(LIFE.step(3))


def test_a_click_in_a_stale_window_changes_nothing(visit):
    visitor = visit(LIFE)
    visitor.click("Paint")
    visitor.page.route("**/api/revision", lambda route: route.fulfill(body="0"))
    with client_for(visitor.viewer.url) as other:
        act(other, type="step", steps=9)
        act(other, type="seek", position=4)
    visitor.touch((1, 1), (9, 1))
    expect(visitor.notice).to_contain_text("Another window")
    visitor.assert_shows(LIFE.step(4))
    assert visitor.field("Timeline").get_attribute("max") == "9"


def test_the_page_says_unasked_that_the_command_has_gone_or_is_another(visit):
    visitor = visit(LIFE)
    visitor.viewer.close()
    expect(visitor.page.get_by_text("server is not answering")).to_be_visible()
    with view(port=urlsplit(visitor.viewer.url).port, open_browser=False) as another:
        expect(visitor.page.get_by_text("a different one now has its port")).to_be_visible()
        visitor.click("Paint")
        visitor.touch((1, 1))
        assert another.unsaved_edits == 0


def test_a_cut_download_is_not_saved_and_a_cancelled_one_is_not_lost(visit):
    visitor = visit(LIFE)
    visitor.click("Paint")
    visitor.touch((1, 1))
    visitor.page.route("**/api/download", lambda route: (route.fetch(), route.abort()), times=1)
    visitor.click("Download replay")
    expect(visitor.button("Download replay")).to_be_enabled()
    visitor.settle()
    assert visitor.viewer.unsaved_edits == 1
    with visitor.page.expect_download() as pending:
        visitor.button("Download replay").click()
    pending.value.cancel()
    visitor.viewer.close()
    with replay.open(visitor.viewer.saved) as run:
        assert run[-1].occupancy[1, 1] != LIFE.board[1, 1]


def test_a_download_outlasts_a_reload_and_leaves_no_file(visit, tmp_path, monkeypatch):
    visitor = visit(replay.record("life", "run.h5", size=24, steps=60).path)
    (temporary := tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(temporary))
    visitor.page.route("**/api/download", lambda route: None, times=1)  # Never answered.
    with visitor.page.expect_request("**/api/download"):
        visitor.button("Download GIF").click()
    with visitor.page.expect_download() as pending:
        visitor.page.reload()
    with Image.open(pending.value.path()) as gif:
        assert gif.n_frames == 61
    eventually(lambda: not any(temporary.iterdir()))


def test_a_download_that_nobody_waits_for_leaves_no_file(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with view("switchboard", open_browser=False) as viewer, client_for(viewer.url) as client:
        act(client, type="go", generation=20_000)
        address = urlsplit(viewer.url)
        page = HTTPConnection(address.netloc)
        page.request("POST", f"{address.path}api/download", '{"kind": "replay"}')
        eventually(lambda: any(tmp_path.iterdir()))
        page.close()
        eventually(lambda: not any(tmp_path.iterdir()))


def test_a_gif_shows_the_replay_that_is_open(visit, tmp_path):
    visitor = visit(replay.record("life", "run.h5", size=24, steps=3).path)
    with Image.open(visitor.download("Download GIF", tmp_path)) as gif:
        before = np.array(gif)
    replay.record("life", "run.h5", size=24, steps=3, seed=9, force=True)
    with Image.open(visitor.download("Download GIF", tmp_path)) as gif:
        np.testing.assert_array_equal(gif, before)


def test_the_browser_gets_the_address_from_a_private_file(browser, monkeypatch):
    opened = Queue()
    monkeypatch.setattr(webbrowser, "open", opened.put)
    with view(LIFE) as viewer, browser.new_page() as page:
        argument = opened.get(timeout=60)
        assert urlsplit(viewer.url).path.strip("/") not in argument
        file = Path(urlsplit(argument).path)
        assert file.parent.stat().st_mode & 0o077 == 0
        page.goto(argument, wait_until="commit")
        expect(page.get_by_role("heading", name="Life", exact=True)).to_be_visible()
        assert page.url.startswith(viewer.url) and not page.context.cookies()
    assert not file.exists()
