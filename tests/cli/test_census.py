import json

import pytest

from lifereplay import replay


def test_census_lists_objects_as_text_and_json(lifereplay):
    lifereplay("record life -o run.h5 --pattern glider --size 20 --steps 10")
    assert lifereplay("census run.h5").out.splitlines() == [
        "Generation 10: 5 live cells, 1 object",
        "  Count  Name    Period  Moves  apgcode",
        "  1      glider  4       1,1    xq4_153",
    ]
    glider = {"apgcode": "xq4_153", "name": "glider", "count": 1, "period": 4}
    assert json.loads(lifereplay("census run.h5 --json").out) == {
        "generation": 10,
        "population": 5,
        "objects": [glider | {"displacement": [1, 1], "cells": 5}],
        "remainder": {},
    }


def test_census_takes_any_generation_of_a_strided_run(lifereplay):
    lifereplay("record life -o run.h5 --pattern 'pi-heptomino' --size 80 --steps 200 --every 50")
    assert lifereplay("census run.h5 --at 0").out.splitlines() == [
        "Generation 0: 7 live cells, 0 objects",
        "Not counted: 7 cells still active",
    ]
    ash = {each.name: each.count for each in replay.census("run.h5", at=177).objects}
    assert ash == {"block": 6, "blinker": 5, "pond": 2}


def test_a_generation_that_is_not_there_is_refused(lifereplay):
    lifereplay("record life -o run.h5 --size 20 --steps 10")
    status, out, err = lifereplay("census run.h5 --at 11")
    assert (status, out) == (2, "")
    assert "use 0 to 10" in err
    with pytest.raises(replay.InputError, match="one generation"):
        replay.census(replay.World.create("life"), at=3)


def test_info_says_that_a_glider_moves(lifereplay):
    lifereplay("record life -o run.h5 --pattern glider --size 64 --topology torus --steps 600")
    lines = [" ".join(line.split()) for line in lifereplay("info run.h5").out.splitlines()]
    assert any("settled" in line and "period 256" in line for line in lines)
    assert "Moves 1 glider, by 1,1 every 4 Steps" in lines
    (ship,) = json.loads(lifereplay("info run.h5 --json").out)["ships"]
    assert (ship["apgcode"], ship["displacement"]) == ("xq4_153", [1, 1])


def test_info_says_nothing_of_the_kind_of_an_oscillator(lifereplay):
    lifereplay("record life -o run.h5 --pattern pentadecathlon --size 20x15 --topology torus")
    assert "period 15" in (text := lifereplay("info run.h5").out)
    assert "Moves" not in text
