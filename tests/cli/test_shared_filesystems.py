"""Systems that lack locks, threads, fork or permissions, and rival writers on them."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from support import require_tool, run_process

from lifereplay import replay
from lifereplay.kernels import World

ENDLESS = ["record", "switchboard", "-o", "run.h5", "--steps", "9000000"]
SYSTEMS = {
    "NFS": {"REFUSE_FLOCK": "37"},
    "Lustre": {"REFUSE_FLOCK": "38"},
    "Cray": {"REFUSE_FLOCK": "524"},
    "SMB": {"MANDATORY_LOCKS": "1", "REFUSE_FOLDER_SYNC": "1", "REFUSE_CHMOD": "1"},
    "locking demanded": {"HDF5_USE_FILE_LOCKING": "TRUE"},
    "best effort": {"HDF5_USE_FILE_LOCKING": "BEST_EFFORT"},
    "no threads": {"REFUSE_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"},
}
LIFE_OF_A_REPLAY = """
from lifereplay import cli, replay
from lifereplay.kernels import World

try:
    with replay.recording(World.create("life", size=520), "run.h5") as recorder:
        recorder.step(30)
        raise LookupError
except LookupError:
    pass
for line in (
    "recover run.h5",
    "step run.h5 -n 5",
    "record life -o other.h5 --size 520 -n 35",
    "diff run.h5 other.h5",
    "verify run.h5",
    "export run.h5 -o run.csv",
):
    assert cli.run(line.split()) == 0, line
"""
IN_A_HURRY = """
import sys, time
from lifereplay import cli

time.monotonic = lambda: 20 * time.perf_counter()  # The wait for a sign of life passes sooner.
sys.exit(cli.run("record life -o run.h5 --force".split()))
"""
WITHOUT_POSIX = """
import os, signal, sys

sys.modules.update(dict.fromkeys(["fcntl", "resource", "pwd", "grp", "termios"]))
for name in "fork fchmod chown O_NOFOLLOW O_DIRECTORY sched_getaffinity getuid".split():
    delattr(os, name)
for name in "SIGHUP SIGPIPE SIGALRM SIGKILL alarm".split():
    delattr(signal, name)
"""


@pytest.fixture(scope="module")
def system(tmp_path_factory):
    """Gives the environment of a process on a system with these faults."""
    if sys.platform != "linux":
        pytest.skip("the stand-in is preloaded as Linux does it")
    library = tmp_path_factory.mktemp("system") / "refusing.so"
    source = Path(__file__).with_name("refusing_system.c")
    subprocess.run([require_tool("gcc"), "-shared", "-fPIC", "-o", library, source], check=True)
    return lambda faults: {**os.environ, "LD_PRELOAD": str(library), **faults}


def run_script(script, **options):
    command = [sys.executable, "-c", script]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, **options)


def assert_lives_its_life(script, **options):
    result = run_script(script, **options)
    assert (result.returncode, result.stderr) == (0, "")
    assert {path.name for path in Path().iterdir()} == {"run.h5", "other.h5", "run.csv"}
    assert replay.verify("run.h5").frames == 36


@pytest.mark.parametrize("name", SYSTEMS)
def test_a_replay_is_recorded_recovered_extended_and_read(lifereplay, system, name):
    assert_lives_its_life(LIFE_OF_A_REPLAY, env=system(SYSTEMS[name]))


def test_the_same_without_what_only_posix_has(lifereplay):
    assert_lives_its_life(WITHOUT_POSIX + LIFE_OF_A_REPLAY)


def test_locks_that_are_demanded_and_missing(lifereplay, system):
    both = system(SYSTEMS["NFS"] | SYSTEMS["locking demanded"])
    for line in ("record life -o run.h5 -n 2", "verify run.h5"):
        assert run_process(*line.split(), env=both).returncode == 0
    for call in ("open('run.h5')", "record('life', 'new.h5')"):
        result = run_script(f"from lifereplay import replay; replay.{call}", env=both)
        assert "unset HDF5_USE_FILE_LOCKING" in result.stderr.splitlines()[-1]


def test_without_flock_a_rival_is_refused_until_the_writer_is_killed(busy_writer, system):
    nfs = system(SYSTEMS["NFS"])
    writer = busy_writer(*ENDLESS, env=nfs)
    assert "another process is writing" in run_process(*ENDLESS, "--force", env=nfs).stderr
    writer.kill()
    writer.wait()
    assert run_process("recover", "run.h5", env=nfs).returncode == 0
    assert [path.name for path in Path().iterdir()] == ["run.h5"]
    assert replay.verify("run.h5").ok


def test_a_stalled_writer_loses_its_path_and_cannot_spoil_the_next(busy_writer, system):
    """From another host, a writer that is dead looks like one that is stopped."""
    nfs = system(SYSTEMS["NFS"])
    stalled = busy_writer(*ENDLESS, env=nfs)
    stalled.send_signal(signal.SIGSTOP)
    assert run_script(IN_A_HURRY, env=nfs).returncode == 0
    published = Path("run.h5").read_bytes()
    stalled.terminate()
    stalled.send_signal(signal.SIGCONT)
    assert stalled.wait() == 2
    assert Path("run.h5").read_bytes() == published
    assert replay.verify("run.h5").frames == 201


def test_of_many_who_find_a_dead_writers_lock_only_one_writes_at_a_time(busy_writer, system):
    nfs = system(SYSTEMS["NFS"])
    dead = busy_writer(*ENDLESS, env=nfs)
    dead.kill()
    dead.wait()
    script = """
import threading
from concurrent.futures import ThreadPoolExecutor
from lifereplay import replay
from lifereplay.kernels import World

start, tried = threading.Barrier(6), threading.Barrier(6)
def attempt(world):
    start.wait()
    try:
        with replay.recording(world, "run.h5", force=True) as recorder:
            recorder.step(3)
            tried.wait()
    except replay.OutputError:
        tried.wait()
        return 0
    return 1
print(sum(ThreadPoolExecutor(6).map(attempt, [World.create("life", seed=n) for n in range(6)])))
"""
    assert run_script(script, env=nfs).stdout == "1\n"
    assert replay.verify("run.h5").frames == 4


def test_a_file_that_takes_the_name_meanwhile_is_not_replaced(lifereplay):
    with (
        pytest.raises(replay.OutputError, match=r"exists.*recover"),
        replay.recording(World.create("life"), "run.h5") as recorder,
    ):
        recorder.step(4)
        Path("run.h5").write_text("mine")
    assert (replay.recover("run.h5").frames, Path("run.h5").read_text()) == (5, "mine")


def test_without_threads_a_signal_still_saves(busy_writer, system):
    writer = busy_writer(*ENDLESS, env=system(SYSTEMS["no threads"]))
    writer.terminate()
    assert writer.wait(timeout=30) == 143
    assert replay.verify("run.h5").frames > 1


def test_without_threads_a_survey_makes_the_same_table(lifereplay, system):
    line = "survey life --size 16 -n 50 --seeds 1-9 -j 3 -o"
    assert run_process(*line.split(), "a.csv", env=system(SYSTEMS["no threads"])).returncode == 0
    assert lifereplay(line, "b.csv").status == 0
    assert Path("a.csv").read_text() == Path("b.csv").read_text()


def test_without_threads_a_large_board_steps_the_same(lifereplay, system):
    line = "record life --size 4096 -n 200 --every 200 -o"
    assert run_process(*line.split(), "a.h5", env=system(SYSTEMS["no threads"])).returncode == 0
    assert lifereplay(line, "b.h5").status == 0
    assert replay.info("a.h5", regime=False).digest == replay.info("b.h5", regime=False).digest
