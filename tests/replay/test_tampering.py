"""One value is changed, with and without new digests. Every check must fail and name it."""

import json
import shutil

import h5py
import plain_format
import pytest
from worlds import FAMILIES

from lifereplay import kernels, replay

ARRAYS = [(f, name) for f in FAMILIES for name in ["occupancy", *kernels.FAMILIES[f].evidence]]
pytestmark = pytest.mark.parametrize("resealed", [False, True], ids=["stale", "resealed"])


@pytest.fixture
def tamper(lifereplay, resealed):
    def changed(family, change, every=1):
        replay.record(family, "good.h5", size=12, steps=8, every=every, density=0.45)
        with h5py.File(shutil.copy("good.h5", "bad.h5"), "r+") as file:
            change(file)
        if resealed:
            plain_format.reseal("bad.h5")

    return changed


def assert_fails(result, *named):
    assert result.status == 1
    for words in named:
        assert words in result.out


def assert_comparisons_fail(lifereplay, *named):
    assert_fails(lifereplay("diff good.h5 bad.h5"), *named)
    assert_fails(lifereplay("diff bad.h5 good.h5"), *named)
    assert_fails(lifereplay("verify bad.h5 --against good.h5"), *named)


def flip(name, frame):
    def change(file):
        plain_format.arrays(file)[name][frame, 7, 2] ^= 1

    return change


@pytest.mark.parametrize(("family", "name"), ARRAYS)
def test_one_cell(lifereplay, tamper, family, name):
    tamper(family, flip(name, 5))
    assert_comparisons_fail(lifereplay, "generation 5", name, "2,7")
    assert_fails(lifereplay("verify bad.h5"), f"generation 5: {name} at cell 2,7")
    first = json.loads(lifereplay("diff good.h5 bad.h5 --json").out)["first"]
    assert (first["generation"], list(first["arrays"])) == (5, [name])
    assert (first["arrays"][name]["count"], first["arrays"][name]["cells"]) == (1, [[2, 7]])


@pytest.mark.parametrize("name", ["occupancy", "count"])
def test_one_cell_of_the_opening(lifereplay, tamper, name):
    tamper("life", flip(name, 0))
    assert_comparisons_fail(lifereplay, "generation 0", name, "2,7")
    assert lifereplay("verify bad.h5").status == 1


@pytest.mark.parametrize("name", ["occupancy", "count"])
def test_one_cell_of_a_strided_run(lifereplay, tamper, name):
    tamper("life", flip(name, 2), every=3)
    assert_comparisons_fail(lifereplay, "generation 6", name)
    assert_fails(lifereplay("verify bad.h5"), f"{name} at cell 2,7", "generation 3 to 6")


@pytest.mark.parametrize(
    ("change", "named", "kind"),
    [
        (lambda config: config["rules"].update(support_min=3), "support_min", "rules"),
        (lambda config: config["rules"].update(support_min=9), "support_min", "rules"),
        (lambda config: config.update(topology="bounded"), "topology", "topology"),
    ],
)
def test_a_setting(lifereplay, tamper, resealed, change, named, kind):
    tamper("mutual-aid", lambda file: plain_format.edit_config(file, change))
    assert_comparisons_fail(lifereplay, named)
    assert_fails(lifereplay("verify bad.h5"), *([] if resealed else [kind]))


def test_a_rule_that_no_step_reads(lifereplay, tamper, resealed):
    def change(file):
        plain_format.edit_config(file, lambda config: config["rules"].update(interval=5))

    tamper("switchboard", change)
    assert_comparisons_fail(lifereplay, "interval")
    assert lifereplay("verify bad.h5").status == (0 if resealed else 1)


@pytest.mark.parametrize("value", [5, 2**32 - 1])
def test_one_entry_of_the_matching(lifereplay, tamper, value):
    tamper("switchboard", lambda file: file["matchings"].__setitem__((0, 5), value))
    assert_comparisons_fail(lifereplay, "matching")
    assert_fails(lifereplay("verify bad.h5"), "matching is not perfect")
    assert lifereplay("explain bad.h5 --cell 1,1").status == 1


def test_another_perfect_matching(lifereplay, tamper, resealed):
    tamper("switchboard", lambda file: file["matchings"].__setitem__(0, range(143, -1, -1)))
    assert_comparisons_fail(lifereplay, "matching", "0,0 with 11,11")
    assert_fails(lifereplay("verify bad.h5"), "generation 1" if resealed else "matching changed")


@pytest.mark.parametrize("column", plain_format.COLUMNS[:4])
def test_an_entry(lifereplay, tamper, resealed, column):
    def change(file):
        file["frames"][column][4] += 1
        if column == "config":  # So that there is such a config to hash.
            file["configs/offsets"].resize((3,))
            file["configs/offsets"][2] = 2 * len(text := file["configs/text"][:])
            file["configs/text"].resize((2 * len(text),))
            file["configs/text"][len(text) :] = text

    tamper("life", change)
    assert_comparisons_fail(lifereplay, "damaged")
    assert [problem.frame for problem in replay.verify("bad.h5").problems][:1] == [4]


def test_frames_dropped_in_the_middle(lifereplay, tamper):
    tamper("life", lambda file: plain_format.drop_frames(file, [3, 4]))
    assert_comparisons_fail(lifereplay, "frames are missing")
    assert_fails(lifereplay("verify bad.h5"), "frames are missing: generation 3")


def test_frames_dropped_at_the_end(lifereplay, tamper, resealed):
    tamper("life", lambda file: plain_format.drop_frames(file, [7, 8]))
    assert_comparisons_fail(lifereplay, "length", "generations 0 to 6")
    # With new digests it is simply a shorter run, which only a golden can tell.
    assert ("frames are missing" in lifereplay("verify bad.h5").out) != resealed


def test_an_evidence_array_removed(lifereplay, tamper):
    tamper("mutual-aid", lambda file: file.__delitem__("evidence/forecast"))
    assert_comparisons_fail(lifereplay, "forecast is missing")
    assert_fails(lifereplay("verify bad.h5"), "forecast is missing")


def test_equal_damage_is_not_equal_and_is_never_handed_out(lifereplay, tamper, resealed):
    tamper("life", flip("count", 5))
    expected = 0 if resealed else 1
    assert lifereplay("diff bad.h5 bad.h5").status == expected
    assert lifereplay("explain bad.h5 --cell 0,0 --at 5").status == expected
    assert lifereplay("step bad.h5").status == expected
    assert lifereplay("verify bad.h5").status == 1
