"""Errors, hangups and careless output names lose nothing, and each is named for what it is."""

import errno
import multiprocessing
import os
import pickle
import pty
import shutil
import signal
import subprocess
from pathlib import Path

import h5py
import plain_format
import pytest
from isal import igzip_lib
from support import COMMAND, wait_until

from lifereplay import replay
from lifereplay.kernels import World

ENDLESS = ["record", "switchboard", "-o", "run.h5", "--steps", "9000000"]
POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'4d' * 32}\nsize 12345\n"


def files():
    return {path.name: path.read_bytes() for path in Path().iterdir() if path.is_file()}


def fail_after(steps, error, world=None, **options):
    world = world or World.create("life", size=20)
    with (
        pytest.raises(type(error)) as raised,
        replay.recording(world, "run.h5", **options) as recorder,
    ):
        recorder.step(steps)
        raise error
    return raised.value


@pytest.mark.parametrize(
    "error", [KeyError(1), OSError(errno.ENOSPC, "of my own"), SystemExit(3), MemoryError()]
)
def test_an_exception_in_a_recording_keeps_every_step(lifereplay, error):
    before = replay.record("life", "run.h5", steps=1).path.read_bytes()
    assert fail_after(300, error, force=True) is error
    assert "301 frames with lifereplay recover run.h5.partial" in error.__notes__[0]
    assert Path("run.h5").read_bytes() == before
    assert "lifereplay recover" in lifereplay("info run.h5.partial").err
    whole = replay.record("life", "whole.h5", size=20, steps=310)
    assert replay.diff(replay.step(replay.recover("run.h5"), 10), whole).equal


def test_a_failure_before_the_first_step_leaves_nothing_in_the_way(lifereplay):
    assert not hasattr(fail_after(0, KeyError()), "__notes__")
    replay.record("life", "run.h5", steps=700)
    assert lifereplay("step run.h5 --paint 1,1=1 -n 999999999").status == 2
    assert list(files()) == ["run.h5"]


def test_running_out_of_memory_keeps_the_frames_before_it(lifereplay, monkeypatch):
    compress, budget = igzip_lib.compress, iter(range(100))

    def failing_once(data, *more, **options):
        if data.nbytes > 100_000 and next(budget, None) == 99:
            raise MemoryError
        return compress(data, *more, **options)

    monkeypatch.setattr(igzip_lib, "compress", failing_once)
    result = lifereplay("record life -o run.h5 --size 1024 -n 200")
    assert (result.status, result.err.count("\n")) == (2, 1)
    frames = replay.recover("run.h5").frames
    assert "out of memory" in result.err
    assert f"first {frames} frames with lifereplay recover run.h5.partial" in result.err
    assert (20 < frames < 200, replay.verify("run.h5").ok) == (True, True)


def test_a_partial_file_of_the_first_release_recovers(lifereplay):
    shutil.copy(Path(__file__).parents[1] / "frozen/killed.h5.partial", ".")
    assert "2,048 frames" in lifereplay("recover killed.h5.partial").out
    digest = "daddc880deb21e3221dc25e12a02588a2dc3003745aef077195193f149e5eb1f"
    assert (replay.info("killed.h5").digest, list(files())) == (digest, ["killed.h5"])
    assert replay.verify("killed.h5").ok


def test_a_partial_file_that_was_cut_short_gives_its_sound_frames(busy_writer):
    writer = busy_writer(*ENDLESS)
    wait_until(lambda: Path("run.h5.partial").stat().st_size > 20_000_000)
    writer.kill()
    writer.wait()
    os.truncate("run.h5.partial", 15_000_000)
    recovered = replay.recover("run.h5")
    assert "run.h5.partial is kept" in recovered.notes[0]
    assert replay.verify("run.h5").frames == recovered.frames > 100


def test_recover_works_in_a_process_pool_with_a_family_of_the_callers(lifereplay):
    own = (
        "import dataclasses; from lifereplay import kernels, replay\n"
        "kernels.register(dataclasses.replace(kernels.FAMILIES['life'], name='own'))\n"
        "with replay.recording(kernels.World.create('own', size=9), 'run.h5') as recorder:\n"
        "    recorder.step(9), {}[0]"
    )
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        with pytest.raises(KeyError):
            pool.apply_async(exec, [own, {}]).get(100)
        pool.apply_async(exec, ["from lifereplay import replay; replay.recover('run.h5')", {}]).get(
            100
        )
    with h5py.File("run.h5") as file:
        assert (file.attrs["family"], file.attrs["frames"]) == (b"own", 10)


def test_errors_cross_processes_whole():
    problem = replay.Problem("wrong", 3)
    for error in (replay.Interrupted("stop", 15), replay.DamagedReplay(Path("a"), problem)):
        copy = pickle.loads(pickle.dumps(error))
        assert (str(copy), vars(copy)) == (str(error), vars(error))


def add_user_block(path):
    path.write_bytes(b"my notes".ljust(1024, b"\0") + path.read_bytes())


def add_to_config(change):
    def add(path):
        with h5py.File(path, "r+") as file:
            plain_format.edit_config(file, change)
            del file["configs/checksums"]
        plain_format.reseal(path)

    return add


ADDITIONS = {
    "user block": add_user_block,
    "config key": add_to_config(lambda config: config.update(lab="B12")),
    "rule": add_to_config(lambda config: config["rules"].update(tint=3)),
}


@pytest.mark.parametrize("addition", ADDITIONS)
def test_step_backs_up_what_it_drops_and_keeps_it_private(lifereplay, addition, monkeypatch):
    path = replay.record("life", "run.h5", size=9, steps=4).path
    ADDITIONS[addition](path)
    path.chmod(0o600)
    before = path.read_bytes()
    monkeypatch.setattr(os, "chmod", lambda *_, **__: None)  # The first mode must be right.
    assert "run.at-4.h5" in lifereplay("step run.h5").err
    assert lifereplay("step run.h5").err == ""
    assert files()["run.at-4.h5"] == before
    assert {name: Path(name).stat().st_mode & 0o777 for name in files()} == {
        "run.h5": 0o600,
        "run.at-4.h5": 0o600,
    }


def test_a_step_that_failed_after_its_backup_can_be_tried_again(lifereplay):
    add_user_block(replay.record("life", "run.h5", size=9, steps=4).path)
    assert lifereplay("step run.h5 -n 999999999").status == 2
    assert lifereplay("step run.h5").status == 0


@pytest.mark.parametrize("make", [add_user_block, lambda path: path.write_text(POINTER)])
@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("diff a.h5 a.h5 --cells", "kept.h5"),
        ("verify a.h5 --junit", "kept.h5"),
        ("record life -o", "kept.h5"),
        ("export a.h5 -o", "kept.csv"),
        ("render a.h5 -o", "kept.png"),
        ("survey life --seeds 1 -n 3 -o", "kept.csv"),
    ],
)
def test_no_output_replaces_a_disguised_replay(lifereplay, make, line, name):
    make(Path(shutil.copy(replay.record("life", "a.h5", size=9, steps=2), name)))
    before = files()
    assert lifereplay(line, name).status == 2
    assert files() == before


@pytest.mark.parametrize(
    "line",
    [
        "info golden/a.h5",
        "step golden/a.h5",
        "diff golden/a.h5 golden/a.h5",
        "render golden/a.h5 -o a.png",
        "view golden/a.h5 --no-open",
        "record golden/a.h5 -o b.h5",
        "record life --pattern golden/a.h5 -o b.h5",
        "verify golden",
        "verify golden --seeds seeds --update",
    ],
)
def test_a_git_lfs_pointer_is_named_and_left_alone(lifereplay, line):
    for name, text in {"golden/a.h5": POINTER, "seeds/a.toml": 'family = "life"'}.items():
        Path(name).parent.mkdir()
        Path(name).write_text(text)
    result = lifereplay(line)
    assert (result.status, Path("golden/a.h5").read_text()) == (2, POINTER)
    assert "golden/a.h5 is a Git LFS pointer" in result.err
    assert "git lfs pull" in result.err


def test_a_replay_is_said_to_be_in_the_making_or_unfinished(busy_writer, lifereplay):
    lines = "info run.h5", "verify run.h5.partial", "step run.h5"
    writer = busy_writer(*ENDLESS)
    assert all("still being recorded" in lifereplay(line).err for line in lines)
    writer.kill()
    writer.wait()
    assert all("lifereplay recover run.h5.partial" in lifereplay(line).err for line in lines)


def test_a_hangup_saves_the_run(busy_writer):
    window, terminal = pty.openpty()
    writer = busy_writer(*ENDLESS, stdout=terminal, stderr=terminal)
    os.close(terminal)
    assert os.read(window, 1), "the progress bar is showing"
    os.close(window)
    size = Path("run.h5.partial").stat().st_size
    wait_until(lambda: Path("run.h5.partial").stat().st_size > size + 30_000_000)
    writer.send_signal(signal.SIGHUP)
    assert writer.wait(timeout=30) == 128 + signal.SIGHUP
    assert replay.info("run.h5", regime=False).frames > 1


def test_under_nohup_a_hangup_stops_nothing(lifereplay):
    previous = signal.signal(signal.SIGHUP, signal.SIG_IGN)
    try:
        run = replay.record("life", "run.h5", progress=lambda *_: signal.raise_signal(1))
    finally:
        signal.signal(signal.SIGHUP, previous)
    assert run.frames == 201


@pytest.mark.parametrize(("line", "status"), [("record life -o c.h5", 0), ("diff a.h5 b.h5", 1)])
def test_a_closed_terminal_does_not_change_the_status(lifereplay, line, status):
    replay.record("life", "a.h5", size=20), replay.record("life", "b.h5", size=20, seed=2)
    window, terminal = pty.openpty()
    os.close(window)
    result = subprocess.run([*COMMAND, *line.split()], stdout=terminal, stderr=terminal)
    os.close(terminal)
    assert result.returncode == status


@pytest.mark.parametrize(
    "option",
    ["--set mode=", "--set interval=", "--set rule=", "--set ", "--size ", "--topology ", "-n "],
)
@pytest.mark.parametrize("command", ["record switchboard -o a.h5", "survey switchboard -o a.csv"])
def test_undecodable_bytes_in_an_option_get_one_line(lifereplay, command, option):
    result = lifereplay(f"{command} {option}" + os.fsdecode(b"\xff"))
    assert (result.status, result.err.count("\n"), files()) == (2, 1, {})


@pytest.mark.parametrize(
    "line",
    [
        *(f"view life --no-open {o}" for o in ("--size ", "--pattern ", "--set rule=", "--port ")),
        *(f"survey life -o a.csv --sweep {key}" for key in ("", "rule=", "family=", "pattern=")),
        *(f"conform life --vectors a.jsonl {o}" for o in ("--set rule=", "--size ", "--topology ")),
        *(f"import run.h5 -o a.h5 {o}" for o in ("--family ", "--like ", "--matching ")),
        "export run.h5 -o - --format ",
        "events run.h5 --kind ",
        "render run.h5 -o a.png --heat ",
        "census ",
        "view ",
    ],
)
def test_the_same_in_the_other_commands(lifereplay, line):
    replay.record("switchboard", "run.h5", size=4, steps=1)
    result = lifereplay(line + os.fsdecode(b"\xff"))
    assert (result.status, result.err.count("\n"), list(files())) == (2, 1, ["run.h5"])
    assert "; " in result.err


@pytest.mark.parametrize(("name", "cause"), [("-", "standard input"), ("a/b.h5", "not a folder")])
def test_an_output_that_cannot_be_one_is_named(lifereplay, name, cause):
    Path("a").touch()
    assert cause in lifereplay("record life -o", name).err
    assert list(files()) == ["a"]
