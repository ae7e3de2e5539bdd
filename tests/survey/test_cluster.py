"""A real Dask scheduler and two worker processes, on loopback only."""

import signal
import socket
import subprocess
import sys
from contextlib import ExitStack

import pytest

from lifereplay import cli, replay
from lifereplay.replay.surveys import cluster as connection

distributed = pytest.importorskip("distributed")

LOOPBACK = "127.0.0.1"
OPTIONS = {"seeds": "1-40", "size": 20, "steps": 250, "sweep": {"trigger_counts": "[2,3],6"}}


@pytest.fixture
def cluster():
    with distributed.LocalCluster(
        n_workers=0,
        host=LOOPBACK,
        scheduler_port=0,
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": f"{LOOPBACK}:0"},
    ) as cluster:
        yield cluster


@pytest.fixture
def worker_processes(cluster, tmp_path):
    command = [
        *(sys.executable, "-m", "distributed.cli.dask_worker", cluster.scheduler_address),
        *("--host", LOOPBACK, "--dashboard-address", f"{LOOPBACK}:0", "--no-dashboard"),
        *("--no-nanny", "--nthreads", "1", "--local-directory", str(tmp_path)),
    ]
    with ExitStack() as stack:
        processes = [stack.enter_context(subprocess.Popen(command)) for _ in range(2)]
        for process in processes:
            stack.callback(process.kill)
        cluster.wait_for_workers(2, timeout=120)
        yield processes


def test_a_cluster_gives_the_local_table_even_if_a_worker_is_killed(
    cluster, worker_processes, tmp_path
):
    def table(name, **options):
        replay.survey("switchboard", tmp_path / name, **OPTIONS, **options)
        return (tmp_path / name).read_bytes()

    def kill_midway(done, total):
        if not left_at_kill:
            worker_processes[0].kill()
            left_at_kill.append(total - done)

    local, address, left_at_kill = table("local.csv"), cluster.scheduler_address, []
    assert table("cluster.csv", scheduler=address) == local
    assert table("killed.csv", scheduler=address, progress=kill_midway) == local
    assert left_at_kill[0] > 0
    assert worker_processes[0].wait() == -signal.SIGKILL


def test_a_lost_scheduler_leaves_a_table_to_resume(cluster, worker_processes, tmp_path):
    def survey(**options):
        return replay.survey("switchboard", tmp_path / "t.csv", **OPTIONS, **options)

    with pytest.raises(replay.LifeReplayError, match="run the survey again"):
        survey(scheduler=cluster.scheduler_address, progress=lambda *_: cluster.close())
    assert survey().resumed > 0


def test_a_scheduler_without_workers_is_reported(cluster, monkeypatch):
    monkeypatch.setattr(connection, "FIRST_WORKER_SECONDS", 0.1)
    with pytest.raises(replay.InputError, match="has no workers"):
        replay.survey("life", scheduler=cluster.scheduler_address)


def test_an_unreachable_scheduler_is_reported(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(connection, "CONNECT_SECONDS", 0.3)
    with socket.socket() as closed:  # Bound, so that nobody else takes it, but not listening.
        closed.bind((LOOPBACK, 0))
        address = f"tcp://{LOOPBACK}:{closed.getsockname()[1]}"
        status = cli.run(["survey", "life", "-o", str(tmp_path / "t.csv"), "--scheduler", address])
    assert status == 2
    assert f"no Dask scheduler answers at {address}" in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_a_missing_extra_is_named(cluster, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(replay.InputError, match=r"\[cluster\]"):
        patch.setitem(sys.modules, "distributed", None)
        replay.survey("life", scheduler=cluster.scheduler_address)
