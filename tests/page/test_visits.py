"""Pages as a visitor finds them: on disk, on a host, in a frame and in a notebook."""

import re
import zlib
from base64 import b64decode, b64encode
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import h5py
import pytest
from page import samples
from playwright.sync_api import expect
from viewer.visitor import PHONE, words_of

from lifereplay import render, replay
from lifereplay.render.page import run_page

MARKUP = "<img src=x onerror=alert(1)>'\"&amp;$&"
RETURN = "Back to the recording"


def world_at(path, generation):
    with replay.open(path) as run:
        return run.at(generation).world


def page_of(path, **options):
    return render.render(path, "run.html", **options).path


def rewrite_payload(path, old, new):
    html = Path(path).read_text("utf-8")
    text = re.search(r'id="payload"[^>]*>([^<]*)', html)[1]
    data = zlib.decompress(b64decode(text))
    assert old in data
    changed = b64encode(zlib.compress(data.replace(old, new, 1))).decode()
    Path(path).write_text(html.replace(text, changed), "utf-8")


@pytest.mark.parametrize("name", ["edits and a stride", "wrong boards", "a user's family"])
def test_it_draws_and_explains_the_moment_in_its_address(name, visit):
    visitor = visit(page_of(samples.SPECIAL[name]("run.h5")), "#at=9&cell=6,5")
    visitor.await_generation(9)
    assert visitor.inspection() == words_of(world_at("run.h5", 9).explain((6, 5)))
    visitor.press("Escape", "s")
    visitor.enter("Go to generation", "17")
    visitor.assert_holds(world_at("run.h5", 17))
    visitor.press("Shift+N")
    place = f"#at={visitor.generation}&cell={','.join(map(str, visitor.selected))}"
    expect(visitor.page).to_have_url(re.compile(f"{place}$"))
    expect(visitor.page.get_by_role("alert")).to_have_count(0)


def test_a_wrong_run_says_that_it_is_shown_as_stored(visit):
    visitor = visit(page_of(samples.wrong("run.h5")))
    expect(visitor.notice).to_contain_text(
        "departs from its rules in 2 Steps, first at generation 9"
    )


def test_it_plays_to_the_end_and_says_when_it_runs_past_it(visit):
    visitor = visit(page_of(samples.plain("run.h5", steps=12)))
    visitor.choose("Speed", "60 Steps/s")
    visitor.click("Play")
    expect(visitor.notice).to_contain_text("This is the end of the replay")
    expect(visitor.button(RETURN)).to_be_hidden()
    visitor.press("s", "s")
    expect(visitor.page.locator("#subtitle")).to_have_text("You are past the end of run.h5")
    visitor.assert_shows(samples.soup().step(14))
    visitor.click(RETURN)
    visitor.assert_shows(samples.soup().step(12))
    assert visitor.field("Timeline").get_attribute("max") == "12"


@pytest.mark.parametrize("screen", [{}, PHONE], ids=["desktop", "phone"])
def test_a_visitor_can_leave_the_recording_and_come_back(screen, visit):
    visitor = visit(page_of(samples.plain("run.h5"), at=8), **screen)
    world, place = samples.soup().step(8), visitor.canvas.bounding_box()
    visitor.click("Paint")
    visitor.poke((2, 3))
    expect(visitor.notice).to_contain_text("You have left the recording")
    assert visitor.canvas.bounding_box() == place
    visitor.click("Step")
    visitor.assert_shows(world.paint({(2, 3): not world.board[3, 2]}).step())
    visitor.click("Clear")
    visitor.assert_shows(world.clear())
    visitor.click(RETURN)
    assert visitor.notice.text_content() == ""
    visitor.assert_shows(world)
    expect(visitor.button(RETURN)).to_be_hidden()
    visitor.click("Reset")
    visitor.assert_shows(samples.soup())
    expect(visitor.button(RETURN)).to_be_hidden()
    assert visitor.page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.parametrize(("width", "height"), [(660, 640), (700, 640), (768, 1024), (720, 390)])
def test_the_board_its_buttons_and_the_headline_share_the_first_screen(width, height, visit):
    page_of(samples.plain("run.h5", "switchboard"), at=3, cell=(4, 4))
    visitor = visit("run.html", width=width, height=height)
    for part in (visitor.canvas, visitor.button("Play"), visitor.page.locator(".headline")):
        expect(part).to_be_in_viewport(ratio=0.99)
    expect(visitor.page.locator("#boards figcaption span").last).to_be_in_viewport(ratio=0.99)
    assert visitor.page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_long_name_leaves_room_for_the_rest_of_its_caption_on_a_phone(visit):
    render.render_diff(samples.plain("a name of many words.h5"), samples.wrong("b.h5"), "diff.html")
    caption = visit("diff.html", **PHONE).page.locator("#boards figcaption").first
    assert caption.evaluate("(each) => each.scrollHeight <= each.clientHeight")


def test_options_choose_the_part_and_the_moment(visit):
    page_of(samples.edited("run.h5"), first=9, last=20, at=12, cell=(3, 4), color=False)
    visitor = visit("run.html")
    assert visitor.inspection() == words_of(world_at("run.h5", 12).explain((3, 4)))
    expect(visitor.page.locator("#axis-last")).to_have_text("20")
    visitor.press("Escape")
    visitor.assert_shows(world_at("run.h5", 12), color=False)
    visitor.scrub(0)
    visitor.toggle("Color")
    visitor.assert_holds(world_at("run.h5", 9))


def test_it_says_when_it_rebuilds_something_else_than_the_replay_holds(visit):
    rewrite_payload(page_of(samples.plain("run.h5")), b'["west",', b'["east",')
    visitor = visit("run.html")
    expect(visitor.page.get_by_role("alert")).to_have_count(0)
    visitor.scrub(5)
    expect(visitor.page.get_by_role("alert")).to_contain_text("generation 5 does not match")


def test_it_says_when_its_file_is_cut_short(tab):
    path, page = page_of(samples.plain("run.h5")), tab()
    path.write_bytes(path.read_bytes()[:-500])
    page.goto(path.resolve().as_uri())
    expect(page.get_by_role("alert")).to_contain_text("cut short or damaged")


def test_names_and_words_from_files_stay_text(visit):
    source = samples.TRUCE.read_text().replace('title="Truce"', f"title={'</script>' + MARKUP!r}")
    Path("truce.py").write_text(source.replace('"Toll"', repr(MARKUP)))
    path = replay.record("truce.py", f"{MARKUP}.h5", size=12, steps=3).path
    visitor = visit(page_of(path, cell=(1, 1)))
    expect(visitor.page.locator("#title")).to_have_text(f"</script>{MARKUP}")
    expect(visitor.page.locator("#subtitle")).to_have_text(f"Replay of {MARKUP}.h5")
    assert MARKUP in visitor.inspection()
    assert visitor.page.locator("img").count() == 1


@pytest.fixture
def host(tmp_path):
    """A static host on loopback: its address, and the paths that it has been asked for."""
    asked = []

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *ignored):
            asked.append(self.path)

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path)) as server:
        Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", asked
        server.shutdown()


def test_on_a_host_its_policy_lets_it_ask_for_nothing(browser, host):
    address, asked = host
    page_of(samples.plain("run.h5"))
    with browser.new_page() as page:
        page.goto(f"{address}/run.html#at=4")
        expect(page.locator("#boards figcaption")).to_contain_text("Generation 4")
        assert page.evaluate("fetch('run.h5').then(() => 'sent', () => 'refused')") == "refused"
    assert asked == ["/run.html"]


@pytest.mark.parametrize("where", ["frame", "notebook"])
def test_it_works_in_a_sandbox(where, tab):
    page_of(samples.plain(f"{MARKUP}.h5"))
    with replay.open(f"{MARKUP}.h5") as run:
        framed = '<iframe sandbox="allow-scripts" src="run.html" width=900 height=700></iframe>'
        html = run._repr_html_() if where == "notebook" else framed
    Path("outer.html").write_text(f'<!doctype html><meta charset="utf-8">{html}', "utf-8")
    page = tab()
    page.goto(Path("outer.html").resolve().as_uri())
    frame = page.frame_locator("iframe")
    expect(frame.locator("#boards figcaption")).to_contain_text("Generation 0")
    frame.get_by_label("Go to generation").fill("21")
    page.keyboard.press("Enter")
    frame.locator("#boards canvas").click()
    expect(frame.locator("#inspection h3")).to_contain_text("Cell 10,6 at generation 21")
    assert page.locator("img").count() == 0
    assert page.url.endswith("outer.html")


def test_a_diff_opens_on_the_first_divergence(lifereplay, visit):
    samples.plain("a.h5"), samples.wrong("b.h5")
    assert lifereplay("diff a.h5 b.h5 --render diff.html").status == 1
    visitor = visit("diff.html")
    verdict = visitor.page.locator("#verdict")
    expect(verdict).to_contain_text("first differ at generation 9, in cell 6,5")
    for side, path in enumerate(("a.h5", "b.h5")):
        assert visitor.inspection(side)[1:] == words_of(world_at(path, 9).explain((6, 5)))[1:]
    expect(visitor.page.locator("#boards figcaption").last).to_contain_text("1 cell differs")


def test_a_report_has_each_failure_ready_to_inspect(lifereplay, tab):
    Path("runs").mkdir()
    samples.plain("runs/a good one.h5"), samples.wrong(f"runs/b {MARKUP}.h5")
    samples.wrong("runs/c.h5", evidence=["count"])
    Path("runs/d.h5").write_text("no replay")
    assert lifereplay("verify runs --html report.html").status == 2
    page = tab()
    page.goto(Path("report.html").resolve().as_uri())
    expect(page.locator("h1")).to_contain_text("4 replays: 1 passed, 2 failed, 1 error")
    assert page.locator("strong").all_text_contents() == ["failed", "failed", "error", "passed"]
    expect(page.locator("summary").first).to_contain_text(MARKUP)
    page.locator("summary").nth(1).click()
    for index in (0, 1):
        frame = page.locator("iframe").nth(index).content_frame
        expect(frame.locator("#verdict")).to_contain_text("generation 9, in cell 6,5")
        expect(frame.locator("#inspection h3").last).to_contain_text("Cell 6,5 at generation 9")
    assert page.locator("img").count() == 0


def test_a_report_compares_a_golden_with_a_fresh_run(lifereplay, tab):
    Path("seeds").mkdir()
    scenario = 'family = "mutual-aid"\nsize = 16\nsteps = 12\n'
    Path("seeds/one.toml").write_text(scenario)
    assert lifereplay("verify golden --seeds seeds --update").status == 0
    Path("seeds/one.toml").write_text(scenario + "[rules]\nsupport_min = 4\n")
    assert lifereplay("verify golden --seeds seeds --html report.html").status == 1
    page = tab()
    page.goto(Path("report.html").resolve().as_uri())
    frame = page.frame_locator("iframe")
    expect(frame.locator("#verdict")).to_contain_text("support_min")
    expect(frame.locator("#subtitle")).to_have_text("one.h5 and a fresh run")


def test_a_report_opens_on_an_altered_step_that_follows_an_edit(lifereplay, tab):
    with h5py.File(samples.edited("run.h5", every=1), "r+") as file:
        file["occupancy"][12, 2, 7] ^= 1
    assert lifereplay("verify run.h5 --html report.html").status == 1
    page = tab()
    page.goto(Path("report.html").resolve().as_uri())
    verdict = page.frame_locator("iframe").locator("#verdict")
    expect(verdict).to_contain_text("generation 11, in cell 7,2")
    expect(verdict).to_contain_text("B is damaged")


def test_a_page_for_a_notebook_can_open_anywhere(tab):
    html = run_page(samples.plain("run.h5"), at=7, cell=(2, 2))._repr_html_()
    page = tab()
    page.set_content(html)
    heading = page.frame_locator("iframe").locator("#inspection h3")
    expect(heading).to_contain_text("Cell 2,2 at generation 7")
