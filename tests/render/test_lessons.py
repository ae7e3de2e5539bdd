import json
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageSequence

from lifereplay import replay
from lifereplay.cli import run as command
from lifereplay.render import render, render_lesson

CYAN, VIOLET, GRAY, BLUE = 0x00FFFF, 0xEE82EE, 0xC8D2DC, 0x2F95FF


def cells_with(board, color, scale):
    return {(x // scale, y // scale) for y, x in np.argwhere(board == color).tolist()}


def a_swap(run, generation, received):
    """A cell whose state crossed, and its counterpart, both well inside the board."""
    with replay.open(run) as opened:
        world = opened.at(generation).world
    crossed = world.evidence["swapped"] & (world.evidence["exchanged"] == received)
    for y, x in np.argwhere(crossed).tolist():
        other = world.matching.counterpart((x, y))
        if all(0 < at < 23 for at in (x, y, *other)) and abs(x - other[0]) > 5:
            return (x, y), other


def around(cell):
    return {(cell[0] + x, cell[1] + y) for x in (-1, 0, 1) for y in (-1, 0, 1)} - {cell}


def panels(picture, side):
    return [picture[42 : 42 + side, x : x + side] for x in range(20, 3 * side, side + 12)]


def test_mutual_aids_middle_stage_is_its_proposal(record, decode):
    run = record(size=100, steps=2)
    (picture,) = decode(render(run, "out.png", stages=True, scale=2))
    with replay.open(run) as opened:
        proposal = opened[-1].evidence["proposal"]
    assert np.array_equal(np.isin(panels(picture, 200)[1][::2, ::2], [GRAY, BLUE]), proposal)


@pytest.mark.parametrize("received", [0, 1])
def test_each_stage_outlines_its_own_inputs_and_the_arrow_follows_life(record, decode, received):
    run = record("switchboard")
    cell, other = a_swap(run, 1, received)
    (picture,) = decode(render(run, "out.png", at=1, cell=cell, stages=True, scale=16))
    before, exchanged, after = panels(picture, 24 * 16)
    assert cells_with(before, CYAN, 16) == cells_with(exchanged, CYAN, 16) == around(cell)
    assert around(other) <= cells_with(before, VIOLET, 16)
    assert not around(other) <= cells_with(exchanged, VIOLET, 16)
    assert CYAN not in after and VIOLET not in after

    def violet_beside(end):
        x, y = (16 * at for at in end)
        near = exchanged[y - 16 : y + 32, x - 16 : x + 32] == VIOLET
        return near.sum() - near[16:32, 16:32].sum()

    head, tail = (cell, other) if received else (other, cell)
    assert violet_beside(head) > 1.5 * violet_beside(tail)


def test_an_inspection_leads_with_the_headline_and_names_the_outlined_step(record, written):
    run = record("mutual-aid-overrides", steps=1)
    for at, step in ((1, "Last Step (evidence"), (0, "Next Step (forecast")):
        written.clear()
        render(run, "out.png", at=at, cell=(7, 7))
        headline = replay.explain(run, (7, 7), at=at).headline
        assert f"{headline} Outlines: {step}" in written.text
        assert written.text.index(step) < written.text.index("Occupancy")


@pytest.mark.parametrize("output", ["out.png", "out.gif"])
@pytest.mark.parametrize("family", ["mutual-aid", "switchboard", "life"])
def test_a_lesson_tells_every_fact_in_large_type_that_fits(record, written, family, output):
    run = record(family, topology="bounded")
    cell = a_swap(run, 1, 1)[0] if family == "switchboard" else (0, 0)
    width, height = render_lesson(run, output, cell, at=1).size
    explanation = replay.explain(run, cell, at=1)
    assert explanation.headline in written.text
    assert all(f"{fact.label} {fact.text}" in written.text for fact in explanation.leading.facts)
    assert all(fits and box.height >= 28 for _, box, fits in written)
    assert all(box.right <= width and box.bottom <= height for _, box, _ in written)
    for (_, a, _), (_, b, _) in combinations(written, 2) if output == "out.png" else ():
        assert not (a.within(b).width and a.within(b).height)


def test_a_step_is_drawn_alike_as_a_forecast_and_as_evidence(record, decode):
    run = record("mutual-aid-overrides", steps=1)
    forecast, evidence = (decode(render_lesson(run, "out.png", (7, 7), at=at))[0] for at in (0, 1))
    assert np.array_equal(forecast[-600:], evidence[-600:])
    assert CYAN in evidence[:, -500:]


def test_the_command_holds_each_stage_and_still_explains(record, capsys, decode):
    record("mutual-aid-overrides", steps=1)
    explain = ["explain", "run.h5", "--cell", "7,7", "--json", "--render"]
    assert command([*explain, "out.gif", "--hold", "2.5"]) == 0
    assert json.loads(capsys.readouterr().out)["about"] == "last"
    with Image.open("out.gif") as image:
        assert [each.info["duration"] for each in ImageSequence.Iterator(image)] == [2500] * 3
    assert command([*explain, "slides"]) == 0
    slides = [decode(path)[0] for path in sorted(Path("slides").iterdir())]
    assert np.array_equal(slides, decode("out.gif"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [("out.jpg", "cannot draw a .jpg"), ("out.gif --hold 0", "cannot be held for 0 seconds")],
)
def test_a_lesson_that_cannot_be_drawn_gets_one_line(record, capsys, arguments, message):
    record()
    assert command(["explain", "run.h5", "--cell", "7,7", "--render", *arguments.split()]) == 2
    assert message in capsys.readouterr().err
    assert [path.name for path in Path().iterdir()] == ["run.h5"]
