"""`verify` reaches every replay and scenario under a folder, or says what stops it."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from support import COMMAND, require_tool

MODES = ["verify golden", "verify golden --seeds seeds"]


@pytest.fixture(autouse=True)
def linked(lifereplay):
    for folder in ("seeds", "golden", "other/seeds", "other/golden"):
        Path(folder).mkdir(parents=True)
    for folder in ("seeds", "golden"):
        Path(folder, "more").symlink_to(f"../other/{folder}")
    for seed in ("seeds/a.toml", "other/seeds/b.toml"):
        Path(seed).write_text('family = "life"\nsize = 8\nsteps = 3')
    assert lifereplay("verify golden --seeds seeds --update").status == 0


def statuses(output):
    return {check["path"]: check["status"] for check in json.loads(output)["checks"]}


@pytest.mark.parametrize("line", MODES)
def test_linked_folders_are_followed_and_loops_end(lifereplay, line):
    Path("other/golden/back").symlink_to("../../golden")
    Path("seeds/again").symlink_to(".")
    Path("other/golden/b.h5").write_bytes(b"spoilt")
    found = statuses(lifereplay(line, "--json").out)
    assert found == {"golden/a.h5": "passed", "golden/more/b.h5": "error"}


@pytest.mark.parametrize("folder", ["seeds", "golden"])
def test_a_dangling_link_is_an_error_and_nothing_is_recorded_in_its_place(lifereplay, folder):
    Path("other", folder).rename("moved")
    result = lifereplay("verify golden --seeds seeds --update --json")
    assert statuses(result.out) == {"golden/a.h5": "passed", f"{folder}/more": "error"}
    assert (result.status, f"a link to ../other/{folder}, which is not" in result.out) == (2, True)
    assert not Path("other", folder).exists()


@pytest.mark.parametrize("line", MODES)
def test_an_unreadable_folder_is_an_error(line):
    unprivileged = [require_tool("setpriv"), "--bounding-set=-all"] if os.geteuid() == 0 else []
    Path("other/golden").chmod(0)
    result = subprocess.run([*unprivileged, *COMMAND, *line.split(), "--json"], capture_output=True)
    Path("other/golden").chmod(0o700)
    assert statuses(result.stdout) == {"golden/a.h5": "passed", "golden/more": "error"}


def test_a_pipe_in_a_folder_is_not_waited_for(lifereplay):
    os.mkfifo("golden/pipe.h5")
    assert "not a regular file" in lifereplay("verify golden").err


def test_a_maze_of_links_is_refused(lifereplay):
    for room in range(12):
        Path(f"golden/{room}").mkdir()
        for door in range(12):
            Path(f"golden/{room}/{door}").symlink_to(f"../{door}")
    assert "too many links" in lifereplay("verify golden").err


@pytest.mark.parametrize("report", ["--junit", "--markdown"])
def test_a_report_never_replaces_a_linked_scenario(lifereplay, report):
    result = lifereplay(f"verify golden --seeds seeds {report} other/seeds/b.toml")
    assert "would overwrite the input" in result.err
