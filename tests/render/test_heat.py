import re
from pathlib import Path

import h5py
import numpy as np
import pytest

from lifereplay import replay
from lifereplay.cli import run as command
from lifereplay.render import render

EVENTS = {"support": ("outcome", 4), "drain": ("outcome", 5), "swap": ("swapped", 1)}


def counted_slowly(path, kind, first, last):
    with replay.open(path) as run:
        frames = list(run.frames())
    counts = np.zeros(frames[0].occupancy.shape, int)
    for before, frame in zip(frames, frames[1:], strict=False):  # noqa: RUF007
        if frame.event == "step" and first <= frame.generation <= last:
            if kind == "changed":
                counts += before.occupancy != frame.occupancy
            else:
                counts += frame.evidence[EVENTS[kind][0]] == EVENTS[kind][1]
    return counts


def heat(path, kind, first=None, last=None):
    return replay.heat(path, kind, first=first, last=last)


@pytest.mark.parametrize("every", [1, 7])
@pytest.mark.parametrize(
    ("family", "kind"),
    [
        ("mutual-aid", "support"),
        ("mutual-aid", "drain"),
        ("switchboard", "swap"),
        ("life", "changed"),
    ],
)
def test_every_step_of_the_range_counts_and_no_edit(record, family, kind, every):
    rules = {"support_min": 5} if family == "mutual-aid" else {}
    run = record(family, size=26, steps=20, every=every, rules=rules)
    replay.step(run, 280, paint={(x, 3): 1 for x in range(12)})
    for first, last in ((0, 300), (20, 20), (21, 30), (3, 19)):
        assert np.array_equal(heat(run, kind, first, last), counted_slowly(run, kind, first, last))
    assert heat(run, kind).any()


@pytest.mark.parametrize("kind", ["changed", "swap"])
def test_a_gaps_cycle_counts_as_often_as_it_happens(record, kind):
    world = {
        "size": 4,
        "steps": 9000,
        "rules": {"mode": "periodic", "interval": 3, "rule": "B/S12345678"},
    }
    whole = record("switchboard", "whole.h5", **world)
    thin = record("switchboard", every=4000, **world)
    for span in ((None, None), (11, 8999), (4000, 7001)):
        assert np.array_equal(heat(thin, kind, *span), heat(whole, kind, *span))
    assert heat(thin, kind).max() > 500


def test_a_hundred_million_steps_of_a_blinker_are_counted(record):
    run = record("life", pattern="blinker", steps=10**8, every=10**6)
    assert sorted(heat(run, "changed").ravel().tolist())[-5:] == [0, *[10**8] * 4]


def test_imported_boards_get_their_events_from_the_rule(record):
    run = record(steps=8)
    with replay.open(run) as opened:
        boards = opened.array("occupancy")
    np.save("boards.npy", boards)
    assert command(["import", "boards.npy", "--like", "run.h5", "-o", "mine.h5"]) == 0
    assert np.array_equal(heat("mine.h5", "drain"), counted_slowly(run, "drain", 0, 8))
    boards[5, 0, 0] ^= 1
    np.save("boards.npy", boards)
    assert command(["import", "boards.npy", "--like", "run.h5", "-o", "wrong.h5"]) == 0
    with pytest.raises(replay.InputError, match="generation 5 has no outcome"):
        heat("wrong.h5", "drain")


def test_the_legend_gives_the_counts_of_each_color(record, decode, written):
    run = record(size=40, steps=120)
    counts = counted_slowly(run, "changed", 10, 120)
    (picture,) = decode(render(run, "out.png", heat="changed", first=10, scale=8))
    board = picture[20:340:8, 20:340:8]
    assert "Generations 10 to 120" in written.text and "each cell in 111 Steps" in written.text
    levels = [line for line in written if re.fullmatch(r"with (none|[\d–]+)", line[0])]
    assert len(levels) == 9
    for text, box, _ in levels:
        ends = [int(number) for number in re.findall(r"\d+", text)] or [0]
        chip = picture[box.y + 10, 440 + 9]
        assert np.array_equal(board == chip, (counts >= ends[0]) & (counts <= ends[-1]))


def test_a_reduced_map_keeps_a_lone_hot_cell(record, decode):
    run = record("life", pattern="blinker", size=600, steps=4)
    (picture,) = decode(render(run, "out.png", heat="changed", scale=0.1, bare=True))
    assert picture.shape == (60, 60) and 0xFCFDBF in picture


@pytest.mark.parametrize("size", [24, 600])
def test_damaged_evidence_is_not_counted(record, capsys, size):
    with h5py.File(record(size=size), "r+") as file:
        file["evidence/outcome"][3, 0, 0] ^= 1
    assert command(["render", "run.h5", "-o", "out.png", "--heat", "drain", "--bare"]) == 1
    assert "generation 3" in capsys.readouterr().err
    assert not Path("out.png").exists()


@pytest.mark.parametrize("kind", ["drain", "changed"])
def test_a_kind_is_taken_in_any_letter_case_as_events_takes_it(tmp_path, kind):
    run = replay.record("mutual-aid", tmp_path / "run.h5", size=20, steps=5).path
    assert np.array_equal(heat(run, kind.title()), counted_slowly(run, kind, 0, 5))
    render(run, tmp_path / "plain.png", heat=kind)
    render(run, tmp_path / "typed.png", heat=f"{kind.upper()} ")
    assert (tmp_path / "typed.png").read_bytes() == (tmp_path / "plain.png").read_bytes()
