"""From a source and options to a world."""

import numpy as np
import pytest

from lifereplay.kernels import Grid, InputError, World
from lifereplay.replay.patterns import parse_pattern
from lifereplay.replay.scenarios.loading import load_scenario


def pattern(text: str):
    return parse_pattern(text.encode(), "sample")


def alive(world: World) -> set[tuple[int, int]]:
    return {(int(x), int(y)) for y, x in np.argwhere(world.board)}


@pytest.fixture
def scenario_file(tmp_path):
    def write(text: str, family: str = "life"):
        path = tmp_path / "mine.toml"
        path.write_text(f'family = "{family}"\n{text}', encoding="utf-8")
        return path

    return write


def test_a_family_alone_is_its_default_soup():
    scenario = load_scenario("Mutual Aid")
    assert (scenario.name, scenario.steps, scenario.every) == ("mutual-aid", 200, 1)
    assert np.array_equal(scenario.world.board, World.create("mutual-aid").board)
    assert not scenario.edgeless


def test_options_come_before_the_file_even_when_they_are_zero(scenario_file):
    text = "size = 30\nseed = 5\ndensity = 0.5\nsteps = 9\nevery = 3\n[rules]\ninterval = 4\n"
    path = scenario_file(text + 'mode = "periodic"', "switchboard")
    written = load_scenario(path)
    assert (written.name, written.steps, written.every) == ("mine", 9, 3)
    expected = World.create("switchboard", size=30, seed=5, density=0.5)
    assert np.array_equal(written.world.board, expected.board)

    given = load_scenario(path, size="8x8", seed=0, density=0, steps=0, rules={"Interval": "6"})
    world = given.world
    assert (given.steps, world.settings.seed, world.population) == (0, 0, 0)
    assert (world.grid, world.rules.mode, world.rules.interval) == (Grid(8, 8), "periodic", 6)


def test_a_pattern_is_centered_and_replaces_the_soup():
    scenario = load_scenario("life", pattern="blinker", size=(9, 6))
    assert alive(scenario.world) == {(3, 3), (4, 3), (5, 3)}
    assert scenario.edgeless
    assert scenario.world.settings.opening == "blinker"


def test_with_a_density_the_pattern_lies_over_the_soup():
    scenario = load_scenario("life", pattern="pulsar", density=0.2)
    soup, pulsar = World.create("life", density=0.2), load_scenario("life", pattern="pulsar").world
    assert np.array_equal(scenario.world.board, soup.board | pulsar.board)
    assert not scenario.edgeless


def test_a_pattern_option_replaces_the_scenarios_patterns():
    assert load_scenario("mutual-aid-overrides", pattern="block").world.population == 4


def test_a_files_rule_runs():
    world = load_scenario("life", pattern=pattern("x=2,y=1,rule=B2/S\n2o!"), size=6).world
    assert alive(world) == {(2, 3), (3, 3)}
    assert alive(world.step()) == {(2, 2), (3, 2), (2, 4), (3, 4)}


def test_a_files_rule_and_grid_apply_unless_the_user_sets_them():
    drawn = pattern("#CXRLE Pos=-5,-4\nx = 2, y = 1, rule = B36/S23:P10,8\n2o!")
    scenario = load_scenario("life", pattern=drawn)
    assert (scenario.world.grid, scenario.world.rules.rule) == (Grid(10, 8, "bounded"), "B36/S23")
    assert alive(scenario.world) == {(0, 0), (1, 0)}
    assert not scenario.edgeless

    wrapped = load_scenario("life", pattern=drawn, topology="Torus", rules={"RULE": "b2/s"}).world
    assert (wrapped.grid, wrapped.rules.rule) == (Grid(10, 8), "B2/S")
    assert alive(wrapped) == {(0, 0), (1, 0)}

    resized = load_scenario("life", pattern=drawn, size=4).world
    assert (resized.grid, alive(resized)) == (Grid(4, 4, "bounded"), {(1, 2), (2, 2)})


@pytest.mark.parametrize(("rule", "notes"), [("B36/S23", 1), ("23/3", 0)])
def test_mutual_aid_says_when_it_leaves_a_files_rule(rule, notes):
    scenario = load_scenario("mutual-aid", pattern=pattern(f"x=1,y=1,rule={rule}\no!"))
    assert [rule in note and "sample" in note for note in scenario.notes] == [True] * notes


@pytest.mark.parametrize(
    ("family", "text", "grid"),
    [
        ("life", "3o!", Grid(120, 120)),
        ("life", "201o!", Grid(402, 202)),
        ("switchboard", "201o!", Grid(402, 402)),
        ("life", "8000o!", Grid(8192, 514)),
    ],
)
def test_without_a_size_the_board_grows(family, text, grid):
    world = load_scenario(family, pattern=pattern(text)).world
    assert (world.grid, world.population) == (grid, int(text[:-2]))


def test_only_live_cells_need_to_fit():
    world = load_scenario("life", pattern=pattern("........\n......OO"), size=4).world
    assert alive(world) == {(1, 2), (2, 2)}


@pytest.mark.parametrize(
    ("family", "text", "size", "message"),
    [
        ("life", "6o!", 4, "sample is 6x1 and does not fit the 4x4 board"),
        ("life", "#CXRLE Pos=3,0\nx=2,y=1,rule=Life:T8\n2o!", None, "at 7,4 does not fit"),
        ("life", "#CXRLE Pos=0,-5\nx=2,y=1,rule=Life:T8\n2o!", None, "at 4,-1 does not fit"),
        ("switchboard", "x=2,y=1,rule=Life:T8,6\n2o!", None, "sample sets the size.*even square"),
    ],
)
def test_nothing_is_clipped(family, text, size, message):
    with pytest.raises(InputError, match=message):
        load_scenario(family, pattern=pattern(text), size=size)


@pytest.mark.parametrize(
    ("keys", "cells"),
    [
        ("", {(0, 0), (1, 0), (2, 0), (0, 1)}),
        ("rotate = 90", {(0, 0), (1, 0), (1, 1), (1, 2)}),
        ("rotate = -90", {(0, 0), (0, 1), (0, 2), (1, 2)}),
        ("rotate = 180", {(2, 0), (0, 1), (1, 1), (2, 1)}),
        ('flip = "Horizontal"', {(0, 0), (1, 0), (2, 0), (2, 1)}),
        ('flip = "vertical"', {(0, 0), (0, 1), (1, 1), (2, 1)}),
        ('flip = "horizontal"\nrotate = 90', {(1, 0), (1, 1), (1, 2), (0, 2)}),
    ],
)
def test_a_pattern_is_flipped_then_rotated_clockwise(scenario_file, keys, cells):
    path = scenario_file(f'[[patterns]]\nat = [0, 0]\ncells = """\n  OOO\n  O\n  """\n{keys}')
    assert alive(load_scenario(path).world) == cells


def test_patterns_compose_from_files_beside_the_scenario(scenario_file, tmp_path):
    (tmp_path / "pair.rle").write_text("x = 3, y = 1, rule = B2/S\nobo!")
    entries = '[[patterns]]\nsource = "block"\nat = [1, 2]\n'
    entries += '[[patterns]]\nsource = "pair.rle"\nat = [0, 2]\n'
    entries += '[[patterns]]\ncells = "o!"\nat = [200, 9]\n'
    world = load_scenario(scenario_file(entries)).world
    (tmp_path / "pair.rle").unlink()
    assert alive(world.step().reset()) == {(0, 2), (1, 2), (2, 2), (1, 3), (2, 3), (200, 9)}
    assert (world.grid, world.rules.rule) == (Grid(242, 120), "B2/S")


@pytest.mark.parametrize(
    ("other", "setting", "options"),
    [
        ("B2/S:T8", "rule", {"rules": {"rule": "B3/S23"}}),
        ("Life:T10", "size", {"size": 8}),
        ("Life:P8", "topology", {"topology": "torus"}),
    ],
)
def test_files_that_disagree_need_the_users_choice(scenario_file, other, setting, options):
    entry = '[[patterns]]\ncells = "x=1,y=1,rule={}\\no!"\n'
    path = scenario_file(entry.format("Life:T8") + entry.format(other))
    with pytest.raises(InputError, match=f"number 2.*set the {setting} yourself"):
        load_scenario(path)
    assert load_scenario(path, **options).world.grid == Grid(8, 8)


def test_a_file_as_people_save_and_type_it(tmp_path):
    text = 'Family = "SwitchBoard"\ntopology = "Bounded"\nsize = [10, 10]\nsteps = "7"\n'
    text += '[Rules]\nmode = "Neighbour"\ntrigger-counts = "3, 2"\n'
    path = tmp_path / "typed.toml"
    path.write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    scenario = load_scenario(str(path))
    assert (scenario.steps, scenario.world.grid) == (7, Grid(10, 10, "bounded"))
    assert (scenario.world.rules.mode, scenario.world.rules.trigger_counts) == ("neighbor", (2, 3))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("stpes = 3", "'stpes'; did you mean 'steps'"),
        ("steps = -1", "steps cannot be -1"),
        ("steps = 1\nSteps = 2", "'steps' is set twice"),
        ("every = 0", "every cannot be 0"),
        ("seed = true", "seed cannot be True"),
        ("density = 30", "density 30"),
        ("density = nan", "density nan"),
        ("size = 2", "size 2x2"),
        ('topology = "toros"', "topology 'toros'; did you mean 'torus'"),
        ("topology = torus", "line 2"),
        ("drain_max = 1", r"drain_max is a rule; move it under a \[rules\]"),
        ("[rules]\nsuport_min = 3", "did you mean 'support_min'"),
        ("[rules]\nsupport_min = 9", "support_min cannot be '9'"),
        ("[rules]\nsteps = 9", "steps does not belong here"),
        ('[patterns]\nsource = "glider"', r"patterns cannot be .*\[\[patterns\]\]"),
        ("[[patterns]]\nat = [1, 1]", "number 1: give either source"),
        ('[[patterns]]\nsource = "glidr"', "number 1: .*did you mean 'glider'"),
        ('[[patterns]]\nsource = "gone.rle"', r"number 1: cannot read .*gone\.rle"),
        ('[[patterns]]\ncells = "hello"', "number 1: cells: line 1"),
        ('[[patterns]]\nsource = "block"\nrotation = 90', "did you mean 'rotate'"),
        ('[[patterns]]\nsource = "block"\nrotate = 45', "rotate cannot be 45"),
        ('[[patterns]]\nsource = "block"\nflip = "horizontally"', "did you mean 'horizontal'"),
        ('[[patterns]]\nsource = "block"\nat = [1]', r"at cannot be \[1\]"),
        ('[[patterns]]\nsource = "block"\nat = [-1, 0]', "at -1,0 does not fit"),
        ('size = 9\n[[patterns]]\nsource = "block"\nat = [8, 0]', "does not fit the 9x9"),
        ("[[patterns]]\n" * 1001, "more than 1000 patterns"),
        ("#" * 1_000_000, "more than 1 MB"),
        ("size = " + "[" * 5000, "not TOML"),
    ],
    ids=lambda value: value[-24:],
)
def test_a_mistake_names_the_file_and_the_key(scenario_file, text, message):
    with pytest.raises(InputError, match=rf"\A\S*mine\.toml: .*{message}.*\Z"):
        load_scenario(scenario_file(text, "mutual-aid"))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "family is missing"),
        (b'famly = "life"', "did you mean 'family'"),
        (b'family = "lief"', "did you mean 'life'"),
        ('family = "life"'.encode("utf-16"), "UTF-8"),
        (b"x = 3, y = 1\n3o!", "--pattern"),
    ],
)
def test_a_file_without_a_family(tmp_path, data, message):
    (tmp_path / "odd.toml").write_bytes(data)
    with pytest.raises(InputError, match=rf"odd\.toml: .*{message}"):
        load_scenario(tmp_path / "odd.toml")


def test_an_unknown_source():
    with pytest.raises(InputError, match="did you mean 'switchboard'"):
        load_scenario("swichboard")
    with pytest.raises(InputError, match=r"cannot read gone\.toml"):
        load_scenario("gone.toml")


def test_a_bad_option_is_not_blamed_on_the_file(scenario_file):
    with pytest.raises(InputError, match=r"\Asteps cannot be -1"):
        load_scenario(scenario_file(""), steps=-1)


def test_a_replay_given_as_a_source_is_named_as_one(lifereplay):
    lifereplay("record life -o run.h5 -n 1")
    assert "run.h5 is a replay, not a scenario" in lifereplay("record run.h5 -o more.h5").err
