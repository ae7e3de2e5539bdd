"""How fast the viewer draws and seeks, timed inside real Chromium."""

import random
import shutil
import statistics
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Page

from lifereplay import replay
from lifereplay.render.viewer import view
from tests.viewer.chromium import launched

from .timing import Row

SIDE = 160
FAMILIES = ("mutual-aid", "switchboard")
PLAY_SECONDS = 4
REPLAY_STEPS = 100_000
# The default soup settles. A board that stays busy would fill 2.5 GB of temporary space.
REPLAY_SCENARIO = "mutual-aid"
SEEKS = 60

# The canvas label changes with the pixels, so each new label at a screen refresh is a Step drawn.
COUNT_DRAWN = """async (seconds) => {
  const canvas = document.querySelector("#boards canvas");
  const began = await new Promise(requestAnimationFrame);
  let [now, shown, drawn] = [began, canvas.ariaLabel, 0];
  while (now - began < seconds * 1000) {
    now = await new Promise(requestAnimationFrame);
    drawn += canvas.ariaLabel !== shown;
    shown = canvas.ariaLabel;
  }
  return drawn / ((now - began) / 1000);
}"""

TIME_SEEK = """async (generation) => {
  const canvas = document.querySelector("#boards canvas");
  const scrubber = document.getElementById("scrubber");
  const wanted = `Generation ${generation.toLocaleString("en-US")}.`;
  const began = performance.now();
  scrubber.value = generation;
  scrubber.dispatchEvent(new Event("input"));
  while (!canvas.ariaLabel.includes(wanted)) {
    await new Promise(requestAnimationFrame);
    if (performance.now() - began > 10000) throw new Error(`${wanted} was never drawn`);
  }
  return performance.now() - began;
}"""


def rows(folder, seed):
    with launched(require_tool) as browser:
        for family in FAMILIES:
            rate = _drawn(browser, family, seed)
            # Chromium refreshes 60 times a second, so the goal is met when none is skipped.
            yield Row(
                f"A Step drawn, {family} {SIDE}²", 1000 / rate, "60 Hz", 1000 / 60, 0.99, "ms"
            )
        seeks = _seek_milliseconds(browser, folder / "long.h5", seed)
    for name, time in (("Median", statistics.median(seeks)), ("Worst", max(seeks))):
        yield Row(f"{name} seek, {SIDE}² × {REPLAY_STEPS}", time, "the goal", 100, 1, "ms")


def require_tool(name: str) -> str:
    if path := shutil.which(name):
        return path
    raise SystemExit(f"{name} is not installed; install it or set LIFEREPLAY_BROWSER")


@contextmanager
def _opened(browser: Browser, source: str | Path, **options: object) -> Iterator[Page]:
    with (
        view(source, open_browser=False, **options) as viewer,
        browser.new_page(viewport={"width": 1440, "height": 900}) as page,
    ):
        page.goto(viewer.url)
        page.wait_for_selector("body:not([data-busy])")
        yield page


def _drawn(browser: Browser, family: str, seed: int) -> float:
    with _opened(browser, family, size=SIDE, seed=seed) as page:
        page.select_option("#speed", "60")
        page.click("#play")
        page.evaluate(COUNT_DRAWN, 2)  # A browser is still busy starting for its first seconds.
        return float(page.evaluate(COUNT_DRAWN, PLAY_SECONDS))


def _seek_milliseconds(browser: Browser, path: Path, seed: int) -> list[float]:
    """From the moment that the page opens, while the timeline's chart is still being counted."""
    generations = random.Random(seed).sample(range(1, REPLAY_STEPS), SEEKS)
    replay.record(REPLAY_SCENARIO, path, size=SIDE, steps=REPLAY_STEPS, seed=seed)
    with _opened(browser, path) as page:
        return [page.evaluate(TIME_SEEK, generation) for generation in generations]
