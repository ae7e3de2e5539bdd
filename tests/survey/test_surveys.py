import csv
import shlex

import numpy as np
import pytest
from support import run_process
from surveying import read_table, survey_command

from lifereplay import cli, replay
from lifereplay.replay import InputError

SMALL = {"size": 12, "steps": 60}


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_table_is_the_same_for_any_number_of_workers(tmp_path):
    options = {"seeds": "1-30", "sweep": {"support_min": "3,8"}, **SMALL}
    for workers in (1, 2, 5):
        replay.survey("mutual-aid", f"{workers}.csv", workers=workers, **options)
    assert len({path.read_bytes() for path in tmp_path.iterdir()}) == 1
    assert [(row["support_min"], int(row["seed"])) for row in read_table("5.csv")] == [
        (value, seed) for value in "38" for seed in range(1, 31)
    ]


@pytest.mark.parametrize(
    "line",
    [
        "mutual-aid --size 14x9 --sweep support_min=4,8 --sweep topology=torus,bounded",
        "switchboard --size 12 --sweep trigger_counts=[2,3],[],6 --sweep density=0.4",
        "switchboard-periodic --sweep size=8,12 --sweep interval=3 --sweep rule=B3/S12345",
        "mutual-aid --pattern glider --density 0.2 --size 12",
        "mutual-aid-overrides",
    ],
)
def test_a_row_records_that_very_run_again(line):
    assert survey_command(f"{line} -o t.csv --seeds 7 --steps 270") == 0
    for row in read_table():
        assert cli.run([*shlex.split(row["record"])[1:], "-o", "run.h5", "--force"]) == 0
        with replay.open("run.h5") as run:
            regime, last = replay.regime(run), run[-1]
            found = {
                "regime": regime.name,
                "settled_at": regime.settled_at,
                "period": regime.period,
                "abrupt_changes": regime.abrupt_changes,
                "population": last.population,
                **evidence_totals(run),
            }
        assert {key: row[key] for key in found} == {
            key: "" if value is None else str(value) for key, value in found.items()
        }
        assert float(row["activity"]) == regime.activity


def evidence_totals(run):
    def total(array, value):
        return sum(np.count_nonzero(f.evidence[array] == value) for f in run.frames(1))

    if run.family.name == "switchboard":
        return {"swaps": total("swapped", 1) // 2}
    support, drain = total("outcome", 4), total("outcome", 5)
    return {"overrides": support + drain, "support_overrides": support, "drain_overrides": drain}


def test_invalid_combinations_are_counted_and_left_out(capsys):
    sweeps = "--sweep support_min=1-3 --sweep drain_max=0,2"
    assert survey_command(f"mutual-aid -o t.csv --size 8 -n 5 --seeds 1,2 {sweeps}") == 0
    output = capsys.readouterr().out
    assert "8 runs of 5 Steps" in output
    assert "Left out 2 invalid combinations" in output
    kept = {row["support_min"] + row["drain_max"] for row in read_table()}
    assert kept == {"10", "20", "30", "32"}


def test_a_sweep_can_repair_the_fixed_rules():
    sweep = {"support_min": [5, 6]}
    survey = replay.survey(
        "mutual-aid-sustained", seeds=1, rules={"drain_max": 5}, sweep=sweep, **SMALL
    )
    assert [row["support_min"] for row in survey.rows] == [6]


def test_values_that_mean_the_same_run_once():
    sweep = {"Rule": "life, 23/3, b36/s23"}
    rows = replay.survey("life", seeds="3, 1..2, 2", sweep=sweep, **SMALL).rows
    assert [(row["rule"], row["seed"]) for row in rows] == [
        (rule, seed) for rule in ("B3/S23", "B36/S23") for seed in (1, 2, 3)
    ]


def test_the_default_length_ignores_the_scenario():
    survey = replay.survey("mutual-aid-overrides", seeds="1-2")
    assert survey.rows[0]["steps"] == 2000
    assert "every seed gives the same run" in survey.plan.notes[0]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("life --seeds 5-1", "runs backward"),
        ("life --seeds=-3", "not a seed"),
        ("life --seeds ,", "no values"),
        ("life --seeds 18446744073709551616", "a seed cannot be"),
        ("life --seeds 1-99999999999999", "too many values"),
        ("life --seeds 1-1000 --sweep size=10-2000", "runs are more than 1,000,000"),
        ("life --steps 10000001", "steps cannot be"),
        ("life --sweep density", "is not KEY=A,B"),
        ("life --sweep densty=0.1", "did you mean 'density'"),
        ("life --sweep density=0.1,x", "density cannot be 'x'"),
        ("life --sweep density=nan", "out of range"),
        ("life --sweep seed=1,2", "--seeds"),
        ("life --sweep size=8 --sweep size=9", "swept twice"),
        ("life --sweep size=8 --sweep Size=9", "swept twice"),
        ("life --size 8 --sweep size=9", "both set and swept"),
        ("mutual-aid --set drain-max=1 --sweep drain_max=2", "both set and swept"),
        ("mutual-aid --sweep support_min=8,9", "from 1 to 8"),
        ("mutual-aid --set support_min=2 --sweep drain_max=2,3", "must be below"),
        ("switchboard --sweep size=8,9", "even square"),
        ("life --workers 0", "workers cannot be"),
        ("life --plot map.txt", "chart extension"),
        ("life --plot m.png --sweep size=8 --sweep density=0 --sweep rule=life", "two swept"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(line, message, capsys, tmp_path):
    assert survey_command(f"{line} -o t.csv") == 2
    (error,) = capsys.readouterr().err.splitlines()
    assert message in error
    assert not list(tmp_path.iterdir())


def test_seed_is_not_taken_for_seeds():
    with pytest.raises(InputError, match="give seeds"):
        replay.survey("life", seed=3)


@pytest.mark.parametrize("output", ["run.h5", "own.toml", "notes.txt"])
def test_other_files_are_never_replaced(output, tmp_path):
    (tmp_path / "own.toml").write_text('family = "life"\nsize = 8\n')
    (tmp_path / "notes.txt").write_text("buy milk")
    replay.record("own.toml", "run.h5", steps=1)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert survey_command(f"own.toml -o {output} --seeds 1 -n 5") == 2
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_file_name_stays_text(tmp_path, capsys):
    name = '=HYPERLINK(1),"\x1b[2J\n@x.toml'
    (tmp_path / name).write_text('family = "life"\nsize = 8\n')
    for _ in range(2):
        assert cli.run(["survey", name, "-o", "t.csv", "--seeds", "1", "-n", "5"]) == 0
    (row,) = read_table()
    assert "HYPERLINK" in row["record"]
    assert all(cell.isprintable() and cell[:1] not in [*"=+-@"] for cell in row.values())
    assert "\x1b" not in capsys.readouterr().out


def test_a_pipe_takes_the_finished_table():
    options = ("survey", "life", "--size", 8, "--seeds", "1-3", "-n", 5)
    assert run_process(*options, "-o", "t.csv").returncode == 0
    piped = run_process(*options, "-o", "/dev/stdout").stdout.splitlines()
    assert list(csv.DictReader(piped[:4])) == read_table()


def test_a_survey_needs_no_fork(monkeypatch):
    monkeypatch.delattr("os.fork")
    assert len(replay.survey("life", seeds="1-4", workers=2, **SMALL).rows) == 4
