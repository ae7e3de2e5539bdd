"""Jobs whose cost should follow the work, and not the board's area or the run's length."""

import os
import shutil
from functools import partial

import numpy as np

from lifereplay import replay
from lifereplay.kernels import World
from lifereplay.replay.patterns import Pattern, format_rle

from .stepping import assert_golly_agrees, golly
from .timing import Row, ours, seconds


def rows(folder, seed):
    for name, cells, steps in (
        ("Acorn", replay.read_pattern("acorn").cells, 5206),
        ("Gosper gun", replay.read_pattern("gosper-gun").cells, 7000),
        ("A 1024² soup", World.create("life", size=1024, seed=seed).board, 5000),
    ):
        for size in (4096, 8192):
            yield from _sparse(folder, name, cells, steps, size)
    yield from _settled(folder, seed)
    yield from _one_more_step(folder, seed)
    yield _causes_across_a_stride(folder, seed)
    yield _two_cores(seed)
    opening = "switchboard", "--size", 4096, "--seed", seed, "-n", 0, "--force"
    jobs = ours("record", *opening, "-o", folder / "run.h5"), ours("info", folder / "run.h5")
    time, reading = seconds(*jobs)
    yield Row("`record` the opening of Switchboard 4096²", time, "`info` on it", reading)


def _sparse(folder, name, cells, steps, size):
    life, aid = (
        replay.load_scenario(family, pattern=Pattern(cells), size=size).world
        for family in ("life", "mutual-aid")
    )
    # Checked on our torus, since a soup may send a fast ship around it. Timed on the open plane.
    assert_golly_agrees(folder, life, steps)
    (folder / "in.rle").write_bytes(format_rle(Pattern(cells)))
    jobs = partial(life.step, steps), partial(aid.step, steps)
    life_time, aid_time, running, loading = seconds(*jobs, golly(folder, steps), golly(folder, 0))
    job = f"{name}, {steps:,} Steps on {size}²"
    yield Row(job, life_time * 1e3, "bgolly, open plane", (running - loading) * 1e3, 1, "ms")
    yield Row(f"{job}, Mutual Aid", aid_time * 1e3, "our Life", life_time * 1e3, 1 / 2, "ms")


def _settled(folder, seed):
    def jobs(steps):
        run, extended = folder / f"{steps}.h5", folder / f"more-{steps}.h5"
        options = "--size", 160, "--seed", seed, "-n", steps, "--every", steps // 10, "--force"
        return {
            "record --every": ours("record", "mutual-aid", "-o", run, *options),
            "step": ours("step", run, "-n", steps, "-o", extended, "--force"),
            "verify": ours("verify", run),
            "explain": ours("explain", run, "--cell", "1,1", "--at", steps - 1),
        }

    short = jobs(10**4)
    for name, job in jobs(10**7).items():
        long_time, short_time = seconds(job, short[name])
        yield Row(f"`{name}`, 10⁷ settled Steps of 160²", long_time, "10⁴ Steps", short_time, 1 / 2)


def _one_more_step(folder, seed):
    options = {"size": 1024, "steps": 700, "seed": seed, "force": True}
    run = replay.record("switchboard", folder / "large.h5", **options).path

    def copy():
        with shutil.copyfile(run, folder / "copy.h5").open("rb") as file:
            os.fsync(file.fileno())

    command, api, copying = seconds(ours("step", run, "-n", 1), partial(replay.step, run), copy)
    for job, time in (("`step -n 1`", command), ("step()", api)):
        yield Row(f"{job}, {run.stat().st_size / 1e6:.0f} MB", time, "synced copy", copying, 0.5)


def _causes_across_a_stride(folder, seed, steps=10_000):
    def job(every):
        options = {"steps": steps, "every": every, "seed": seed, "rules": {"support_min": 3}}
        run = replay.record("mutual-aid", folder / f"every-{every}.h5", **options)
        return ours("explain", run.path, "--cell", "9,9", "--depth", steps)

    strided, plain = seconds(job(steps), job(1))
    return Row(f"`explain --depth {steps}`, in one stride", strided, "stride 1", plain, 1 / 2)


def _two_cores(seed, steps=1000):
    world = World.create("life", size=4096, seed=seed, rules={"rule": "B34/S34"})
    cores = sorted(os.sched_getaffinity(0))

    def on(count):
        os.sched_setaffinity(0, cores[:count])
        try:
            return world.step(steps).packed
        finally:
            os.sched_setaffinity(0, cores)

    assert np.array_equal(on(2), on(1))
    two, one = seconds(partial(on, 2), partial(on, 1))
    return Row(f"A busy 4096² board, {steps:,} Steps, two cores", two, "one core", one, 1.7)
