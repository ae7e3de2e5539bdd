"""Rules that go by where the neighbors lie, against Golly."""

import csv
import random
import subprocess
from pathlib import Path

import numpy as np
import pytest
from support import require_tool

from lifereplay import replay
from lifereplay.kernels import InputError, World
from lifereplay.replay.exchange.exporting import pattern_of
from lifereplay.replay.patterns import format_rle

LETTERS = ["", "ce", "cekain", "cekainyqjr", "cekainyqjrtwz", "cekainyqjr", "cekain", "ce", ""]


def random_rule(seed, suffix):
    """Without B0, which Golly does not run literally."""
    draw = random.Random(seed)

    def term(count):
        letters = "" if suffix else LETTERS[count]
        listed = "".join(draw.sample(letters, draw.randint(0, len(letters))))
        return f"{count}{draw.choice(['', '-']) if listed else ''}{listed}"

    counts = range({"": 9, "V": 5, "H": 7}[suffix])
    birth, survival = (
        "".join(term(count) for count in counts[first:] if draw.random() < (0.5 if suffix else 0.9))
        for first in (1, 0)
    )
    return f"B{birth}/S{survival}{suffix}"


@pytest.mark.parametrize("topology", ["torus", "bounded"])
@pytest.mark.parametrize(("seed", "suffix"), list(enumerate([""] * 8 + ["V", "H"] * 3)))
def test_random_rules_run_and_are_written_as_in_golly(tmp_path, seed, suffix, topology):
    rule = random_rule(seed, suffix)
    world = World.create(
        "life", size=(70, 61), topology=topology, density=0.5, rules={"rule": rule}
    )
    typed = format_rle(pattern_of(world)).replace(world.rules.rule.encode(), rule.encode())
    (tmp_path / "in.rle").write_bytes(typed)
    golly = [require_tool("bgolly"), "-m", "5", "-o", "out.rle", "in.rle"]
    subprocess.run(golly, cwd=tmp_path, check=True, capture_output=True)
    assert f"rule = {world.rules.rule}:" in (tmp_path / "out.rle").read_text()
    ours, theirs = np.argwhere(world.step(5).board), replay.read_pattern(tmp_path / "out.rle").cells
    assert np.array_equal(ours - ours.min(axis=0), np.argwhere(theirs))


@pytest.mark.parametrize(
    ("typed", "canonical"),
    [
        ("tlife", "B3/S2-i34q"),
        ("b2nic_s", "B2cin/S"),
        ("B4-qjrtwz/S", "B4aceikny/S"),
        ("B2aceikn3/S2-aceikn", "B23/S"),
        ("2-a/3", "B3/S2-a"),
        ("23/2v", "B2/S23V"),
        ("B33/S32", "B3/S23"),
    ],
)
def test_the_canonical_form(typed, canonical):
    assert World.create("life", rules={"rule": typed}).rules.rule == canonical


@pytest.mark.parametrize(
    ("rule", "remedy"),
    [
        ("B1a/S", "after 1, choose from ce"),
        ("B3/S8c", "no letter after 8"),
        ("B2o/S2H", "such as"),
        ("B2a/S2H", "no letter after 2"),
        ("B5/SV", "counts up to 4"),
        ("B22a/S", "each count once"),
    ],
)
def test_a_rule_that_means_nothing_is_refused(rule, remedy):
    with pytest.raises(InputError, match=remedy):
        World.create("life", rules={"rule": rule})


def test_switchboard_applies_the_rule_to_the_exchanged_board():
    after = World.create("switchboard", size=24, density=0.6, rules={"rule": "tlife"}).step()
    assert after.evidence["swapped"].any()
    life = World.create("life", cells=after.evidence["exchanged"], rules={"rule": "tlife"})
    assert np.array_equal(after.board, life.step().board)


@pytest.mark.parametrize(
    ("rule", "topology", "words"),
    [
        ("B2-a/S12", "torus", "is born under B2-a/S12 with the neighbors 2k (SE, W)"),
        ("B2-k/S12", "torus", "stays dead under B2-k/S12 with the neighbors 2k (SE, W)"),
        ("B1c/S", "bounded", "is born under B1c/S with the neighbors 1c (SE)"),
        ("B1/SV", "torus", "is born under B1/SV with the neighbors 1V (W)"),
        ("B2/S", "torus", "is born under B2/S"),
    ],
)
def test_the_explanation_names_the_arrangement(rule, topology, words):
    world = World.create("life", size=5, density=0, topology=topology, rules={"rule": rule})
    assert world.paint({(4, 0): 1, (1, 1): 1}).explain((0, 0)).next.facts[-1].text == words


@pytest.mark.parametrize("family", ["life", "switchboard"])
@pytest.mark.parametrize("rule", [random_rule(0, ""), "B2/S34H"])
def test_the_explanation_agrees_with_every_cell(family, rule):
    world = World.create(family, size=8, density=0.55, topology="bounded", rules={"rule": rule})
    for cell in np.ndindex(8, 8):
        assert "but" not in world.explain(cell).next.facts[-1].text


def test_they_can_be_swept(lifereplay):
    line = "survey life --size 16 --seeds 1 --steps 20 --sweep rule=B2-a/S12,tlife,B2/S34H -o s.csv"
    assert lifereplay(line).status == 0
    rows = csv.DictReader(Path("s.csv").read_text().splitlines())
    assert [row["rule"] for row in rows] == ["B2-a/S12", "B3/S2-i34q", "B2/S34H"]
