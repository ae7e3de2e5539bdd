"""Signals, kills, full disks and rival writers, met by real processes."""

import multiprocessing
import os
import random
import resource
import signal
import subprocess
import time
from pathlib import Path

import h5py
import numpy as np
import pytest
from support import COMMAND, THOROUGH, require_tool, run_process, wait_until

from lifereplay import replay
from lifereplay.kernels import World
from lifereplay.replay.format.store import Store
from lifereplay.replay.format.writer import Writer

ENDLESS = ["--steps", "9000000"]
pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")


def assert_is_a_prefix_of_the_run(path, world):
    assert replay.verify(path).ok
    with replay.open(path) as run:
        assert np.array_equal(run[0].occupancy, world.board)
        return run.last_generation


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize("command", ["record switchboard -o run.h5 --force", "step run.h5"])
def test_a_signal_leaves_the_finished_steps_and_says_how_to_go_on(busy_writer, command, number):
    replay.record("switchboard", "run.h5", steps=0)
    process = busy_writer(*command.split(), *ENDLESS)
    process.send_signal(number)
    message = process.stderr.read()
    assert process.wait() == 128 + number
    reached = assert_is_a_prefix_of_the_run("run.h5", World.create("switchboard"))
    assert reached > 0
    assert f"lifereplay step run.h5 -n {9000000 - reached}\n" in message
    assert not Path("run.h5.partial").exists()


def test_after_a_kill_the_earlier_file_is_untouched_and_recover_rescues(busy_writer, lifereplay):
    before = replay.record("switchboard", "run.h5", steps=3).path.read_bytes()
    process = busy_writer("step", "run.h5", *ENDLESS)
    for rival in ("step run.h5", "record life -o run.h5 --force", "recover run.h5"):
        assert "another process is writing" in lifereplay(rival).err
    process.kill()
    process.wait()
    assert Path("run.h5").read_bytes() == before
    for blocked in ("step run.h5", "info run.h5.partial"):
        assert "lifereplay recover" in lifereplay(blocked).err
    assert lifereplay("recover run.h5").status == 0
    assert assert_is_a_prefix_of_the_run("run.recovered.h5", World.create("switchboard")) > 3
    assert Path("run.h5").read_bytes() == before
    assert not Path("run.h5.partial").exists()


STRIDE = 10**6  # So long that each frame is a chunk.


def record_and_publish_commits(world, path, committed):
    with replay.recording(world, path, every=STRIDE) as recorder:
        while True:
            recorder.step(3 * STRIDE)
            committed.value = recorder.committed + 1


@pytest.mark.parametrize("batch", range(4))
def test_kills_at_random_moments_lose_no_committed_frame(batch, tmp_path):
    """Tiny chunks make the writer spend its time committing, where a kill is hardest to take."""
    context, moments = multiprocessing.get_context("fork"), random.Random(batch)
    size = 514 if batch == 3 else 24  # The first has a digest of each array.
    options = {"size": size, "seed": batch, "rules": {"trigger_counts": []}}
    world, rescued = replay.load_scenario("switchboard", pattern="pulsar", **options).world, 0
    world.step(STRIDE)  # Compiles once for all the writers.
    for attempt in range(50 if THOROUGH else 8):
        path, committed = tmp_path / f"{attempt}.h5", context.RawValue("q")
        writer = context.Process(target=record_and_publish_commits, args=(world, path, committed))
        writer.start()
        wait_until(lambda committed=committed: committed.value)
        time.sleep(moments.uniform(0, 0.04))
        writer.kill()
        writer.join()
        assert not path.exists()
        try:
            frames = replay.recover(path).frames
        except replay.UnreadableReplay:
            frames = 0
        assert frames >= committed.value - 1
        if frames:
            assert assert_is_a_prefix_of_the_run(path, world) == (frames - 1) * STRIDE
            rescued += 1
    assert rescued


def test_recover_gives_up_on_a_damaged_partial_and_keeps_it(busy_writer):
    process = busy_writer("record", "switchboard", "-o", "run.h5", *ENDLESS)
    process.kill()
    process.wait()
    damaged = bytearray(Path("run.h5.partial").read_bytes())
    damaged[damaged.index(b"OHDR") + 20] ^= 1
    Path("run.h5.partial").write_bytes(damaged)
    with pytest.raises(replay.UnreadableReplay, match="no committed frame"):
        replay.recover("run.h5")
    assert Path("run.h5.partial").read_bytes() == damaged


@pytest.mark.parametrize("limit", [1_000, 30_000, 2_000_000, 15_000_000])
def test_a_full_disk_loses_nothing(lifereplay, limit):
    """The file size limit fails a write just as a full disk does, and needs no mount."""
    before = replay.record("switchboard", "run.h5", steps=0).path.read_bytes()
    result = run_process(
        *("step", "run.h5", "-n", 3000),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
    )
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert "cannot write" in result.stderr
    assert Path("run.h5").read_bytes() == before
    assert Path("run.h5.partial").exists() == ("recover" in result.stderr) == (limit > 10_000_000)
    if "recover" in result.stderr:
        assert f"first {replay.recover('run.h5').frames} frames" in result.stderr
        assert_is_a_prefix_of_the_run("run.recovered.h5", World.create("switchboard"))


def test_a_read_only_folder(lifereplay):
    before = replay.record("life", "locked/run.h5", size=8).path.read_bytes()
    Path("locked").chmod(0o555)
    # Root may write anywhere until it gives up that capability.
    drop = [require_tool("setpriv"), "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    for line, status in (("step locked/run.h5", 2), ("verify locked/run.h5", 0)):
        result = subprocess.run([*drop, *COMMAND, *line.split()], capture_output=True, text=True)
        assert result.returncode == status
        assert ("cannot write locked/run.h5: Permission denied" in result.stderr) == bool(status)
    assert Path("locked/run.h5").read_bytes() == before


@pytest.mark.parametrize("line", ["record life -o new.h5", "diff a.h5 b.h5 --cells /dev/stdout"])
def test_a_closed_pipe_ends_quietly(lifereplay, line):
    replay.record("life", "a.h5", size=20), replay.record("life", "b.h5", size=20, seed=2)
    reader, writer = os.pipe()
    os.close(reader)
    result = subprocess.run([*COMMAND, *line.split()], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (result.returncode, result.stderr) == (141, b"")
    assert Path("new.h5").exists() == line.startswith("record")


def test_a_published_file_is_replaced_never_written(tmp_path):
    path = replay.record("life", tmp_path / "run.h5", size=8, steps=2).path
    path.chmod(0o640)
    (link := tmp_path / "link.h5").symlink_to(path)
    with Store(path) as old, path.open("rb") as same_inode:
        before = path.read_bytes()
        replay.step(link, 3)
        assert (same_inode.read(), old.frames) == (before, 3)
    assert (replay.info(path).frames, path.stat().st_mode & 0o777, link.is_symlink()) == (
        6,
        0o640,
        True,
    )


def test_a_signal_while_old_frames_are_copied_changes_nothing(lifereplay, monkeypatch):
    before = replay.record("life", "run.h5", steps=300).path.read_bytes()
    monkeypatch.setattr(Writer, "copy", lambda *_: signal.raise_signal(signal.SIGTERM))
    result = lifereplay("step run.h5")
    assert (result.status, "no file was changed" in result.err) == (143, True)
    assert {path.name: path.read_bytes() for path in Path().iterdir()} == {"run.h5": before}


def test_a_replay_that_another_program_is_writing_is_not_called_damaged(lifereplay):
    with h5py.File(replay.record("life", "run.h5", steps=1).path, "r+") as file:
        file.attrs["producer"] = "me"
        assert "another program is writing" in run_process("verify", "run.h5").stderr
    assert lifereplay("verify run.h5").status == 0
