"""What we write, we and Golly read as the same board."""

import shutil
import subprocess

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lifereplay.kernels import Grid, InputError, World
from lifereplay.replay.exchange.exporting import pattern_of
from lifereplay.replay.patterns import Pattern, format_cells, format_rle, parse_pattern
from lifereplay.replay.scenarios.loading import load_scenario

needs_golly = pytest.mark.skipif(not shutil.which("bgolly"), reason="bgolly is not installed")
worlds = st.builds(
    World.create,
    st.just("life"),
    size=st.tuples(st.integers(3, 130), st.integers(3, 40)),
    topology=st.sampled_from(["torus", "bounded"]),
    density=st.sampled_from([0, 0.01, 0.3, 0.99, 1]),
    seed=st.integers(0, 99),
    rules=st.sampled_from([{}, {"rule": "B36/S23"}, {"rule": "B2/S"}]),
)


def as_rle(world: World) -> bytes:
    return format_rle(pattern_of(world), generation=world.generation)


def opened(data: bytes, **options) -> World:
    return load_scenario("life", pattern=parse_pattern(data), **options).world


@given(worlds)
def test_rle_keeps_the_board_the_grid_and_the_rule(world):
    data = as_rle(world)
    again = opened(data)
    assert np.array_equal(again.board, world.board)
    assert (again.grid, again.rules) == (world.grid, world.rules)
    assert max(map(len, data.splitlines())) <= 70


@given(worlds, st.integers(1, 200))
def test_rle_is_the_same_wherever_its_text_is_cut(world, length):
    """The reader takes 128 KiB at a time, so the filler ends `length` bytes before its cut."""
    filler = ("bo" * 4000 + "$") * 16 + "o" * (2**17 - 16 * 8001 - 1 - length) + "$"
    runs = format_rle(Pattern(world.board)).partition(b"\n")[2]
    below = parse_pattern(filler.encode() + runs).cells[17:]
    assert np.array_equal(np.argwhere(below), np.argwhere(world.board))


@given(st.lists(st.tuples(st.sampled_from([1, 1, 2, 9, 10, 111]), st.sampled_from("boo$"))))
def test_runs_that_a_writer_would_have_merged_or_dropped(runs):
    x, y, live = 0, 0, []
    for count, tag in runs:
        live += [[y, x + offset] for offset in range(count * (tag == "o"))]
        x, y = (0, y + count) if tag == "$" else (x + count, y)
    text = "".join(f"{count if count > 1 else ''}{tag}" for count, tag in runs)
    assert np.argwhere(parse_pattern(f"x = 0, y = 0\n{text}!".encode()).cells).tolist() == live


def test_a_full_row_may_be_padded_with_no_cells():
    assert parse_pattern(b"2o0b$o1b$0b$2o0b!").cells.tolist() == [[1, 1], [1, 0], [0, 0], [1, 1]]
    with pytest.raises(InputError, match="count is 0"):
        parse_pattern(b"o0bo$o!")


@given(worlds)
def test_cells_keeps_the_board(world):
    assert np.array_equal(parse_pattern(format_cells(world.board)).cells, world.board)


def test_rle_text():
    cells = np.array([[0, 0, 0, 0], [1, 1, 0, 0], [0, 0, 0, 0], [0, 0, 1, 0]], np.uint8)
    pattern = Pattern(cells, rule="B2/S", grid=Grid(4, 4, "bounded"), position=(-2, -2))
    assert format_rle(pattern, ["A note"], generation=7) == (
        b"#CXRLE Pos=-2,-2 Gen=7\n#C A note\nx = 4, y = 4, rule = B2/S:P4,4\n$2o2$2bo!\n"
    )


def test_a_comment_cannot_become_cells():
    cell, comments = np.ones((1, 1), np.uint8), ["a\nOOO\rx = 1, y = 1\r\n5o!\udcff"]
    assert parse_pattern(format_rle(Pattern(cell), comments)).population == 1
    assert parse_pattern(format_cells(cell, comments)).population == 1


def golly(data: bytes, steps: int, folder) -> bytes:
    """Golly's result as a macrocell file, which unlike its RLE keeps the position."""
    (folder / "in").write_bytes(data)
    command = ["bgolly", "-a", "HashLife", "-m", str(steps), "-o", "out.mc", "in"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True, timeout=60)
    return (folder / "out.mc").read_bytes()


@needs_golly
@pytest.mark.parametrize("topology", ["torus", "bounded"])
@pytest.mark.parametrize(("size", "rule"), [((31, 20), "B3/S23"), ((70, 45), "B36/S23")])
def test_golly_evolves_our_rle_to_our_board(size, rule, topology, tmp_path):
    world = World.create("life", size=size, topology=topology, rules={"rule": rule})
    expected = world.step(25).board
    assert expected.any()
    assert np.array_equal(opened(golly(as_rle(world), 25, tmp_path)).board, expected)


@needs_golly
@pytest.mark.parametrize(
    "text",
    [
        "x = 3, y = 2, rule = B3/S23:T9,6\n2o$2bo!",
        "x = 6, y = 5, rule = B3/S23:P9,6\n$2o$2bo!",
        "x = 0, y = 0, rule = B3/S23:T9,6\n2o$2bo!",
        "x = 30, y = 2, rule = B3/S23:T9,6\n2o$2bo!",
        "#CXRLE Pos=1,-3\nx = 3, y = 2, rule = B3/S23:T9,6\n2o$2bo!",
        "#Life 1.05\n#R B3/S23:T9,6\n#P -4 0\n**\n\n..*\n#P 2 -2\n*",
    ],
)
def test_we_place_a_pattern_on_its_grid_as_golly_does(text, tmp_path):
    data = f"{text}\n".encode()
    assert np.array_equal(opened(data).board, opened(golly(data, 0, tmp_path)).board)
