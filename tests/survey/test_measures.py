"""Perturbed runs, censuses, swept families and patterns, and intervals."""

import shlex
import shutil
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from surveying import read_table, survey_command

from lifereplay import cli, replay
from lifereplay.kernels import World

RELEASED = Path(__file__).with_name("released")
EVERYTHING = {
    "seeds": "1-4",
    "size": 20,
    "steps": 150,
    "sweep": {"family": "life,mutual-aid,switchboard", "support_min": "3,8"},
    "perturb": True,
}


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("family", ["life", "mutual-aid", "switchboard"])
@pytest.mark.parametrize("steps", [0, 1, 32, 45])
def test_damage_is_that_of_two_runs_stepped_side_by_side(family, steps):
    survey = replay.survey(family, seeds="1-25", size=8, density=0.2, steps=steps, perturb=True)
    for row in survey.rows:
        a = World.create(family, size=8, density=0.2, seed=row["seed"])
        b = a.paint({(4, 4): not a.board[4, 4]})
        differing = [np.argwhere(a.step(n).board != b.step(n).board) for n in range(steps + 1)]
        cells = list(map(len, differing))
        assert row["healed_at"] == (cells.index(0) if 0 in cells else None)
        assert row["damage_radius"] == (abs(differing[-1] - 4).max() if cells[-1] else None)
        assert row["damage"] == cells[-1]
        for step in (n for n in (1, 2, 4, 8, 16, 32) if n < steps):
            assert row[f"damage_{step}"] == cells[step]
    if steps == 45:
        assert len({row["healed_at"] for row in survey.rows}) > 4


def test_the_open_plane_holds_the_perturbed_run_too():
    Path("p.rle").write_text("x = 3, y = 3\nb2o$o$bo!\n")  # With its middle, the R-pentomino.
    (plain,) = replay.survey("life", seeds=1, pattern="p.rle", steps=1103).rows
    (row,) = replay.survey("life", seeds=1, pattern="p.rle", steps=1103, perturb=True).rows
    assert (plain["size"], plain["population"]) == ("120x120", row["population"])
    assert abs(row["damage"] - 116) <= row["population"]
    assert row["damage_radius"] > 200


def test_a_gun_gets_the_open_plane():
    (row,) = replay.survey("life", seeds=1, pattern="gosper-gun", steps=900).rows
    assert (row["settled_at"], row["population"]) == (None, 36 + 5 * 900 // 30)


@pytest.mark.parametrize("steps", [40, 1300, 1301])
def test_a_census_totals_the_last_boards(steps):
    assert survey_command(f"life -o t.csv --size 24 --seeds 1-30 -n {steps} --census o.csv") == 0
    counts, cells, seeds = Counter(), [], {}
    for seed in range(1, 31):
        found = replay.census(World.create("life", size=24, seed=seed).step(steps))
        cells.append(sum(found.remainder.values()))
        for each in found.objects:
            counts[each.apgcode] += each.count
            seeds.setdefault(each.apgcode, []).append(seed)
    rows = read_table("o.csv")
    assert [int(row["remainder"]) for row in read_table()] == cells
    assert [int(row["count"]) for row in rows] == sorted(counts.values(), reverse=True)
    assert {r["apgcode"]: (int(r["count"]), int(r["runs"]), int(r["seed"])) for r in rows} == {
        code: (count, len(seeds[code]), seeds[code][0]) for code, count in counts.items()
    }
    assert cli.run([*shlex.split(rows[-1]["record"])[1:], "-o", "run.h5"]) == 0
    assert rows[-1]["apgcode"] in {each.apgcode for each in replay.census("run.h5").objects}


def test_every_measure_resumes_from_a_torn_table():
    whole = replay.survey("life", "t.csv", census="o.csv", **EVERYTHING)
    table, objects = Path("t.csv").read_bytes(), Path("o.csv").read_bytes()
    for cut in range(len(table), 0, -1499):
        Path("t.csv").write_bytes(table[:cut])
        Path("o.csv").unlink()
        again = replay.survey("life", "t.csv", census="o.csv", **EVERYTHING)
        assert again.resumed == max(table[: cut + 1].count(b"\n") - 1, 0)
        assert again.rows == whole.rows
        assert (Path("t.csv").read_bytes(), Path("o.csv").read_bytes()) == (table, objects)
    with pytest.raises(replay.InputError, match="--census"):
        replay.survey("life", "t.csv", **EVERYTHING)


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("aid.csv", "mutual-aid --size 24 --sweep support_min=3,8 --pattern glider --density 0.3"),
        ("switchboard.csv", "switchboard-periodic --size 16 --sweep interval=1,32"),
    ],
)
def test_a_released_table_resumes_and_is_what_we_would_write(name, line, capsys):
    shutil.copy(RELEASED / name, "old.csv")
    for table in ("old.csv", "new.csv"):
        assert survey_command(f"{line} -n 300 --seeds 1-4 -o {table}") == 0
    assert "6 already in the table" in capsys.readouterr().out
    assert Path("old.csv").read_bytes() == Path("new.csv").read_bytes()


def test_families_run_on_the_same_soups_with_the_rules_that_they_have():
    options = {"seeds": "1-3", "size": 16, "steps": 80}
    sweep = {"family": "Mutual Aid,life", "drain_max": "0,1"}
    rows = replay.survey("mutual-aid-sustained", sweep=sweep, **options).rows
    aid = replay.survey("mutual-aid-sustained", sweep={"drain_max": "0,1"}, **options).rows
    life = replay.survey("life", density=aid[0]["density"], **options).rows
    assert [{k: v for k, v in row.items() if v is not None} for row in rows] == [
        {k: v for k, v in row.items() if v is not None} for row in aid + life
    ]


def test_swept_patterns_stay_text_and_can_be_recorded():
    Path("=1+1.rle").write_text("x = 3, y = 1\n3o!\n")
    line = "life -o t.csv --seeds 1 -n 8 --sweep pattern==1+1.rle,glider --census o.csv"
    assert survey_command(line) == survey_command(line) == 0
    named = [(row["pattern"], row["name"], row["displacement"]) for row in read_table("o.csv")]
    assert named == [("./=1+1.rle", "blinker", "[0,0]"), ("glider", "glider", "[1,1]")]
    for row in read_table():
        assert cli.run([*shlex.split(row["record"])[1:], "-o", "run.h5", "--force"]) == 0
        assert replay.info("run.h5").population == int(row["population"])
    assert survey_command(line.replace("o.csv", "=1+1.rle")) == 2


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--sweep family=life,lfe", "did you mean 'life'"),
        ("--sweep pattern=glider,glidr", "did you mean 'glider'"),
        ("--sweep pattern=glider --pattern acorn", "both set and swept"),
        ("--sweep family=life,switchboard --set drain_max=1", "unknown rule"),
        ("--sweep family=life,switchboard --sweep drain_max=1", "unknown setting"),
        ("--census t.csv", "both the table and the census"),
        ("--plot a.png --panel damage", "add --perturb"),
        ("--plot a.png --panel mpa", "unknown panel"),
        ("--panel map", "add --plot"),
        ("--dpi 200", "add --plot"),
        ("--plot a.png --dpi 0", "dpi cannot be"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(line, message, capsys, tmp_path):
    assert survey_command(f"life -o t.csv {line}") == 2
    assert message in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("runs", "student"), [(2, 12.706), (6, 2.571), (11, 2.228), (100, 1.984)])
def test_a_mean_has_students_interval(runs, student):
    survey = replay.survey("life", seeds=range(runs), size=16, steps=5)
    values = [row["population"] for row in survey.rows]
    mean, low, high = survey.groups[0].estimates["population"]
    half = student * np.std(values, ddof=1) / runs**0.5
    assert (mean, mean - low, high - mean) == pytest.approx((np.mean(values), half, half), rel=1e-3)


def test_shares_have_wilsons_interval_and_follow_the_runs_length(capsys):
    (group,) = replay.survey("life-control").groups
    assert group.shares["settled"] == pytest.approx((0.72, 0.6251, 0.7986), abs=1e-4)
    assert group.shares["extinct"] == pytest.approx((0, 0, 0.037), abs=1e-4)
    assert [group.still_active[at].value for at in (0, 385, 1947)] == [1, 0.99, 0.28]
    assert survey_command("life-control -o t.csv") == 0
    assert "72 (62-80%)" in capsys.readouterr().out


def test_copies_of_one_run_claim_no_interval(capsys):
    assert survey_command("life -o t.csv --pattern block -n 5") == 0
    assert not {"±", "("} & set(capsys.readouterr().out)
