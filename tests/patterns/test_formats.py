"""One small file of our own for each form that people's files take."""

import gzip
import subprocess

import numpy as np
import pytest
from support import require_tool

from lifereplay.kernels import Grid, World
from lifereplay.replay.patterns import Pattern, format_rle, parse_pattern, read_pattern

GLIDER = ".O. ..O OOO"
GLIDERS = {
    "rle": "#N Glider\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n",
    "cells": "!Name: Glider\n.O.\n..O\nOOO\n",
    "life 1.05": "#Life 1.05\n#D Glider\n#N\n#P -1 -1\n.*\n..*\n***\n",
    "life 1.06": "#Life 1.06\n0 -1\n1 0\n-1 1\n0 1\n1 1\n",
    "macrocell": "[M2] (golly 4.2)\n#R B3/S23\n.*$..*$***$\n4 0 0 0 1\n",
}
WAYS_TO_SAVE = {
    "clean": str.encode,
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "indented": lambda text: ("  " + text.replace("\n", "\n  ")).encode(),
    "trailing spaces": lambda text: text.replace("\n", " \t\n").encode(),
    "blank lines around": lambda text: f"\n\n{text}\n\n".encode(),
    "no last newline": lambda text: text.rstrip().encode(),
    "latin-1 comment": lambda text: text.replace("\n", "\n#C Åsa\x85o\n", 1).encode("latin-1"),
    "gzip": lambda text: gzip.compress(text.encode()),
}


def picture(pattern: Pattern) -> str:
    return " ".join("".join(".O"[state] for state in row) for row in pattern.cells)


def parse(text: str) -> Pattern:
    return parse_pattern(text.encode())


@pytest.mark.parametrize("way", WAYS_TO_SAVE)
@pytest.mark.parametrize("form", GLIDERS)
def test_every_format_reads_however_it_was_saved(form, way):
    assert picture(parse_pattern(WAYS_TO_SAVE[way](GLIDERS[form]))) == GLIDER


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("o3$o!", "O . . O"),
        ("x=3,y=1,rule=b3/s23\n3o!", "OOO"),
        ("\ufeffx=3,y=1,rule=b3/s23\n3o!", "OOO"),
        ("X = 3, Y = 1, Rule = B3/S23\n3o!", "OOO"),
        ("x = 0, y = 0\n3o$o!", "OOO O.."),
        ("x = 900000, y = 900000\no!", "O"),
        ("x = 0, y = 0\nb!", ""),
        ("$oo$$bbo!", "... OO. ... ..O"),
        ("x = 3, y = 2\n.A$2.A!", ".O. ..O"),
        ("x = 7, y = 1, rule = LifeHistory\nABCD.FE!", "O.O...O"),
        ("x = 3, y = 9\n3o!", "OOO"),
        ("x = 4, y = 1\nxb2y!", "O.OO"),
        ("x = 12, y = 1\n1\n1bo!", "...........O"),
        ("x = 2, y = 1\n2o", "OO"),
        ("x = 2, y = 1\n2o! Found by 3 people", "OO"),
        ("x = 2, y = 2\n2o$\n#C look! a comment\nbo!", "OO .O"),
        ("x = 9, y = 9\no8b$9b7$!", "O"),
        ("x\xa0=\xa02, y = 1\n2\xa0o!", "OO"),
        ("OO\n\n.O", "OO .. .O"),
        (".*\n*\n..*", ".O. O.. ..O"),
        (".o\n! a note\noo", ".O OO"),
        ("...\n.O.\n...", "... .O. ..."),
        ("#Life 1.05\n#P 0 0\n**\n#P 5 5\n#P -1 1\n*\n.\n..*", ".OO O.. ... ..O"),
        ("#Life 1.05\n#P\n*.*\n#P 0 0\n.*", "OOO"),
        ("#P 0 0\n*\n#P 2 0\n*", "O.O"),
        ("#Life 1.06\n1000000000000\t-7\n+1000000000002  -7", "O.O"),
        ("#Life 1.06\n", ""),
        ("[M2]\n.......*$\n*$\n4 1 2 0 0", "OO"),
        ("[M2]\n$\n*$\n4 1 0 0 2\n4 1 1 1 1\n5 4 4 3 4", "O"),
        ("[M2]\n", ""),
        ("[M2]\n\n*$.*\n\n#C between\n*\n4\t1  2 0 0", "O.......O .O......."),
        ("[M2]\n#R LifeHistory\n1 1 2 3 0\n1 2 4 0 2\n1 0 5 0 0\n2 1 3 2 0", "O..O O..."),
    ],
)
def test_cells(text, expected):
    assert picture(parse(text)) == expected


def test_counts_of_every_length():
    cells = parse("9bo10b11o100b1000o1203$o!").cells
    assert cells.shape == (1204, 1131)
    assert cells[0].tolist() == [0] * 9 + [1] + [0] * 10 + [1] * 11 + [0] * 100 + [1] * 1000


def test_a_macrocell_of_many_lines(tmp_path):
    soup = World.create("life", size=(700, 600)).board
    (tmp_path / "a.rle").write_bytes(format_rle(Pattern(soup)))
    golly = [require_tool("bgolly"), "-m", "0", "-a", "HashLife", "-o", "a.mc", "a.rle"]
    subprocess.run(golly, cwd=tmp_path, check=True, capture_output=True)
    assert np.array_equal(read_pattern(tmp_path / "a.mc").cells, soup)


def test_a_small_pattern_deep_in_a_macrocell_tree():
    branches = "".join(f"{level} 0 0 0 {level - 3}\n" for level in range(4, 101))
    pattern = parse(f"[M2]\n**$\n{branches}")
    assert picture(pattern) == "OO"
    assert pattern.position == (2**99 - 8, 2**99 - 7)


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("x = 1, y = 1\no!", None),
        ("x = 1, y = 1, rule = S23/B36\no!", "B36/S23"),
        ("x = 1, y = 1, rule = 23/3\no!", "B3/S23"),
        ("x = 1, y = 1, rule = B2/S\no!", "B2/S"),
        ("x = 1, y = 1, rule = Life\no!", "B3/S23"),
        ("x = 1, y = 1, rule = Seeds\no!", "B2/S"),
        ("x = 1, y = 1, rule = Day & Night\no!", "B3678/S34678"),
        ("x = 1, y = 1, rule = LifeHistory\nA!", "B3/S23"),
        ("x = 1, y = 1, rule = B36/S23History\nA!", "B36/S23"),
        ("x = 1, y = 1, rule = B3/S23,\no!", "B3/S23"),
        ("#r 23/36\nx = 1, y = 1\no!", "B36/S23"),
        ("#R 4 5\nx = 1, y = 1\no!", None),
        ("#Life 1.05\n#N\n*", "B3/S23"),
        ("#Life 1.05\n#R B234\n*", "B234/S"),
        ("#Life 1.06\n#R 23/36\n0 0", "B36/S23"),
        ("[M2]\n#R B36/S23\n*$", "B36/S23"),
    ],
)
def test_rule(text, rule):
    assert parse(text).rule == rule


@pytest.mark.parametrize(
    ("text", "grid", "position"),
    [
        ("x = 3, y = 1, rule = B3/S23:T7,5\n3o!", Grid(7, 5, "torus"), (-1, 0)),
        ("x = 3, y = 4, rule = B3/S23:p8\n3o!", Grid(8, 8, "bounded"), (-1, -2)),
        ("x = 0, y = 0, rule = B3/S23:T7,5\n3o!", Grid(7, 5, "torus"), (-3, -2)),
        ("#CXRLE Pos=-2,1 Gen=9\nx = 1, y = 1, rule = 23/3:T8\no!", Grid(8, 8, "torus"), (-2, 1)),
        ("#CXRLE Gen = 9 Pos = -5, -6\nx = 1, y = 1\no!", None, (-5, -6)),
        ("#Life 1.05\n#R B3/S23:T8,8\n#P -1 -2\n***", Grid(8, 8, "torus"), (-1, -2)),
        ("[M2]\n#R B3/S23:T7,5\n$$$$$.....***$\n4 1 0 0 0", Grid(7, 5, "torus"), (-3, -2)),
    ],
)
def test_grid_and_position(text, grid, position):
    pattern = parse(text)
    assert (pattern.grid, pattern.position) == (grid, position)


def test_the_content_decides_the_format(tmp_path):
    (tmp_path / "glider.rle").write_text(GLIDERS["life 1.06"])
    pattern = read_pattern(tmp_path / "glider.rle")
    assert (picture(pattern), pattern.name) == (GLIDER, "glider.rle")


def test_a_file_comes_before_the_builtin_of_its_name(tmp_path):
    assert picture(read_pattern("glider", tmp_path)) == GLIDER
    (tmp_path / "glider").write_text("2o!")
    assert picture(read_pattern("glider", tmp_path)) == "OO"
