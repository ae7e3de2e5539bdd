import shutil
from pathlib import Path

import h5py
import numpy as np
import pytest

from lifereplay import replay
from lifereplay.kernels import World
from lifereplay.render import render, render_diff

ONLY_A, ONLY_B, EVIDENCE, WHITE = 0x2F95FF, 0xFF4F9A, 0x8F7F26, 0xFFFFFF


def panels(picture):
    """A, B and the difference, a pixel a cell, for 24 × 24 boards at scale 10."""
    return [picture[47:282:10, x + 5 : x + 240 : 10] for x in (20, 272, 524)]


def boards(path):
    with replay.open(path) as run:
        return [frame.occupancy == 1 for frame in run.frames(edits=False)]


@pytest.fixture
def parted(record):
    """Two runs whose rules, and so whose boards, part after generation 3."""
    a = record(path="a.h5", steps=9)
    return a, replay.step(a, 6, output="b.h5", at=3, rules={"support_min": 3}).path


def test_a_still_shows_both_runs_at_the_first_divergence(parted, decode, written):
    rendered = render_diff(*parted, "out.png", scale=10)
    assert list(rendered.generations) == [4]
    assert "first differ at generation 4" in written.text and "support_min 8 / 3" in written.text
    for run, panel in zip(parted, panels(decode(rendered)[0]), strict=False):
        assert np.array_equal(panel, decode(render(run, "one.png", at=4, bare=True, scale=1))[0])


def test_an_animation_shows_the_spread(parted, decode):
    rendered = render_diff(*parted, "out.gif", difference=replay.diff(*parted), scale=10)
    assert rendered.generations == range(3, 10)
    for picture, a, b in zip(decode(rendered), *(boards(run)[3:] for run in parted), strict=True):
        difference = panels(picture)[2]
        assert np.array_equal(difference == ONLY_A, a & ~b)
        assert np.array_equal(difference == ONLY_B, b & ~a)
    assert ONLY_A in difference and ONLY_B in difference


@pytest.mark.parametrize("array", ["occupancy", "evidence/previous"])
def test_one_altered_cell_is_shown_though_its_digest_fails(record, decode, written, array):
    a = record(path="a.h5", pattern="block")
    with h5py.File(shutil.copy(a, "b.h5"), "r+") as file:
        file[array][4, 5, 18] = 1
    (picture,) = decode(render_diff(a, "b.h5", "out.png", scale=10))
    color = ONLY_B if array == "occupancy" else EVIDENCE
    assert np.argwhere(panels(picture)[2] == color).tolist() == [[5, 18]]
    assert WHITE in picture[42:282, 524:764]  # Its ring.
    subject = "runs first differ" if array == "occupancy" else "evidence first differs"
    assert f"The {subject} at generation 4, in cell 18,5. B is damaged" in written.text
    assert all(fits for _, _, fits in written)


@pytest.mark.parametrize("output", ["out.png", "out.gif"])
def test_an_altered_opening_is_shown(record, decode, written, output):
    a = record(path="a.h5", pattern="block")
    with h5py.File(shutil.copy(a, "b.h5"), "r+") as file:
        file["occupancy"][0, 5, 18] = 1
    picture = decode(render_diff(a, "b.h5", output, scale=10))[0]
    assert np.argwhere(panels(picture)[2] == ONLY_B).tolist() == [[5, 18]]
    assert "generation 0, in cell 18,5. B is damaged" in written.text


@pytest.mark.parametrize(
    ("paths", "ends"),
    [
        (("golden/run.h5", "new/run.h5"), ("golden/run.h5", "new/run.h5")),
        (("long-" * 20 + "old.h5", "long-" * 20 + "new.h5"), ("-old.h5", "-new.h5")),
    ],
)
def test_labels_tell_the_runs_apart(record, written, paths, ends):
    for path in paths:
        Path(path).parent.mkdir(exist_ok=True)
    render_diff(*(record(path=path) for path in paths), "out.png")
    for end in ends:
        assert [fits for text, _, fits in written if text.endswith(end)] == [True]


def test_the_legend_explains_the_gray_of_an_edit(record, written):
    a = record(path="a.h5", pattern="block")
    render_diff(a, replay.step(a, 1, output="b.h5", at=2, paint={(0, 0): 1}).path, "out.png")
    assert "alive, no evidence" in written.text
    assert all(fits for _, _, fits in written)


def test_equal_runs_say_so(record, decode, written):
    run = record()
    assert render_diff(run, run, "out.gif", scale=1).generations == range(7)
    (picture,) = decode(render_diff(run, run, "out.png", scale=10))
    assert not np.isin(panels(picture)[2], [ONLY_A, ONLY_B, EVIDENCE]).any()
    assert "The runs are equal." in written.text


def test_runs_of_unlike_length_are_shown_where_the_shorter_ends(record, written):
    rendered = render_diff(record(path="a.h5", steps=9), record(path="b.h5", steps=4), "out.png")
    assert list(rendered.generations) == [4]
    assert "A has generations 0 to 9; B has 0 to 4." in written.text


def test_unlike_sizes_and_families_share_a_corner(record, decode, written):
    a, b = record("life", "a.h5", size="24x10"), record("switchboard", "b.h5", size=24)
    panel_a, _, difference = panels(decode(render_diff(a, b, "out.png", scale=10))[0])
    assert (panel_a[10:] == WHITE).all() and WHITE not in panel_a[:10]
    assert np.array_equal(difference[10:] == ONLY_B, boards(b)[-1][10:])
    assert "family life / switchboard size 24x10 / 24x24" in written.text


def test_runs_with_no_generation_in_common_are_shown_where_they_come_closest(record, written):
    late = record(World.create("mutual-aid", size=24, generation=50), "b.h5")
    assert list(render_diff(record(path="a.h5"), late, "out.gif").generations) == [50]
    assert "A (generation 6): a.h5" in written.text


def test_evidence_is_compared_where_each_replay_carries_its_own_family(decode):
    carried = Path(__file__).parents[1] / "frozen" / "carried.h5"
    with replay.open(carried) as a, replay.open(shutil.copy(carried, "b.h5")) as b:
        assert a.family is not b.family
        name = next(name for name in a.family.evidence if name != "outcome")
    with h5py.File("b.h5", "r+") as file:
        file[f"evidence/{name}"][2, 3, 4] ^= 1
    (picture,) = decode(render_diff(carried, "b.h5", "out.png", scale=10, crop=(0, 0, 6, 6)))
    assert picture[42 + 35, 444 + 45] == EVIDENCE


def test_wide_boards_go_one_above_the_other(record, decode):
    a, b = (record(path=f"{seed}.h5", size="60x10", seed=seed) for seed in (1, 2))
    (picture,) = decode(render_diff(a, b, "out.png"))
    for run, top in ((a, 42), (b, 176)):
        (alone,) = decode(render(run, "one.png", at=0, bare=True, scale=10))
        assert np.array_equal(picture[top : top + 100, 20:620], alone)


def test_an_import_has_no_seed_to_differ_in(record, written):
    replay.import_run(boards(record()), "b.h5", family="mutual-aid")
    render_diff("run.h5", "b.h5", "out.png")
    assert "Settings that differ, A / B none" in written.text


def test_the_runs_that_are_open_are_compared_even_if_a_file_was_replaced(parted):
    a, b = parted
    with replay.open(a) as run_a, replay.open(b) as run_b:
        Path(shutil.copy(a, "new.h5")).replace(b)
        assert render_diff(run_a, run_b, "diff.png").generations == range(4, 5)
