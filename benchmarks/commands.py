"""Start-up, growth with the run, and the commands that move data in and out."""

import shutil
import sys
from functools import partial

import numpy as np

from lifereplay import replay

from . import peer as peer_script
from .replays import assert_same_arrays
from .timing import Row, ours, peak_megabytes, peer, process, seconds


def rows(folder, seed):
    run = replay.record(
        "mutual-aid", folder / "run.h5", size=160, steps=2000, seed=seed, force=True
    ).path
    yield from _start_up(run)
    yield from _growth(folder, seed)
    for size, steps in ((160, 2000), (1002, 50)):
        yield from _transfers(folder, seed, size, steps)


def _start_up(run):
    jobs = {
        "`--help`": ours("--help"),
        "`list`": ours("list"),
        "`info`": ours("info", run),
        "`explain`": ours("explain", run, "--cell", "80,80", "--at", 1000),
    }
    *times, imports = seconds(
        *jobs.values(), process(sys.executable, "-c", "import numpy, h5py, typer")
    )
    for job, time in zip(jobs, times, strict=True):
        yield Row(f"{job}, 160² × 2000", time, "importing numpy, h5py, typer", imports, 1 / 1.5)


def _growth(folder, seed):
    for family in ("mutual-aid", "switchboard"):
        runs = {steps: folder / f"{steps}.h5" for steps in (20_000, 2000)}
        options = "--size", 160, "--seed", seed, "--force"
        for name, commands in (
            (
                "record",
                [("record", family, "-o", run, "-n", n, *options) for n, run in runs.items()],
            ),
            ("verify", [("verify", run) for run in runs.values()]),
        ):
            job = f"`{name}` {family} 160² × 20000"
            long, short = seconds(*(ours(*command) for command in commands))
            yield Row(job, long, "× 2000", short, 1 / 11)
            long, short = (peak_megabytes(*command) for command in commands)
            yield Row(f"{job}, peak memory", long, "× 2000", short, 1 / 1.2, "MB")


def _transfers(folder, seed, size, steps):
    name, family = f"mutual-aid {size}² × {steps}", "mutual-aid"
    run, gzip, back, arrays, peer_arrays = (
        folder / file for file in ("run.h5", "gzip.h5", "back.h5", "ours.npz", "peer.npz")
    )
    replay.record(family, run, size=size, steps=steps, seed=seed, force=True)
    peer_script.record(family, size, steps, seed, "torus", "gzip", gzip)

    def compared(job, command, api, peer_name, peer_job):
        command_time, api_time, peer_time = seconds(command, api, peer_job)
        yield Row(f"`{job}` {name}", command_time, peer_name, peer_time, 2)
        yield Row(f"{job}() {name}", api_time, peer_name, peer_time, 2)

    yield from compared(
        "export",
        ours("export", run, "-o", arrays),
        partial(replay.export, run, arrays),
        "h5py + savez_compressed",
        peer("export", gzip, peer_arrays),
    )
    with np.load(arrays) as exported, np.load(peer_arrays) as expected:
        assert all(np.array_equal(exported[key], expected[key]) for key in expected)
    yield from compared(
        "import",
        ours("import", peer_arrays, "--family", family, "-o", back, "--force"),
        partial(replay.import_run, peer_arrays, back, family=family, force=True),
        "np.load + h5py gzip",
        peer("import", peer_arrays, gzip),
    )
    assert_same_arrays(back, gzip)

    replay.record(family, run, size=size, steps=steps // 2, seed=seed, force=True)
    yield from compared(
        "step",
        ours("step", run, "-n", steps // 2, "-o", back, "--force"),
        partial(replay.step, run, steps // 2, output=back, force=True),
        "gzip script, for the added half",
        peer("record", family, size, steps // 2, seed, "torus", "gzip", folder / "half.h5"),
    )
    assert_same_arrays(back, gzip)

    def recovering(job):
        return lambda: (shutil.copy(back, folder / "killed.h5.partial"), job())

    yield from compared(
        "recover",
        recovering(ours("recover", folder / "killed.h5", "-o", run, "--force")),
        recovering(partial(replay.recover, folder / "killed.h5", run, force=True)),
        "gzip script, recording again",
        peer("record", family, size, steps, seed, "torus", "gzip", gzip),
    )
    assert_same_arrays(run, gzip)
