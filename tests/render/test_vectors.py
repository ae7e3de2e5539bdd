import base64
import io
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from pypdf import PdfReader

from lifereplay import replay
from lifereplay.kernels import World
from lifereplay.render import render, render_diff, render_lesson

SVG = "{http://www.w3.org/2000/svg}"
PIXELS_PER_POINT = 96 / 72


def texts(svg):
    return [each.text for each in ElementTree.parse(svg).iter(f"{SVG}text")]


def painted(svg, size):
    """What the SVG's rectangles come to, as 0xRRGGBB."""
    pixels = np.zeros(size[::-1], int)
    for path in ElementTree.parse(svg).iter(f"{SVG}path"):
        color = re.fullmatch(r"fill: #(\w{6})", path.get("style", ""))
        for part in path.get("d").split("M")[1:] if color else ():
            points = np.array(re.findall(r"[\d.]+", part), float).reshape(-1, 2) * PIXELS_PER_POINT
            (left, top), (right, bottom) = (
                f(points, 0).round().astype(int) for f in (np.min, np.max)
            )
            pixels[top:bottom, left:right] = int(color[1], 16)
    return pixels


def test_an_svg_has_the_cells_of_the_png(record, decode):
    run = record("life", size=(31, 17))
    (png,) = decode(render(run, "out.png", bare=True, scale=7))
    svg = render(run, "out.svg", bare=True, scale=7)
    assert np.array_equal(painted(svg, svg.size), png)


@pytest.mark.parametrize(
    "draw",
    [
        lambda run, output: render(run, output, cell=(3, 3)),
        lambda run, output: render(run, output, heat="swap"),
        lambda run, output: render_diff(run, run, output),
        lambda run, output: render_lesson(run, output, (3, 3)),
    ],
)
def test_every_line_of_a_still_is_text(record, written, draw):
    run = record("switchboard")
    size = draw(run, "out.png").size
    lines = {text for text, _, fits in written if text and fits}
    assert len(lines) > 15 and lines <= set(texts(draw(run, "out.svg")))
    (page,) = PdfReader(draw(run, "out.pdf").path).pages
    assert [float(side) * PIXELS_PER_POINT for side in page.mediabox[2:]] == pytest.approx(size)
    words = "".join(page.extract_text().split())
    assert [line for line in lines if line.replace(" ", "") not in words] == []


def test_rings_and_dots_are_clipped_to_the_board(record):
    run = record("life", pattern="block", steps=1)
    replay.step(run, 0, paint={(0, 0): 1, (1, 0): 1})
    svg = ElementTree.parse(render(run, "out.svg", scale=8))
    clips = {clip.get("id"): clip[0].attrib for clip in svg.iter(f"{SVG}clipPath")}
    board = {"x": "15", "y": "15", "width": "144", "height": "144"}
    (name,) = (name for name, rectangle in clips.items() if rectangle == board)
    assert len(svg.findall(f".//*[@clip-path='url(#{name})']")) == 6  # Each has a dark edge.


def test_a_name_stays_text(record):
    name = "<b>&$x^2$ \\frac 日本"
    run = record(World.create("life", size=8, name=name))
    assert name in " ".join(texts(render(run, "out.svg")))
    assert "<b>&$x^2$" in PdfReader(render(run, "out.pdf").path).pages[0].extract_text()


@pytest.mark.parametrize("output", ["out.svg", "out.pdf"])
def test_the_same_picture_is_the_same_file(record, output):
    run = record()
    assert render(run, output).path.read_bytes() == render(run, output).path.read_bytes()


def test_a_busy_board_is_an_exact_image_of_modest_size(record, decode):
    run = record("life", size=700, steps=1)
    (png,) = decode(render(run, "out.png", bare=True))
    svg = render(run, "out.svg", bare=True).path.read_text()
    (image,) = decode(io.BytesIO(base64.b64decode(re.search(r"base64,([^\"]+)", svg)[1])))
    assert np.array_equal(image[::2, ::2], png) and len(svg) < 1_000_000
    assert 'transform="matrix(0.375 0 0 0.375 0 0)"' in svg  # Upright.


def test_large_cells_hold_their_stages_counts(record):
    run = record("mutual-aid", size=6, density=0.5, steps=1)
    with replay.open(run) as opened:
        evidence = opened[-1].evidence
    counts = [int(n) for name in ("count", "forecast") for n in evidence[name].T.ravel() if n]
    large, small = (texts(render(run, "out.svg", stages=True, scale=px)) for px in (30, 10))
    digits = "".join(text for text in large if len(text) == 1 and text != "0")
    assert "".join(map(str, counts)) in digits
    assert len(large) - len(small) >= len(counts)
