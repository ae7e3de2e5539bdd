"""A pattern file gives the run that its author meant, or a message."""

from pathlib import Path

import numpy as np
import pytest

from lifereplay import replay
from lifereplay.kernels import Grid, InputError, World
from lifereplay.render.sessions.openings import Opener


def opened(tmp_path, rule, family="life", **options):
    (tmp_path / "p.rle").write_text(f"x = 3, y = 1, rule = {rule}\n3o!")
    return replay.load_scenario(family, pattern=tmp_path / "p.rle", **options)


@pytest.mark.parametrize(
    ("rule", "options", "grid"),
    [
        ("B3/S23:K20*,20", {"size": 30, "topology": "torus"}, Grid(30, 30)),
        ("B3/S23:K20*,10", {"topology": "bounded"}, Grid(20, 10, "bounded")),
        ("B3/S23:T30+7,20", {"topology": "torus"}, Grid(30, 20)),
        ("B3/S23:P0,68", {"size": "40x68"}, Grid(40, 68, "bounded")),
        ("B3/S23:T9000", {"size": 16}, Grid(16, 16)),
        ("MyTable:T8", {"rules": {"rule": "Life"}}, Grid(8, 8)),
    ],
)
def test_the_users_settings_override_a_header_that_we_cannot_run(tmp_path, rule, options, grid):
    world = opened(tmp_path, rule, **options).world
    assert (world.grid, world.population, world.rules.rule) == (grid, 3, "B3/S23")
    with pytest.raises(InputError, match=r"with --(size|topology|set rule=)"):
        opened(tmp_path, rule)


def test_a_size_alone_does_not_make_a_klein_bottle_a_torus(tmp_path):
    with pytest.raises(InputError, match=r"Klein bottle.* with --topology,"):
        opened(tmp_path, "B3/S23:K20*,20", size=20)


@pytest.mark.parametrize("rule", ["MyTable", "B017/S1"])
def test_a_family_without_a_rule_takes_the_cells_of_any(tmp_path, rule):
    scenario = opened(tmp_path, rule, "mutual-aid")
    assert scenario.world.population == 3
    assert rule in scenario.notes[0]


def test_b0_is_asked_about_on_reading_and_told_on_export(lifereplay):
    Path("b0.rle").write_text("x = 3, y = 1, rule = B017/S1:T20,20\n3o!")
    refused = lifereplay("record life --pattern b0.rle -o a.h5")
    assert refused.status == 2 and "--set rule=B017/S1" in refused.err
    assert lifereplay("record life --pattern b0.rle --set rule=B017/S1 -n 1 -o a.h5").status == 0
    with replay.open("a.h5") as run:
        assert run[-1].population > 380
    assert "B0" in lifereplay("export a.h5 -o a.rle").err


@pytest.mark.parametrize(
    "second",
    ["#Life 1.06\n30 5\n31 5", "#Life 1.05\n#P 30 5\n**", "#CXRLE Pos=30,5\nx=2,y=1\n2o!"],
)
@pytest.mark.parametrize("size", ["size = 24", ""])
def test_files_with_coordinates_keep_their_distance(tmp_path, second, size):
    (tmp_path / "a").write_text("#Life 1.06\n10 20")
    (tmp_path / "b").write_text(second)
    entries = "".join(f'[[patterns]]\nsource = "{name}"\n' for name in "ab")
    (tmp_path / "s.toml").write_text(f'family = "life"\n{size}\n{entries}')
    board = replay.load_scenario(tmp_path / "s.toml").world.board
    cells = np.argwhere(board) - len(board) // 2
    assert cells.tolist() == [[-8, 9], [-8, 10], [7, -11]]


def test_a_lone_file_with_coordinates_is_centered(tmp_path):
    (tmp_path / "a").write_text("#Life 1.06\n1000 -2000")
    assert replay.load_scenario("life", pattern=tmp_path / "a", size=9).world.board[4, 4]


OWN_WAY = replay.parse_pattern(b"x = 3, y = 1, rule = B36/S23:P30,20\n3o!")
PLAIN = replay.parse_pattern(b"3o!")


def test_in_the_viewer_one_files_settings_do_not_pass_to_the_next():
    opener, mine = Opener(), World.create("life", size=50, rules={"rule": "B2/S"})
    first = opener.pattern(mine, OWN_WAY).world
    assert (first.grid, first.rules.rule) == (Grid(30, 20, "bounded"), "B36/S23")
    again = opener.pattern(first, OWN_WAY).world
    second = opener.pattern(again.with_rules(rule="B4/S"), PLAIN).world
    assert (second.grid, second.rules.rule) == (Grid(50, 50), "B4/S")
    third = opener.chosen(opener.pattern(second, OWN_WAY).world, "pattern:glider").world
    assert (third.grid, third.rules.rule) == (Grid(50, 50), "B4/S")


def test_nor_do_those_of_the_file_that_the_viewer_started_with():
    scenario = replay.load_scenario("life", pattern=OWN_WAY, size=40)
    world = Opener(scenario).pattern(scenario.world, PLAIN).world
    assert (world.grid, world.rules.rule) == (Grid(40, 40), "B3/S23")
