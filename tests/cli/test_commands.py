import json
import os
import pty
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import h5py
import numpy as np
import pytest
from support import COMMAND

from lifereplay import replay
from lifereplay.kernels import World


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.fixture
def run(lifereplay):
    replay.record("mutual-aid", "run.h5", size=12, steps=5)
    Path("notes.txt").write_text("hello world")
    h5py.File("other.h5", "w").close()
    return lifereplay


def test_record_step_and_info(lifereplay):
    options = "--size 30 --seed 5 --density 0.4 --topology bounded --every 2 --steps 5"
    recorded = lifereplay(f"record switchboard -o run.h5 {options} --set trigger_counts=2,3")
    assert (recorded.status, recorded.err) == (0, "")
    assert lifereplay("step run.h5 -n 4 --set mode=periodic --paint 3,4=1").status == 0
    summary = json.loads(lifereplay("info run.h5 --json").out)
    rules = {"rule": "B3/S23", "mode": "periodic", "interval": 32, "trigger_counts": [2, 3]}
    expected = {"rules": rules, "size": [30, 30], "seed": 5, "density": 0.4, "topology": "bounded"}
    expected |= {"stride": 2, "frames": 8, "edits": 1, "last_generation": 9}
    assert {key: summary[key] for key in expected} == expected
    assert "30x30 bounded" in lifereplay("info run.h5").out


def test_list_names_families_scenarios_and_patterns(lifereplay):
    listing = lifereplay("list").out
    scenarios = [scenario.name for scenario in replay.bundled_scenarios()]
    assert all(name in listing for name in ["support_min=8", "glider", *scenarios])


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("record mutual-aid -o new.h5 --set drain_max=5 --set support_min=5", "must be below"),
        ("record switchboard -o new.h5 --size 81", "even square"),
        ("record life -o new.h5 --set rul=B3/S23", "did you mean 'rule'"),
        ("record life -o new.h5 --set rule", "KEY=VALUE"),
        ("record life -o new.h5 --steps -1", "steps cannot be -1"),
        ("record life -o new.h5 --steps many", "--steps"),
        ("record life -o new.h5 --steps 999999999999", "at most 100,000,000 frames"),
        ("record life -o new.h5 --every 0", "every cannot be 0"),
        ("record life -o new.h5 --size 99999", "3 to 8192"),
        ("record life -o new.h5 --topology sphere", "torus, bounded"),
        ("record life -o run.h5", "--force"),
        ("record life -o notes.txt", "--force"),
        ("record life -o .", "not a regular file"),
        ("record life -o notes.txt/new.h5", "cannot write"),
        ("record life", "--output"),
        ("recrod life", "recrod"),
        ("info notes.txt", "not a replay"),
        ("info other.h5", "not a replay"),
        ("verify notes.txt", "not a replay"),
        ("verify nowhere.h5", "does not exist"),
        ("verify run.h5 --update", "--seeds"),
        ("diff run.h5 notes.txt", "not a replay"),
        ("step notes.txt", "not a replay"),
        ("step run.h5 --at 2", "-o NEW.h5"),
        ("step run.h5 --at 9 -o new.h5", "use 0 to 5"),
        ("step run.h5 --paint 12,0=1", "outside the 12x12 board"),
        ("step run.h5 --paint 1,1", "X,Y=0"),
        ("step run.h5 --set drain_max=8", "0 to 7"),
        ("explain run.h5 --cell 3", "X,Y"),
        ("explain run.h5 --cell 3,-1", "outside"),
        ("explain run.h5 --cell 3,1 --frame 6", "use 0 to 5"),
        ("import notes.txt --family life -o new.h5", "no boards"),
        ("recover run.h5", "nothing to recover"),
    ],
)
def test_bad_input_gets_one_line_and_changes_no_file(run, line, cause):
    before, result = files(), run(line)
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    assert cause in result.err
    assert "; " in result.err, "a remedy follows the cause"
    assert files() == before


@pytest.mark.parametrize(
    "line",
    [
        "step run.h5 -o run.h5 --force",
        "step run.h5 -o link.csv --force --at 1",
        "diff run.h5 run.h5 --cells run.h5",
        "diff run.h5 run.h5 --cells other.h5",
        "diff run.h5 run.h5 --render link.png",
        "verify run.h5 --junit run.h5",
        "verify golden --seeds . --junit life.toml",
        "export run.h5 -o link.csv",
        "render run.h5 -o link.png",
        "record life.toml -o life.toml --force",
        "record life --pattern dot.rle -o dot.rle --force",
        "import boards.npy --family life -o boards.npy --force",
    ],
)
def test_no_command_overwrites_its_input_or_another_replay(run, line):
    Path("life.toml").write_text('family = "life"')
    Path("dot.rle").write_text("o!")
    Path("link.csv").symlink_to("run.h5")
    Path("link.png").hardlink_to("run.h5")
    np.save("boards.npy", np.zeros((2, 3, 3)))
    before = files()
    assert run(line).status == 2
    assert files() == before


def test_text_from_a_file_stays_text(lifereplay):
    name = "\x1b[2J[bold]<b>&\nx"
    replay.record(World.create("life", cells=np.eye(5), name=name), f"{name}.h5", steps=1)
    replay.record("life", "plain.h5", size=5, steps=1)
    for line in ("info", "diff plain.h5", "verify --against plain.h5 --junit report.xml"):
        assert r"\x1b[2J[bold]<b>&\nx" in (out := lifereplay(line, f"{name}.h5").out)
        assert "\x1b" not in out
    assert ElementTree.parse("report.xml").find(".//testcase").get("name").endswith(r"<b>&\nx.h5")
    assert json.loads(lifereplay("info --json", f"{name}.h5").out)["opening"] == name


def test_a_progress_bar_appears_on_a_terminal(tmp_path):
    controller, terminal = pty.openpty()
    command = [*COMMAND, "record", "life", "-o", "run.h5", "--steps", "99999999"]
    environment = os.environ | {"TERM": "xterm"}
    with subprocess.Popen(command, cwd=tmp_path, stderr=terminal, env=environment) as process:
        os.close(terminal)
        shown = b""
        while b"Recording" not in shown:
            shown += os.read(controller, 4096)
        process.terminate()
    os.close(controller)
    assert process.returncode == 143


HEAVY = ["PIL", "matplotlib", "rich"]
PARSERS, WRITER = "lifereplay.replay.patterns.reading", "lifereplay.replay.format.writer"
MEASURES, DIFFING = "lifereplay.kernels.measure", "lifereplay.replay.diffing"


@pytest.mark.parametrize(
    ("line", "unwanted"),
    [
        ("--help", ["numpy", "h5py", "rich"]),
        ("record mutual-aid -o new.h5", [*HEAVY, "starlette", PARSERS, MEASURES, DIFFING]),
        ("step run.h5", [*HEAVY, "lifereplay.replay.patterns", MEASURES]),
        ("info run.h5", [*HEAVY, PARSERS, WRITER, DIFFING]),
        ("explain run.h5 --cell 1,1", [*HEAVY, PARSERS, WRITER, MEASURES, DIFFING]),
        ("verify run.h5", [*HEAVY, PARSERS]),
    ],
)
def test_small_jobs_import_nothing_heavy(run, line, unwanted):
    script = "import sys, lifereplay.cli as c; assert not c.run(sys.argv[1:]); print(*sys.modules)"
    process = subprocess.run(
        [sys.executable, "-c", script, *line.split()], capture_output=True, check=True
    )
    assert not set(unwanted) & set(process.stdout.decode().split())


@pytest.mark.parametrize(
    ("line", "remedy"),
    [
        ("explain run.h5 --cell 1,1 --hold 4", "add --render"),
        ("info run.h5 --dpi 110", "add --plot"),
    ],
)
def test_an_option_for_a_picture_that_is_not_asked_for_is_refused(lifereplay, line, remedy):
    lifereplay("record life -o run.h5 --size 8 --steps 1")
    result = lifereplay(line)
    assert (result.status, result.out) == (2, "") and remedy in result.err
