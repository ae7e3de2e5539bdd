"""`export`, checked against worlds stepped apart from the replay."""

import csv

import numpy as np
import pytest

from lifereplay import cli, replay
from lifereplay.kernels import InputError, World

STEPS = 12
WORLDS = {
    "life": {"size": (21, 14), "topology": "bounded", "rules": {"rule": "B36/S23"}},
    "mutual-aid": {"size": (13, 18), "rules": {"support_min": 5}},
    "switchboard": {"size": 16, "rules": {"trigger_counts": [4, 6]}},
}


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def recorded(family: str, every: int = 1) -> list[World]:
    """Record run.h5, and return the world at each generation."""
    opening = World.create(family, **WORLDS[family])
    replay.record(opening, "run.h5", steps=STEPS, every=every)
    return [opening.step(generation) for generation in range(STEPS + 1)]


def table(**choice) -> list[dict[str, str]]:
    with replay.export("run.h5", "counts.csv", **choice).path.open(newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("family", WORLDS)
def test_an_exported_rle_resumes_the_run(family):
    worlds = recorded(family, every=5)
    exported = replay.export("run.h5", "out.RLE", at=7)
    rules = None if family == "life" else WORLDS[family]["rules"]
    resumed = replay.load_scenario(family, pattern="out.RLE", rules=rules).world
    assert resumed.grid == worlds[0].grid
    assert np.array_equal(resumed.step(STEPS - 7).board, worlds[-1].board)
    assert bool(exported.notes) == (family != "life")


def test_cells_is_the_last_board_or_the_frame_before_an_edit():
    last = recorded("life")[-1]
    replay.step("run.h5", 0, paint={(0, 0): 1 - int(last.board[0, 0])})
    replay.export("run.h5", "edited.cells")
    replay.export("run.h5", "before.cells", frame=STEPS)
    assert np.array_equal(replay.read_pattern("before.cells").cells, last.board)
    assert np.argwhere(replay.read_pattern("edited.cells").cells != last.board).tolist() == [[0, 0]]


@pytest.mark.parametrize("every", [1, 5])
@pytest.mark.parametrize("family", WORLDS)
def test_npz_holds_every_array_of_the_range(family, every):
    worlds = recorded(family, every)[3:10]
    replay.export("run.h5", "out.npz", first=3, last=9)
    expected = {name: [w.evidence[name] for w in worlds] for name in worlds[0].family.evidence}
    expected |= {"occupancy": [w.board for w in worlds], "generation": range(3, 10)}
    if family == "switchboard":
        expected["matching"] = worlds[0].matching.partners
    with np.load("out.npz") as arrays:
        assert set(arrays) == set(expected)
        assert all(np.array_equal(arrays[name], values) for name, values in expected.items())


def test_an_edit_is_one_entry_without_evidence():
    last = recorded("mutual-aid")[-1]
    replay.step("run.h5", 2, paint={(0, 0): 1 - int(last.board[0, 0])})
    (note,) = replay.export("run.h5", "out.npz").notes
    assert f"generation {STEPS} was edited" in note
    with np.load("out.npz") as arrays:
        assert arrays["occupancy"][STEPS, 0, 0] != last.board[0, 0]
        assert np.flatnonzero(~arrays["count"].any(axis=(1, 2))).tolist() == [0, STEPS]
    assert [row["generation"] for row in table() if not row["overrides"]] == ["0", str(STEPS)]
    assert not replay.export("run.h5", "out.npz", first=STEPS).notes


def test_the_counts_of_a_supported_plus(tmp_path):
    plus = replay.parse_pattern(b"bo$3o$bo!")
    replay.record("mutual-aid", "run.h5", pattern=plus, size=9, steps=1)
    replay.export("run.h5", "counts.csv")
    assert (tmp_path / "counts.csv").read_text().splitlines() == [
        "generation,population,births,deaths,overrides,outcome_empty,outcome_survived,"
        "outcome_born,outcome_died,outcome_support,outcome_drain",
        "0,5,,,,,,,,,",
        "1,9,4,0,1,72,4,4,0,1,0",
    ]


def test_switchboard_counts_pairs_and_changes_between_generations():
    worlds, rows = recorded("switchboard", every=5), table()
    assert len(rows) == STEPS + 1
    for before, after, row in zip(worlds, worlds[1:], rows[1:], strict=False):
        change = after.board.astype(int) - before.board
        assert (int(row["births"]), int(row["deaths"])) == ((change > 0).sum(), (change < 0).sum())
        assert 2 * int(row["commanded_pairs"]) == np.count_nonzero(after.evidence["trigger"])
        assert 2 * int(row["swaps"]) == after.evidence["swapped"].sum()
    assert int(rows[1]["swaps"]) > 0


def test_a_range_of_counts_is_those_rows_of_the_whole():
    recorded("life", every=5)
    whole = table()
    assert table(first=6, last=8) == whole[6:9]
    assert table(at=0) == whole[:1]


@pytest.mark.parametrize(
    ("output", "choice", "message"),
    [
        ("out.cell", {}, "did you mean '.cells'"),
        ("out", {}, "choose from .rle"),
        ("out.rle", {"first": 0}, "holds one generation"),
        ("out.csv", {"frame": 0}, "goes by generation"),
        ("out.npz", {"at": 0, "last": 3}, "both given"),
        ("out.npz", {"last": 99}, "no generation 99"),
        ("out.rle", {"at": -1}, "no generation -1"),
    ],
)
def test_a_bad_choice_writes_nothing(tmp_path, output, choice, message):
    recorded("life")
    with pytest.raises(InputError, match=message):
        replay.export("run.h5", output, **choice)
    assert [path.name for path in tmp_path.iterdir()] == ["run.h5"]


@pytest.mark.parametrize("name", ["link.rle", "link.csv"])
def test_the_input_is_never_overwritten(tmp_path, name):
    recorded("life")
    (tmp_path / name).symlink_to("run.h5")
    original = (tmp_path / "run.h5").read_bytes()
    with pytest.raises(replay.OutputError, match="would overwrite the input"):
        replay.export("run.h5", name)
    assert (tmp_path / "run.h5").read_bytes() == original


def test_the_command(capsys):
    recorded("mutual-aid")
    assert cli.run(["export", "run.h5", "-o", "a.csv", "--from", "2", "--to", "4"]) == 0
    assert cli.run(["export", "run.h5", "-o", "a.rle", "--at", "3"]) == 0
    assert cli.run(["export", "run.h5", "-o", "a.png"]) == 2
    out, err = capsys.readouterr()
    assert out.splitlines() == ["a.csv: generations 2 to 4", "a.rle: generation 3"]
    assert [line.split(":")[0] for line in err.splitlines()] == ["note", "error"]
