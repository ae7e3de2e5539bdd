"""A family from a file or a package, and the replay that outlives it."""

import csv
import json
import os
import pickle
import re
import shutil
import subprocess
import sys
from pathlib import Path

import h5py
import pytest

from lifereplay import kernels, replay
from lifereplay.kernels.measure.counts import tally

ROOT = Path(__file__).parents[2]
FROZEN = ROOT / "tests" / "frozen"
DIGESTS = json.loads((FROZEN / "digests.json").read_text())
TRUCE = (ROOT / "examples" / "truce.py").read_text()


@pytest.fixture(autouse=True)
def forget(lifereplay):
    """Unloads every family that a test has loaded, as a new process would."""
    before = dict(kernels.FAMILIES)

    def restore():
        kernels.FAMILIES.clear()
        kernels.FAMILIES.update(before)

    Path("truce.py").write_text(TRUCE)
    yield restore
    restore()


def rewrite(old, new):
    assert old in TRUCE
    Path("truce.py").write_text(TRUCE.replace(old, new))


def test_every_command_works_once_the_source_is_deleted(lifereplay, forget):
    assert lifereplay("record truce.py -o run.h5 --size 12 --steps 2 --set mourners=1").status == 0
    world = replay.World.create("truce", size=12, rules={"mourners": 1}).step(2)
    words = [str(world.explain((x, 5))) for x in range(12)]
    assert any("was spared by a truce" in each for each in words)
    Path("truce.py").unlink()
    forget()
    assert [str(replay.explain("run.h5", (x, 5))) for x in range(12)] == words
    assert replay.explain("run.h5", (5, 5), depth=1).ancestry.inputs == 25
    assert "against the stored rule of truce" in lifereplay("verify run.h5").out
    for line in [
        "info run.h5",
        "step run.h5 -n 3 -o on.h5 --paint 1,1=1 --topology bounded",
        "verify on.h5",
        "diff run.h5 run.h5",
        "render run.h5 -o run.png --stages --cell 1,1",
        "export run.h5 -o run.npz",
        "import run.npz --like run.h5 -o copy.h5",
        "verify copy.h5",
        "census run.h5",
    ]:
        result = lifereplay(line)
        assert result.status == 0, (line, result)
    with replay.open("run.h5") as run:
        copy = pickle.loads(pickle.dumps(run[-1].world.paint({})))
        assert (copy.step(9).board == world.step(9).board).all()


def test_only_a_change_of_rules_needs_the_source(lifereplay, forget):
    lifereplay("record truce.py -o run.h5 --size 12 --steps 2")
    forget()
    refused = lifereplay("step run.h5 --set mourners=2")
    assert refused.status == 2 and "needs the source of truce" in refused.err
    assert "1 to 8" in lifereplay("--load truce.py step run.h5 --set mourners=9").err
    assert lifereplay("--load truce.py step run.h5 --set mourners=2").status == 0
    forget()
    assert lifereplay("step run.h5").status == lifereplay("verify run.h5").status == 0
    assert "2 would spare it" in lifereplay("explain run.h5 --cell 1,1").out
    assert "5 would spare it" in lifereplay("explain run.h5 --cell 1,1 --at 1").out
    rewrite("proposal | spared", "proposal")
    assert "differs" in lifereplay("--load truce.py step run.h5 --set mourners=3").err


def test_a_source_that_takes_the_same_steps_may_change_the_rules(lifereplay, forget):
    lifereplay("record truce.py -o run.h5 --size 12 --steps 2")
    rewrite("proposal | spared", "proposal ^ spared")
    for mourners in ("2", "5", "3"):
        changed = lifereplay(f"step run.h5 --set mourners={mourners} --load truce.py")
        assert changed.status == 0, changed
    assert lifereplay("verify run.h5 --load truce.py").status == 0
    forget()
    assert lifereplay("verify run.h5").status == 0


@pytest.mark.parametrize(
    "change",
    [
        ('"toll": toll,', '"toll": count,'),
        ("proposal | spared", "proposal | spared | (board & kernels.planes.every(1000))"),
        ("proposal | spared", "proposal | spared | neighbor_count(board | ~board).at_most(5)"),
    ],
    ids=["evidence", "a late clock", "the walls"],
)
def test_a_source_that_takes_other_steps_may_not(lifereplay, change):
    lifereplay("record truce.py -o run.h5 --size 12 --steps 2")
    rewrite(*change)
    assert "differs" in lifereplay("step run.h5 --set mourners=2 --load truce.py").err


def test_the_default_outline_is_as_wide_as_the_rule_reads(lifereplay, forget):
    rewrite("outlines=outlines,", "")
    lifereplay("record truce.py -o run.h5 --size 12 --steps 1")
    (own,) = replay.World.create("truce", size=12).explain((5, 5)).next.outlines
    assert len(own.cells) == 24
    forget()
    assert replay.explain("run.h5", (5, 5)).next.outlines == (own,)


def test_two_swept_files_may_not_share_a_name(lifereplay):
    Path("other.py").write_text(TRUCE.replace("proposal | spared", "proposal"))
    refused = lifereplay("survey life -o t.csv --sweep family=truce.py,other.py")
    assert "two swept families are named truce" in refused.err


def test_a_swept_file_is_not_mistaken_for_a_source_of_its_name():
    Path("other.py").write_text(TRUCE.replace("proposal | spared", "proposal"))
    options = {"seeds": 1, "size": 16, "steps": 9}
    swept = replay.survey("truce.py", sweep={"family": "other.py", "mourners": "1,2"}, **options)
    (life,) = replay.survey("life", **options).rows
    assert [row["population"] for row in swept.rows] == [life["population"]] * 2


def test_an_empty_board_that_one_clock_alone_fills_is_not_extinct():
    rewrite(
        "proposal | spared", "proposal | (kernels.planes.every(100) & ~kernels.planes.every(3))"
    )
    (row,) = replay.survey("truce.py", seeds=1, size=8, steps=30, density=0).rows
    assert row["regime"] == "too short"


def test_a_rule_whose_clock_fills_empty_space_has_no_open_plane(lifereplay):
    rewrite("proposal | spared", "proposal | kernels.planes.every(5)")
    result = lifereplay("record truce.py --pattern glider --steps 200 -o run.h5")
    assert "120x120" in result.out and not result.err
    assert lifereplay("step run.h5 --steps 500").status == 0


@pytest.mark.parametrize(
    ("old", "new", "options"),
    [
        ("mourners", "period", ""),
        ("mourners", "density", ""),
        ("mourners", "seed", ""),
        ("mourners", "truces", ""),
        ("mourners", "share", "--sweep share=3,4 --census objects.csv"),
        ("truces", "population", ""),
    ],
)
def test_a_survey_refuses_a_name_that_another_column_has(lifereplay, old, new, options):
    rewrite(old, new)
    result = lifereplay(f"survey truce.py -o t.csv --size 8 -n 5 --seeds 1 {options}")
    assert result.status == 2 and f"two columns named {new}" in result.err
    assert not list(Path().glob("*.csv*"))


def test_clocks_that_take_longer_than_any_run_to_repeat_give_no_period():
    clocks = "kernels.planes.every(10**15) ^ kernels.planes.every(10**15 + 5 - rules.mourners)"
    rewrite("proposal | spared", f"board & ~({clocks})")
    world = replay.World.create(replay.load_family("truce.py"), size=8, rules={"mourners": 6})
    assert world.clock > 2**64
    assert tally(world, 30).cycle is None


def test_verify_tells_when_the_loaded_family_differs(lifereplay):
    lifereplay("record truce.py -o run.h5 --size 12 --steps 4 --set mourners=2")
    assert "differs" not in lifereplay("verify run.h5").out
    rewrite("proposal | spared", "proposal ^ spared")
    same = lifereplay("--load truce.py verify run.h5")
    assert same.status == 0 and "now differs, but gives the same Steps" in same.out
    rewrite("proposal | spared", "proposal")
    other = lifereplay("--load truce.py verify run.h5")
    assert other.status == 1 and "the loaded family truce now differs" in other.out


def test_a_data_file_never_runs_code(lifereplay):
    Path("truce.py").write_text("open('ran', 'w').close()")
    Path("s.toml").write_text('family = "truce.py"')
    assert "only a path that you type" in lifereplay("record s.toml -o s.h5").err
    Path("b.json").write_text(json.dumps({"family": "truce.py", "occupancy": [[[0] * 3] * 3] * 2}))
    assert lifereplay("import b.json -o b.h5").status == 2
    lifereplay("record life -o run.h5 --size 8 --steps 1")
    with h5py.File("run.h5", "r+") as file:
        file.attrs["family"] = file.attrs["family"].__class__(b"truce.py")
    assert "unknown family" in lifereplay("info run.h5").err
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    ("old", "new", "marker", "message"),
    [
        ('name="truce"', 'name="My_Vote"', "kernels.register(", "such as 'my-vote'"),
        ('name="truce"', 'name="life"', "kernels.register(", "built-in"),
        (', "outcome": 4}', "}", "kernels.register(", "an array named outcome"),
        ('"#101418"', '"black"', "kernels.register(", "outcomes[0].color"),
        ('"outcome", (3,)', '"result", (3,)', "kernels.register(", "needs an evidence array"),
        ("        proposal | spared,", "        toll,", "def step(", "a number as the board"),
        ('"toll": toll,', "", "def step(", "no plane or number for toll"),
        ('"toll": 4', '"toll": 1', "def step(", "more of toll than its bits hold"),
        ("board & ~proposal", "board and ~proposal", "board and", "not one truth value"),
        ("board & ~proposal", "board & count", "board & count", "a plane is needed"),
        ("rules.mourners)", "rules.mourner)", "rules.mourner)", "AttributeError"),
        ("def event(step, cell):", "def event(step, cell)", "def event", "SyntaxError"),
        ("import Meta", "import Metal", "Metal", "ImportError"),
    ],
)
def test_a_mistake_is_told_at_once_with_its_line(lifereplay, old, new, marker, message):
    rewrite(old, new)
    text = Path("truce.py").read_text()
    line = text[: text.index(marker)].count("\n") + 1
    result = lifereplay("record truce.py -o run.h5")
    assert (result.status, result.err.count("\n")) == (2, 1)
    assert result.err.startswith(f"error: truce.py, line {line}: ") and message in result.err


def test_words_that_cannot_be_traced_need_the_source(lifereplay, forget):
    rewrite("{toll} of its neighbors dying;", "column {cell[0] + 1};")
    recorded = lifereplay("record truce.py -o run.h5 --size 8 --steps 1")
    assert "truce.py, line" in recorded.err and "computes with a coordinate" in recorded.err
    assert "column 4;" in lifereplay("explain run.h5 --cell 3,1").out
    forget()
    assert "own words need its source" in lifereplay("explain run.h5 --cell 3,1").out


def test_free_text_is_kept_and_choices_are_forgiven(lifereplay, forget):
    rewrite("frozen=True):\n", 'frozen=True):\n    tag: str = ""\n')
    lifereplay("record truce.py -o run.h5 --size 8 --steps 1 --set tag=AbC-Neighbour")
    assert replay.World.create("truce", rules={"tag": "AbC"}).rules.tag == "AbC"
    forget()
    assert replay.info("run.h5").rules["tag"] == "AbC-Neighbour"
    assert replay.World.create("switchboard", rules={"mode": " Neighbour"}).rules.mode == "neighbor"


def test_a_partial_file_is_recovered_without_the_source(lifereplay, forget):
    world = replay.World.create(replay.load_family("truce.py"), size=8)
    with pytest.raises(KeyError), replay.recording(world, "run.h5") as recorder:
        recorder.step(5)
        raise KeyError
    forget()
    assert replay.recover("run.h5").frames == 6
    assert replay.verify("run.h5").stored_rule == "truce"


PROJECT = """
[build-system]
requires = ["flit_core"]
build-backend = "flit_core.buildapi"

[project]
name = "truces"
version = "1.0"
description = "One family that loads, and one that does not"

[project.entry-points."lifereplay.families"]
truce = "truces"
broken = "truces_missing:FAMILY"
"""


def test_an_installed_package_adds_its_family(tmp_path):
    project, site = tmp_path / "project", tmp_path / "site"
    project.mkdir()
    shutil.move("truce.py", project / "truces.py")
    (project / "pyproject.toml").write_text(PROJECT)
    offline = [
        "--no-index",
        "--no-build-isolation",
        "--no-cache-dir",
        "--disable-pip-version-check",
    ]
    install = [sys.executable, "-m", "pip", "install", *offline, "--target", site, project]
    subprocess.run(install, check=True)
    shutil.rmtree(project)

    def run(line):
        command = [sys.executable, "-m", "lifereplay.cli", *line.split()]
        environment = os.environ | {"PYTHONPATH": str(site)}
        return subprocess.run(command, env=environment, capture_output=True, text=True, check=True)

    listed = run("list")
    assert "mourners=5" in listed.stdout and "broken" in listed.stderr
    run("record truce -o run.h5 --size 8 --steps 1")
    run("step run.h5 --set mourners=2")


def test_a_frozen_replay_of_a_family_whose_code_is_gone():
    """The words and the population are those that its source gave, before it was deleted."""
    path = FROZEN / "carried.h5"
    assert replay.info(path).digest == DIGESTS["carried"]
    assert (replay.verify(path).steps, replay.verify(path).ok) == (12, True)
    further = replay.step(path, 5, output="further.h5")
    assert further.world.population == 34 and replay.verify(further).ok
    explanation = replay.explain(path, (8, 0))
    assert explanation.headline.endswith("cell 8,0 was left alive after the event 'call'.")
    words = ["dead", "1 live neighbor after the drift", "5,6 has 5 in Step 12 {of [3, 5]}"]
    assert [fact.text for fact in explanation.last.facts] == words


def test_a_frozen_format_1_0_replay_of_a_registered_family(lifereplay):
    shutil.copy(FROZEN / "registered.h5", "run.h5")
    assert "--load FILE.py" in lifereplay("info run.h5").err
    manual = (ROOT / "docs" / "families.md").read_text()
    Path("vote.py").write_text(re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1])
    replay.load_family("vote.py")
    assert replay.info("run.h5").digest == DIGESTS["registered"]
    assert replay.verify(replay.step("run.h5", 3, rules={"quorum": 3})).ok
    with h5py.File("run.h5") as new, h5py.File(FROZEN / "registered.h5") as old:
        assert list(new.attrs["version"]) == [1, 0]
        assert (new["frames/digest"][:6] == old["frames/digest"][:]).all()


@pytest.mark.parametrize(
    "line",
    [
        "survey truce.py -j 2 --sweep mourners=2,3",
        "--load truce.py survey truce -j 1",
        "survey life -j 1 --sweep family=life,truce.py",
    ],
)
def test_a_surveys_record_column_runs(lifereplay, forget, line):
    assert lifereplay(f"{line} -o table.csv --size 12 --steps 20 --seeds 1-2").status == 0
    with Path("table.csv").open() as table:
        *_, row = csv.DictReader(table)
    forget()
    assert lifereplay(row["record"].removeprefix("lifereplay "), "-o", "run.h5").status == 0
    assert row["family"] == replay.info("run.h5").family == "truce"
    with replay.open("run.h5") as run:
        assert run[-1].population == int(row["population"])


def test_conform_takes_a_file(lifereplay):
    assert lifereplay("conform truce.py --size 4 --vectors cases.jsonl").status == 0
    assert json.loads(Path("cases.jsonl").read_text().splitlines()[0])["family"] == "truce"
