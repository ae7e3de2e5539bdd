"""A run in one HTML file: its size, and how fast it opens, plays and seeks in real Chromium."""

import random
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Browser

from lifereplay import render, replay
from tests.viewer.chromium import launched

from .timing import Row
from .viewer import COUNT_DRAWN, PLAY_SECONDS, SEEKS, SIDE, TIME_SEEK, require_tool

FAMILY = "switchboard"
STEPS = 2000

# The page's clock starts with its navigation. The label is set as the board is drawn.
_NOTE_FIRST_FRAME = """window.firstFrame = new Promise((resolve) => {
  const isDrawn = () => document.querySelector("#boards canvas")?.ariaLabel;
  const look = () => (isDrawn() ? resolve(performance.now()) : requestAnimationFrame(look));
  requestAnimationFrame(look);
})"""


def rows(folder, seed):
    with launched(require_tool) as browser:
        for steps in (STEPS, 10 * STEPS):
            # A stride makes no difference to the page, and saves half a gigabyte here.
            options = {"size": SIDE, "steps": steps, "seed": seed, "every": steps // STEPS}
            run = replay.record(FAMILY, folder / f"{steps}.h5", **options).path
            page = render.render(run, run.with_suffix(".html")).path
            job, kilobytes = f"{FAMILY} {SIDE}² × {steps}", page.stat().st_size / 1000
            yield Row(
                f"Size, {job}", kilobytes, "the goal", 500, 1 if steps == STEPS else None, "KB"
            )
            yield from _visit(
                browser, page, job, random.Random(seed).sample(range(1, steps), SEEKS)
            )


def _visit(browser: Browser, path: Path, job: str, generations: list[int]) -> Iterator[Row]:
    with browser.new_page(viewport={"width": 1440, "height": 900}, offline=True) as page:
        page.add_init_script(_NOTE_FIRST_FRAME)
        page.goto(path.as_uri())
        yield Row(f"First frame, {job}", page.evaluate("firstFrame"), "the goal", 1000, 1, "ms")
        seeks = [page.evaluate(TIME_SEEK, generation) for generation in generations]
        yield Row(f"Worst seek, {job}", max(seeks), "the goal", 100, 1, "ms")
        page.evaluate(TIME_SEEK, 1)
        page.select_option("#speed", "60")
        page.click("#play")
        rate = page.evaluate(COUNT_DRAWN, PLAY_SECONDS)
        # Chromium refreshes 60 times a second, so the goal is met when none is skipped.
        yield Row(f"A Step drawn, {job}", 1000 / rate, "60 Hz", 1000 / 60, 0.99, "ms")
        assert page.locator("#gone").is_hidden(), "the page disagrees with the replay's checksums"
