"""A replay that comes through a pipe gives what its file gives."""

import os
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from support import COMMAND

from lifereplay import replay


@pytest.fixture(autouse=True)
def runs(lifereplay):
    replay.record("mutual-aid", "run.h5", size=12, steps=6)
    replay.record("mutual-aid", "other.h5", size=12, steps=6, seed=2)


def feed(pipe, data):
    """Have the named pipe give `data` to its next reader."""
    if not Path(pipe).exists():
        os.mkfifo(pipe)
    threading.Thread(target=Path(pipe).write_bytes, args=[data], daemon=True).start()


def take_outputs():
    found = {path: path.read_bytes() for path in Path().glob("out.*")}
    for path in found:
        path.unlink()
    return found


@pytest.mark.parametrize(
    "line",
    [
        "info run.h5 --json --plot out.png",
        "verify run.h5 --against other.h5",
        "verify other.h5 other.h5 --against run.h5",
        "diff run.h5 other.h5 --render out.png",
        "explain run.h5 --cell 3,3",
        "render run.h5 -o out.gif",
        "export run.h5 -o out.csv",
        "step run.h5 -o out.h5",
    ],
)
def test_each_reading_command_takes_a_pipe(lifereplay, line):
    expected, data = (lifereplay(line), take_outputs()), Path("run.h5").read_bytes()
    assert expected[0].status < 2
    Path("run.h5").unlink()
    feed("run.h5", data)
    assert (lifereplay(line), take_outputs()) == expected


def test_process_substitution_and_standard_input():
    script = 'cat run.h5 | "$@" diff <(cat run.h5) -'
    result = subprocess.run(["bash", "-c", script, "bash", *COMMAND], capture_output=True)
    assert (result.returncode, result.stdout[:6]) == (0, b"equal:")


def test_a_pipe_that_is_filled_again_is_read_again():
    for name in ("run.h5", "other.h5"):
        feed("pipe", Path(name).read_bytes())
        assert replay.diff("pipe", name).equal


@pytest.mark.parametrize(
    ("length", "message"), [(0, "nothing came through pipe"), (2000, "cut short")]
)
def test_a_feeder_that_failed(lifereplay, length, message):
    feed("pipe", Path("run.h5").read_bytes()[:length])
    result = lifereplay("info pipe")
    assert (result.status, message in result.err) == (2, True)


def test_an_endless_stream_of_something_else_is_refused(lifereplay, monkeypatch):
    with subprocess.Popen(["yes"], stdout=subprocess.PIPE) as endless:
        monkeypatch.setattr(sys, "stdin", endless.stdout)
        assert "not a replay" in lifereplay("info -").err


def test_a_pipe_is_not_extended_in_place(lifereplay):
    assert "give -o NEW.h5" in lifereplay("step -").err
