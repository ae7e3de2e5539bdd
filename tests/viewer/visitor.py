"""Uses the page as a person would, and reads back what it shows."""

import re

import numpy as np
from playwright.sync_api import expect

from lifereplay.render.drawing.palette import Palette, rgb

TWO_FAMILIES = ["mutual-aid", "switchboard"]
SIDE = 24
PHONE = {"width": 390, "height": 720, "has_touch": True, "is_mobile": True}

_DELAY = """(ms) => {
  const prompt = fetch;
  const late = (answer) => new Promise((resolve) => setTimeout(resolve, ms, answer));
  window.fetch = (...request) => prompt(...request).then(late);
}"""
READ_PIXELS = """(canvas, points) => {
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  const offset = ([x, y]) => 4 * (Math.floor(y) * canvas.width + Math.floor(x));
  return points.map((point) => [...data.subarray(offset(point), offset(point) + 3)]);
}"""


class Visitor:
    def __init__(self, page, viewer, address="", by_touch=False):
        self.page, self.viewer, self._by_touch = page, viewer, by_touch
        self.canvas = page.locator("#boards canvas").first
        page.goto(viewer.url + address)
        self.settle()

    def settle(self):
        self.page.wait_for_function("() => !document.body.hasAttribute('data-busy')")

    def await_generation(self, generation):
        wanted = re.compile(rf"cells\. Generation {generation:,}\b")
        expect(self.canvas).to_have_attribute("aria-label", wanted)

    def delay_answers(self, milliseconds):
        self.page.evaluate(_DELAY, milliseconds)

    def hit(self, control, **options):
        (control.tap if self._by_touch else control.click)(**options)

    def poke(self, cell):
        """Tap or click a cell."""
        x, y = self._points([cell])[0]
        self.hit(self.canvas, position={"x": x, "y": y})
        self.settle()

    def swipe(self, start, end):
        """Draw a finger from one cell to another."""
        box, screen = self.canvas.bounding_box(), self.page.context.new_cdp_session(self.page)
        path = self._points(np.linspace(start, end, 6)) + np.array([box["x"], box["y"]])
        for at, (x, y) in enumerate(path):
            touch = {"type": "touchMove" if at else "touchStart", "touchPoints": [{"x": x, "y": y}]}
            screen.send("Input.dispatchTouchEvent", touch)
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        self.settle()

    def settings(self):
        controls = self.field("Settings").locator("select, input")
        return controls.evaluate_all("(controls) => controls.map((control) => control.value)")

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
        self.settle()

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def click(self, name):
        self.hit(self.button(name))
        self.settle()

    def field(self, label):
        return self.page.get_by_label(label, exact=True)

    def enter(self, label, text):
        self.field(label).fill(text)
        self.field(label).blur()
        self.settle()

    def choose(self, label, choice):
        self.field(label).select_option(label=choice)
        self.settle()

    def toggle(self, label):
        self.hit(self.field(label))
        self.settle()

    def scrub(self, position):
        self.field("Timeline").fill(str(position))
        self.settle()

    def answer(self, choice):
        self.page.get_by_role("dialog").get_by_role("button", name=choice).click()
        self.settle()

    def play_slowly(self):
        """Start playing, and wait for the Step that this takes at once."""
        before = self.generation
        self.choose("Speed", "1 Step/s")
        self.button("Play").click()
        unmoved = re.compile(rf"cells\. Generation {before}\b")
        expect(self.canvas).not_to_have_attribute("aria-label", unmoved)

    def download(self, name, folder):
        with self.page.expect_download() as pending:
            self.button(name).click()
        path = folder / pending.value.suggested_filename
        pending.value.save_as(path)
        return path

    def drag(self, *cells):
        box = self.canvas.bounding_box()
        first, *rest = self._points(cells) + np.array([box["x"], box["y"]])
        self.page.mouse.move(*first)
        self.page.mouse.down()
        for point in rest:
            self.page.mouse.move(*point)
        self.page.mouse.up()

    def touch(self, *cells):
        """Click a cell, or drag through several."""
        self.drag(*cells)
        self.settle()

    @property
    def label(self):
        return self.canvas.get_attribute("aria-label")

    @property
    def generation(self):
        return int(re.search(r"Generation ([\d,]+)", self.label)[1].replace(",", ""))

    @property
    def playing(self):
        return self.button("Pause").count() == 1

    @property
    def notice(self):
        return self.page.get_by_role("status")

    def error_beside(self, label):
        return self.page.locator(".field", has=self.field(label)).locator(".error")

    def inspection(self, index=0):
        """The title, then each heading, label and text, with the next Step's first."""
        article = self.page.locator("#inspection article").nth(index)
        title, *words = article.locator("h3, h4, dt, dd").all_text_contents()
        upcoming = next(at for at, text in enumerate(words) if text.startswith("Next Step ("))
        return [title, *words[upcoming:], *words[:upcoming]]

    @property
    def selected(self):
        return tuple(map(int, re.search(r"Cell (\d+),(\d+)", self.label).groups()))

    def paint(self, *cells):
        self.click("Paint")
        self.touch(*cells)

    def pixels(self, points, pane=0):
        canvas = self.page.locator("#boards canvas").nth(pane)
        return np.array(canvas.evaluate(READ_PIXELS, np.asarray(points).tolist()))

    def colors(self, pane=0):
        """The color at the middle of every cell of a board that is shown whole, `[y, x]`."""
        width, height = self._board_size()
        cells = [(x, y) for y in range(height) for x in range(width)]
        return self.pixels(self._points(cells), pane).reshape(height, width, 3)

    def colors_across(self, cell):
        """Every color in a cell's square."""
        offsets = np.mgrid[-0.45:0.45:30j, -0.45:0.45:30j].reshape(2, -1).T
        return {tuple(color) for color in self.pixels(self._points(offsets + cell)).tolist()}

    def assert_shows(self, world, **palette):
        assert self.generation == world.generation
        assert f"Population {world.population:,}." in self.label
        np.testing.assert_array_equal(self.colors(), colors_of(world, **palette))

    def assert_explains(self, world, cell):
        """Inspect `cell`, compare every word with `explain`, and drop the selection."""
        self.click("Inspect")
        self.touch(cell)
        assert self.inspection() == words_of(world.explain(cell))
        self.press("Escape")

    def assert_holds(self, world):
        """Board, generation, evidence and, through a cell's counterpart, the matching."""
        self.assert_shows(world)
        self.assert_explains(world, (3, 4))

    def _board_size(self):
        return [int(side) for side in re.search(r"(\d+) by (\d+) cells", self.label).groups()]

    def _points(self, cells):
        room = self.canvas.evaluate("(canvas) => [canvas.width, canvas.height]")
        return cell_middles(cells, room, self._board_size())


def cell_middles(cells, room, board):
    """Where cells fall on a canvas of size `room` that shows the whole board."""
    room, board = np.array(room), np.array(board)
    scale = (room / board).min()
    return (room - board * scale) / 2 + (np.array(cells) + 0.5) * scale


def colors_of(world, **options):
    palette = Palette(world.family, **options)
    return np.array([rgb(color) for color in palette.colors])[palette.codes(world)]


def words_of(explanation):
    words = [explanation.title]
    for heading, lines in sorted(explanation.sections(), reverse=True):
        words += [heading, *(part for line in lines for part in line)]
    return words
