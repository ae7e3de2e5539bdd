"""A real Dask scheduler and two worker processes, on loopback only."""

import dataclasses
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import pytest

from lifereplay import cli, replay
from lifereplay.kernels import FAMILIES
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
def start():
    """Starts a Python process that ends with the test."""
    with ExitStack() as stack:

        def started(*words, **options):
            process = stack.enter_context(subprocess.Popen([sys.executable, *words], **options))
            stack.callback(process.kill)
            return process

        yield started


@pytest.fixture
def start_worker(start, tmp_path):
    def started(address, python_path=""):
        return start(
            *("-m", "distributed.cli.dask_worker", address),
            *("--host", LOOPBACK, "--dashboard-address", f"{LOOPBACK}:0", "--no-dashboard"),
            *("--no-nanny", "--nthreads", "1", "--local-directory", str(tmp_path)),
            env=os.environ | {"PYTHONPATH": str(python_path)},
        )

    return started


@pytest.fixture
def worker_processes(cluster, start_worker):
    processes = [start_worker(cluster.scheduler_address) for _ in range(2)]
    cluster.wait_for_workers(2, timeout=120)
    return processes


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def start_survey(start, address, table, options):
    words = ["survey", "mutual-aid-sustained", "-o", table, "--scheduler", address]
    script = "from lifereplay.cli import main; main()"
    return start("-c", script, *words, *options.split(), stderr=subprocess.PIPE, text=True)


def copy_of_lifereplay(folder):
    for top in ("kernels", "replay"):
        shutil.copytree(Path(replay.__file__).parents[1] / top, folder / "lifereplay" / top)
    (folder / "lifereplay" / "__init__.py").touch()
    return folder / "lifereplay"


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
    extras = {"perturb": True, "census": True}
    assert table("more.csv", scheduler=address, **extras) == table("more-local.csv", **extras)


@pytest.mark.parametrize("difference", ["a rule", "an earlier layout"])
def test_a_worker_with_other_code_gives_no_rows(cluster, start_worker, tmp_path, difference):
    copy = copy_of_lifereplay(tmp_path)
    if difference == "a rule":
        regime = copy / "kernels" / "measure" / "regime.py"
        regime.write_text(regime.read_text() + "SUSTAINED_PERCENT = 90\n")
    else:
        (copy / "replay" / "surveys" / "edition.py").write_text("")
    start_worker(cluster.scheduler_address, tmp_path)
    cluster.wait_for_workers(1, timeout=120)
    with pytest.raises(replay.LifeReplayError, match="does not run the same lifereplay"):
        replay.survey("life", tmp_path / "t.csv", scheduler=cluster.scheduler_address)
    assert len((tmp_path / "t.csv").read_text().splitlines()) == 1


def test_a_worker_must_be_restarted_after_an_upgrade(cluster, start_worker, tmp_path):
    def import_old_code():
        import lifereplay.kernels.measure.regime  # noqa: F401

    regime = copy_of_lifereplay(tmp_path) / "kernels" / "measure" / "regime.py"
    ours, address = regime.read_text(), cluster.scheduler_address
    regime.write_text(ours + "SUSTAINED_PERCENT = 90\n")
    old = start_worker(address, tmp_path)
    with cluster.get_client() as client:
        client.submit(import_old_code).result()
    regime.write_text(ours)
    with pytest.raises(replay.LifeReplayError, match="restart it"):
        replay.survey("switchboard", scheduler=address, **OPTIONS)
    old.kill()
    start_worker(address, tmp_path)
    assert len(replay.survey("switchboard", scheduler=address, **OPTIONS).rows) == 80


def test_a_survey_grows_with_its_cluster_and_ends_without_it(cluster, start_worker, monkeypatch):
    def change_the_cluster(done, total):
        if len(workers) == 1:
            workers.append(start_worker(cluster.scheduler_address))
            cluster.wait_for_workers(2, timeout=120)
        under_way.append(len(cluster.scheduler.tasks))
        if max(under_way) > 4:  # One worker gets three, and the last may not be forgotten yet.
            monkeypatch.setattr(connection, "FIRST_WORKER_SECONDS", 2)
            for worker in workers:
                worker.kill()

    workers, under_way = [start_worker(cluster.scheduler_address)], []
    cluster.wait_for_workers(1, timeout=120)
    options = {"scheduler": cluster.scheduler_address, "progress": change_the_cluster}
    with pytest.raises(replay.LifeReplayError, match="no workers left"):
        replay.survey("switchboard", seeds="1-5000", size=200, **options)


def test_a_worker_that_dies_just_after_its_runs_is_reported_as_lost(
    cluster, start_worker, monkeypatch
):
    def lose_finished_runs(done, total):
        if done and worker.poll() is None:
            tasks = cluster.scheduler.tasks
            wait_until(lambda: {task.state for task in [*tasks.values()]} <= {"memory"})
            monkeypatch.setattr(connection, "FIRST_WORKER_SECONDS", 1)
            worker.kill()
            worker.wait()

    worker = start_worker(cluster.scheduler_address)
    cluster.wait_for_workers(1, timeout=120)
    options = {"scheduler": cluster.scheduler_address, "progress": lose_finished_runs}
    with pytest.raises(replay.LifeReplayError, match="no workers left"):
        replay.survey("switchboard", seeds="1-5000", size=200, **options)


def test_ctrl_c_leaves_no_worker_busy(cluster, start, start_worker, tmp_path):
    def running():
        return client.run(lambda dask_worker: len(dask_worker.active_keys))[address]

    start_worker(cluster.scheduler_address)
    cluster.wait_for_workers(1, timeout=120)
    (address,), hours = cluster.scheduler.workers, "--size 4096 -n 10000000"
    survey = start_survey(start, cluster.scheduler_address, tmp_path / "t.csv", hours)
    with cluster.get_client() as client:
        wait_until(running)
        survey.send_signal(signal.SIGINT)
        assert survey.wait(120) == 128 + signal.SIGINT
        wait_until(lambda: not running())


def test_a_killed_scheduler_is_reported_in_one_line(start, start_worker, tmp_path):
    file, table = tmp_path / "scheduler.json", tmp_path / "t.csv"
    scheduler = start(
        *("-m", "distributed.cli.dask_scheduler", "--host", LOOPBACK, "--port", "0"),
        *("--dashboard-address", f"{LOOPBACK}:0", "--no-dashboard", "--scheduler-file", file),
    )
    wait_until(lambda: file.exists() and file.read_text().endswith("}"))
    address = json.loads(file.read_text())["address"]
    start_worker(address)
    survey = start_survey(start, address, table, "--seeds 1-1000000")
    wait_until(lambda: table.exists() and table.read_text().count("\n") > 1)
    scheduler.kill()
    (message,) = survey.communicate(timeout=120)[1].splitlines()
    assert "no longer answers" in message
    assert survey.returncode == 2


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


def test_a_family_that_only_the_client_has_runs_there(cluster, start_worker, monkeypatch, tmp_path):
    def define(like):
        own = dataclasses.replace(FAMILIES["mutual-aid"], name="own", step=like)
        monkeypatch.setitem(FAMILIES, "own", own)

    step = FAMILIES["mutual-aid"].step
    define(step)
    start_worker(cluster.scheduler_address)
    cluster.wait_for_workers(1, timeout=120)
    options = {"seeds": "1-3", "size": 20, "steps": 250, "perturb": True, "census": True}
    options["sweep"] = {"drain_max": "0,1"}
    rows = replay.survey(
        "own", tmp_path / "t.csv", scheduler=cluster.scheduler_address, **options
    ).rows
    assert rows == replay.survey("own", **options).rows
    define(lambda board, rules: step(~board, rules))
    with pytest.raises(replay.InputError, match="another opening or rule"):
        replay.survey("own", tmp_path / "t.csv", **options)
