"""However the viewer stops, its edits end up in a replay. No browser is needed."""

import json
import os
import pty
import signal
import subprocess
import sys
from pathlib import Path

import h5py
import pytest
from support import COMMAND
from viewer.client import act, client_for, serving, state_of

from lifereplay import replay
from lifereplay.render.viewer import view

EMPTY = ["life", "--size", "8", "--density", "0"]


def paint(viewer, *cells):
    with client_for(viewer.url) as client:
        state_of(act(client, type="paint", cells=cells))


def last_cells(path):
    assert replay.verify(path).ok
    with replay.open(path) as run:
        return [[int(x), int(y)] for y, x in zip(*run[-1].occupancy.nonzero(), strict=True)]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_saves_every_edit_even_if_it_is_repeated(stop):
    with serving(*EMPTY) as (process, client):
        act(client, type="paint", cells=[[1, 1]])
        about = client.post("api/download", json={"kind": "replay"}).headers["x-download"]
        received = act(client, type="received", receipt=json.loads(about)["receipt"])
        assert state_of(received)["unsaved"] == 0
        act(client, type="paint", cells=[[2, 2]])
        for _ in range(3):
            process.send_signal(stop)
        assert process.wait(60) == 0
        said = process.stderr.read().splitlines()
    assert said[1:] == [f"saved the edited run as {Path.cwd() / 'life-0.h5'}"]
    assert last_cells("life-0.h5") == [[1, 1], [2, 2]]


def download_and_cancel(client):
    """All that the server sees of it: the page receives the file before the Save dialog opens."""
    about = client.post("api/download", json={"kind": "replay"}).headers["x-download"]
    state_of(act(client, type="received", receipt=json.loads(about)["receipt"]))


PAINT_EARLIER = [{"type": "seek", "position": 0}, {"type": "paint", "cells": [[5, 5]]}]


@pytest.mark.parametrize(
    ("actions", "saved", "earlier"),
    [
        ([{"type": "reset"}], None, [[[1, 1]]]),
        ([{"type": "clear"}, {"type": "undo"}, {"type": "reset"}], None, [[[1, 1]]]),
        ([{"type": "reset"}, {"type": "undo"}], [[1, 1]], []),
        (PAINT_EARLIER, [[5, 5]], [[[1, 1]]]),
    ],
)
def test_edits_outlast_a_cancelled_download_and_a_new_run(actions, saved, earlier, capsys):
    with view("life", size=8, density=0, open_browser=False) as viewer:
        paint(viewer, [1, 1])
        with client_for(viewer.url) as client:
            download_and_cancel(client)
            for action in actions:
                state_of(act(client, **action))
    assert (viewer.saved and last_cells(viewer.saved)) == saved
    assert list(map(last_cells, viewer.saved_earlier)) == earlier
    said = capsys.readouterr().err
    assert all(str(path) in said for path in viewer.saved_earlier)


def test_a_replay_is_viewed_through_a_pipe_and_its_branch_is_saved():
    data = replay.record("life", "run.h5", size=8, density=0, steps=6).path.read_bytes()
    command, pipe = [*COMMAND, "view", "--no-open", "-"], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe) as process:
        try:
            with process.stdin:
                process.stdin.write(data)
            with client_for(process.stdout.readline().decode().strip()) as client:
                state_of(act(client, type="seek", position=5))
                state_of(act(client, type="paint", cells=[[3, 4]]))
        finally:
            process.terminate()
        saved = process.stderr.read().decode().rpartition(" as ")[2].strip()
    assert last_cells(saved) == [[3, 4]]


def test_closing_the_terminal_saves_the_edits():
    terminal, far_end = pty.openpty()
    command = ["setsid", "--ctty", "--wait", *COMMAND, "view", "--no-open", *EMPTY]
    with subprocess.Popen(command, stdin=far_end, stdout=far_end, stderr=far_end) as process:
        os.close(far_end)
        with os.fdopen(terminal) as screen, client_for(screen.readline().strip()) as client:
            state_of(act(client, type="paint", cells=[[1, 1]]))
        process.wait(60)
    assert last_cells("life-0.h5") == [[1, 1]]


def test_close_saves_under_a_new_name_and_only_if_there_are_edits(capsys):
    Path("life-0.h5").write_text("mine")
    with view("life", size=8, density=0, open_browser=False) as untouched:
        pass
    with view("life", size=8, density=0, open_browser=False) as viewer:
        paint(viewer, [3, 4])
        viewer.close()
    assert untouched.saved is None and viewer.saved == Path.cwd() / "life-0-2.h5"
    assert capsys.readouterr().err == f"saved the edited run as {viewer.saved}\n"
    assert last_cells(viewer.saved) == [[3, 4]] and Path("life-0.h5").read_text() == "mine"
    assert viewer.saved.stat().st_mode & 0o077 == 0


def test_without_a_working_folder_the_edits_go_home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (gone := tmp_path / "gone").mkdir()
    monkeypatch.chdir(gone)
    with view("life", size=8, density=0, open_browser=False) as viewer:
        paint(viewer, [3, 4])
        gone.rmdir()
    assert last_cells(tmp_path / "life-0.h5") == [[3, 4]]


def test_the_branch_of_a_damaged_replay_is_saved():
    path = replay.record("life", "run.h5", size=8, density=0, steps=6).path
    with h5py.File(path, "r+") as file:
        file["occupancy"][2, 0, 0] ^= 1
    with view(path, open_browser=False) as viewer, client_for(viewer.url) as client:
        state_of(act(client, type="seek", position=5))
        paint(viewer, [3, 4])
    assert last_cells(viewer.saved) == [[3, 4]]


def test_a_script_that_never_closes_its_viewer_saves_the_edits():
    script = """if True:
        import httpx
        from lifereplay.render.viewer import view
        url = view("life", size=8, density=0, open_browser=False).url
        wish = {"action": {"type": "paint", "cells": [[1, 1]]}}
        httpx.post(url + "api/act", json=wish, trust_env=False, timeout=60)
    """
    subprocess.run([sys.executable, "-c", script], check=True, timeout=120)
    assert last_cells("life-0.h5") == [[1, 1]]
