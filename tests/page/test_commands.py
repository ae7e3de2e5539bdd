"""What the commands that write pages accept, refuse and leave behind."""

import re
import shutil
import sys
from pathlib import Path

import h5py
import numpy as np
import plain_format
import pytest
from page import samples

from lifereplay import kernels, render, replay
from lifereplay.kernels import World
from lifereplay.render.page.bundle import bundle


def tampered(path, every=1, resealed=False):
    replay.record("mutual-aid", "good.h5", size=12, steps=20, every=every, density=0.45)
    with h5py.File(shutil.copy("good.h5", path), "r+") as file:
        file["occupancy"][2] = np.roll(file["occupancy"][2], 1, axis=1)
    if resealed:
        plain_format.reseal(path)


def assert_refused(result, words, status=2):
    assert (result.status, result.err.count("\n")) == (status, 1)
    assert words in result.err
    assert not list(Path().glob("*.html*"))


def test_render_says_what_it_wrote_and_equal_runs_give_equal_pages(lifereplay):
    samples.edited("run.h5")
    result = lifereplay("render run.h5 -o a.html --from 3")
    assert result.out == "a.html: a page of generations 3 to 31\n"
    assert render.render("run.h5", "b.html", first=3).path.read_text() == Path("a.html").read_text()


def test_a_page_holds_the_rule_and_not_the_frames():
    replay.record("switchboard", "run.h5", size=160, steps=400)
    assert render.render("run.h5", "run.html").path.stat().st_size < 250_000


def test_the_pages_script_names_no_family():
    html = render.render(samples.plain("run.h5"), "run.html").path.read_text()
    script = re.search(r'<script type="module">(.*?)</script>', html, re.DOTALL)[1].lower()
    families = kernels.FAMILIES.values()
    names = [word for family in families for word in (family.name, family.title, *family.events)]
    # The front end drains a queue, with a function of that name.
    found = {name for name in names if re.search(rf"\b{name.lower()}\b(?!\()", script)}
    assert found == set()
    assert not re.search(r"\beval\(|\bfunction\(\W|new function|innerhtml|\bfetch\(", script)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--stride 2", "--stride is for pictures"),
        ("--crop 0,0,5", "--crop is for pictures"),
        ("--stages", "--stages is for pictures"),
        ("--cell 99,0", "outside the 21x13 board"),
        ("--at 31", "has no generation 31"),
        ("--at 2 --from 5", "cannot open on generation 2; use 5 to 30"),
    ],
)
def test_an_option_that_cannot_hold_is_refused(options, words, lifereplay):
    samples.plain("run.h5")
    assert_refused(lifereplay(f"render run.h5 -o run.html {options}"), words)


@pytest.mark.parametrize(("every", "resealed"), [(1, False), (5, True)])
def test_a_damaged_replay_is_refused(every, resealed, lifereplay):
    tampered("bad.h5", every, resealed)
    assert_refused(lifereplay("render bad.h5 -o run.html"), "fails its checks", status=1)


@pytest.mark.parametrize("every", [1, 5])
@pytest.mark.parametrize("resealed", [False, True])
def test_a_diff_and_a_report_show_a_tampered_replay(every, resealed, lifereplay):
    tampered("bad.h5", every, resealed)
    assert lifereplay("diff good.h5 bad.h5 --render diff.html")[::2] == (1, "")
    assert Path("diff.html").exists()
    assert lifereplay("verify bad.h5 --html report.html").status == 1
    assert "data-payload=" in Path("report.html").read_text()


def test_a_board_past_the_limit_is_refused(lifereplay):
    replay.record("life", "run.h5", size="1025x1024", steps=1, density=0)
    assert_refused(lifereplay("render run.h5 -o run.html"), "at most 1,048,576 cells")
    assert_refused(lifereplay("diff run.h5 run.h5 --render diff.html"), "at most 1,048,576 cells")


def test_a_run_past_the_limit_is_refused_but_a_part_or_a_diff_is_not(lifereplay):
    for name, seed in (("run.h5", 1), ("other.h5", 2)):
        replay.record("life", name, size=8, steps=1_000_001, every=500_000, seed=seed)
    assert_refused(lifereplay("render run.h5 -o run.html"), "such as --from 0 --to 1000000")
    assert lifereplay("render run.h5 -o run.html --from 999000").status == 0
    assert render.render_diff("run.h5", "other.h5", "diff.html").generations == range(2001)
    with replay.open("run.h5") as run:
        assert run._repr_html_() is None


def test_a_run_with_too_many_wrong_steps_is_refused(lifereplay):
    names = kernels.FAMILIES["life"].evidence
    boards = np.zeros((30, 1024, 1024), np.uint8)
    replay.import_run(boards, "run.h5", family="life", evidence=dict.fromkeys(names, boards + 1))
    assert_refused(lifereplay("render run.h5 -o run.html"), "edits and wrong Steps, in 32 MB")


def test_a_run_is_refused_at_the_first_wrong_step_past_the_limit():
    boards = np.zeros((10_003, 4, 4), np.uint8)
    boards[:, 1, 1] = 1
    replay.import_run(boards, "run.h5", family="life")
    with pytest.raises(kernels.InputError, match="passes at generation 10,002"):
        render.render("run.h5", "run.html", first=2)
    assert render.render("run.h5", "run.html", last=300).generations == range(301)


def test_a_report_says_why_a_failure_has_no_page(lifereplay):
    samples.plain("a.h5"), samples.plain("b.h5", "switchboard")
    assert lifereplay("verify a.h5 --against b.h5 --html report.html").status == 1
    assert "No page: b.h5 is 18x18 and a.h5 is 21x13" in Path("report.html").read_text()


def test_a_report_replaces_no_input(lifereplay):
    before = Path(samples.plain("a.h5")).read_bytes()
    assert lifereplay("verify a.h5 --html a.h5").status == 2
    assert Path("a.h5").read_bytes() == before


def test_conform_saves_a_page_of_its_failure(lifereplay):
    idle = "import sys\nfor line in sys.stdin: print(line, end='', flush=True)"
    result = lifereplay("conform life --size 5 --save out --", sys.executable, "-c", idle)
    assert result.status == 1
    assert "out/diff.html" in result.err
    again = render.render_diff("out/ours.h5", "out/theirs.h5", "again.html")
    assert Path("out/diff.html").read_bytes() == again.path.read_bytes()


def test_a_run_may_begin_at_the_last_generations():
    with replay.recording(World.create("life", size=8, generation=10**15 - 3), "run.h5") as run:
        run.step(3)
    assert len(render.render("run.h5", "run.html").generations) == 4


def test_the_bundler_refuses_what_it_would_get_wrong():
    Path("main.js").write_text("export let changing = 1;\n")
    with pytest.raises(AssertionError, match="cannot bundle 'export let"):
        bundle(Path("main.js"), {})
