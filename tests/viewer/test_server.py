"""The server's guards and the `view` command. No browser is needed."""

import shutil
import socket

import h5py
import httpx
import pytest
from viewer.client import act, client_for, serving, state_of

from lifereplay import replay
from lifereplay.render.viewer import view


@pytest.fixture
def client():
    with view("life", size=8, open_browser=False) as viewer, client_for(viewer.url) as opened:
        yield opened


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.test"},
        {"Host": "127.0.0.1.example.test"},
        {"Origin": "http://example.test"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
)
def test_a_foreign_host_or_origin_is_refused(client, headers):
    step = client.post("api/act", json={"action": {"type": "step"}}, headers=headers)
    assert step.status_code == client.get("", headers=headers).status_code == 403
    assert state_of(act(client, type="look"))["generation"] == 0


def test_it_listens_on_loopback_and_may_be_reached_through_a_tunnel(client):
    assert client.base_url.host == "127.0.0.1"
    page = client.get("", headers={"Host": "localhost:9000", "Origin": "http://localhost:9000"})
    assert page.status_code == 200
    assert "frame-ancestors 'none'" in page.headers["content-security-policy"]


def test_the_page_cannot_name_a_file(client, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "own.toml").write_text('family = "life"')
    (tmp_path / "glider").write_text("3o!")
    for value in ("scenario:own.toml", "pattern:./glider", "own.toml"):
        refusal = act(client, type="setting", key="opening", value=value)
        assert "unknown opening" in refusal.json()["error"]
    built_in = state_of(act(client, type="setting", key="opening", value="pattern:glider"))
    assert built_in["panes"][0]["population"] == 5
    assert client.get("%2e%2e/app.py").status_code == 404
    assert client.get("api/download/own.toml").status_code == 404


def test_an_oversized_upload_is_refused_with_or_without_a_length(client):
    megabyte = b" " * 1_000_000
    for content in (megabyte * 22, (megabyte for _ in range(22))):
        refusal = client.post("api/act", content=content)
        assert refusal.status_code == 413 and "at most 16 MB" in refusal.json()["error"]


@pytest.mark.parametrize(
    ("action", "message"),
    [
        ({"type": "step", "steps": 10**9}, "request is invalid"),
        ({"type": "paint", "cells": [[0, 0], [8, 0]]}, "outside the 8x8 board"),
        ({"type": "rule", "key": "speed", "value": "1"}, "unknown rule"),
        ({"type": "setting", "key": "size", "value": "9000"}, "out of range"),
        ({"type": "setting", "key": "density", "value": "nan"}, "out of range"),
        ({"type": "setting", "key": "opening", "value": "pattern:pulsar2"}, "unknown opening"),
    ],
)
def test_a_bad_request_is_explained_and_changes_nothing(client, action, message):
    before = act(client, type="look").content
    refusal = act(client, **action)
    assert refusal.status_code == 400 and message in refusal.json()["error"]
    assert act(client, type="look").content == before


def test_a_damaged_frame_is_reported_and_the_others_still_show(tmp_path):
    path = replay.record("life", tmp_path / "run.h5", size=8, steps=6).path
    with h5py.File(path, "r+") as file:
        file["occupancy"][3, 0, 0] ^= 1
    with view(path, open_browser=False) as viewer, client_for(viewer.url) as opened:
        assert "generation 3" in act(opened, type="seek", position=3).json()["error"]
        assert state_of(act(opened, type="seek", position=5))["generation"] == 5


@pytest.mark.parametrize(
    ("array", "place", "opens_at"),
    [("occupancy", (0, 0, 0), 0), ("occupancy", (3, 0, 0), 3), ("evidence/trigger", (3, 0, 0), 3)],
)
def test_a_comparison_shows_an_altered_cell(tmp_path, array, place, opens_at):
    a = replay.record("switchboard", tmp_path / "a.h5", size=8, steps=6).path
    with h5py.File(b := shutil.copy(a, tmp_path / "b.h5"), "r+") as file:
        file[array][place] = 7 if array == "evidence/trigger" else 1 - file[array][place]
    with view(a, b, open_browser=False) as viewer, client_for(viewer.url) as opened:
        wish = {"action": {"type": "look"}, "sight": {"inspect": [0, 0]}}
        state = state_of(opened.post("api/act", json=wish))
    assert (state["generation"], state["comparison"]["cell"]) == (opens_at, [0, 0])
    assert "B is damaged" in state["comparison"]["verdict"]


def test_a_comparison_is_of_the_replays_that_are_open():
    a, b = (replay.record("life", name, size=8, steps=3).path for name in ("a.h5", "b.h5"))
    with view(a, b, open_browser=False) as viewer, client_for(viewer.url) as opened:
        replay.record("life", b, size=8, steps=3, seed=9, force=True)
        assert state_of(act(opened, type="look"))["comparison"]["verdict"] == "The runs are equal."


def test_a_comparison_stays_in_step_at_a_frame_that_cannot_be_read(tmp_path):
    a = replay.record("life", tmp_path / "a.h5", size=8, steps=9, every=3).path
    with h5py.File(b := shutil.copy(a, tmp_path / "b.h5"), "r+") as file:
        file["occupancy"][2, 0, 0] ^= 1
    with view(a, b, open_browser=False) as viewer, client_for(viewer.url) as opened:
        state_of(act(opened, type="seek", position=1))
        assert "error" in act(opened, type="seek", position=5).json()
        state = state_of(act(opened, type="look"))
    assert [pane["generation"] for pane in state["panes"][:2]] == [1, 1]


def test_nothing_is_served_without_the_secret(client):
    with view(open_browser=False) as another:
        wrong = httpx.URL(another.url).path
    for start in ("/", wrong, "/é/", client.base_url.path[:-2] + "/"):
        with client_for(client.base_url.copy_with(path=start)) as stranger:
            answers = stranger.get(""), stranger.get("api/catalog"), act(stranger, type="step")
        assert [answer.status_code for answer in answers] == [403] * 3
    assert state_of(act(client, type="look"))["generation"] == 0


def test_the_command_takes_world_options_and_stops_on_sigterm():
    options = "--size 10 --seed 4 --density 0.5 --topology bounded --set mode=periodic"
    with serving("switchboard", *options.split()) as (process, opened):
        state = state_of(act(opened, type="look"))
        process.terminate()
        assert process.wait(60) == 0
    assert list(state["settings"].values()) == ["switchboard", "soup", "10", "bounded", "4", "0.5"]
    assert state["rules"]["mode"] == "periodic"


def test_a_busy_port_is_one_line(lifereplay):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = lifereplay(f"view --no-open --port {port}")
    expected = f"error: port {port} is in use; choose another, or leave --port out\n"
    assert result == (2, "", expected)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("lfie", "did you mean 'life'"),
        ("missing.h5", "missing.h5"),
        ("small.h5 --seed 0", "seed cannot change a replay"),
        ("small.h5 large.h5", "cannot be compared"),
        ("life small.h5", "only two replays"),
        ("life --port 70000", "port cannot be 70000"),
    ],
)
def test_bad_usage_is_one_line(lifereplay, arguments, message):
    replay.record("life", "small.h5", size=8, steps=1)
    replay.record("life", "large.h5", size=9, steps=1)
    status, output, errors = lifereplay(f"view --no-open {arguments}")
    assert (status, output) == (2, "")
    assert message in errors and errors.count("\n") == 1
