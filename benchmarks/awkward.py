"""Each command and its call on inputs of an extreme shape, beside `verify` of the same run."""

import shutil
from collections import deque
from functools import partial

from lifereplay import render, replay
from lifereplay.kernels import World

from .timing import Row, once, ours

RUNS = {
    "3² × 300,000": ("life", {"size": 3, "steps": 300_000}),
    "3×8192 × 2000": ("mutual-aid", {"size": "3x8192", "steps": 2000}),
    "8192×3 × 2000": ("mutual-aid", {"size": "8192x3", "steps": 2000}),
    "1001×999 × 100": ("mutual-aid", {"size": "1001x999", "steps": 100}),
    "8192² × 3": ("mutual-aid", {"size": 8192, "steps": 3}),
    "Acorn on 4096² × 1000, every 500": (
        "life",
        {"pattern": "acorn", "size": 4096, "steps": 1000, "every": 500},
    ),
    "200² × 100,000, every 10,000": ("switchboard", {"size": 200, "steps": 10**5, "every": 10**4}),
}


def rows(folder, seed):
    run, other = folder / "run.h5", folder / "other.h5"
    for name, (family, options) in RUNS.items():
        replay.record(family, run, seed=seed, force=True, **options)
        rules = {"support_min": 5} if family == "mutual-aid" else {"rule": "B36/S23"}
        replay.record(family, other, seed=seed, force=True, rules=rules, **options)
        yield from _jobs(name, folder, run, other)
    for path, own_seed in ((run, seed), (other, seed + 1)):
        _record_edits(path, own_seed)
    yield from _jobs("100², 1,500 edits", folder, run, other)


def _record_edits(path, seed):
    world = World.create("mutual-aid", size=100, seed=seed)
    with replay.recording(world, path, force=True) as recorder:
        for edit in range(1500):
            recorder.step(2)
            painted = recorder.world.paint({divmod(edit, 100): 1})
            recorder.edit(painted.with_rules(support_min=2 + edit % 3))


def _jobs(name, folder, run, other):
    twin, out = shutil.copy(run, folder / "twin.h5"), folder / "out"
    h5, csv, rle, png = (out.with_suffix(kind) for kind in (".h5", ".csv", ".rle", ".png"))
    jobs = {
        "info": (ours("info", run), partial(replay.info, run)),
        "diff, equal": (ours("diff", run, twin), partial(replay.diff, run, twin)),
        "diff, unequal": (ours("diff", run, other, status=1), partial(replay.diff, run, other)),
        "step": (
            ours("step", run, "-o", h5, "--force"),
            partial(replay.step, run, output=h5, force=True),
        ),
        "explain --depth 3": (
            ours("explain", run, "--cell", "1,1", "--depth", 3),
            partial(replay.explain, run, (1, 1), depth=3),
        ),
        "events --to 3": (
            ours("events", run, "--to", 3),
            lambda: deque(replay.events(run, last=3), 0),
        ),
        "census": (ours("census", run), partial(replay.census, run)),
        "export .csv": (ours("export", run, "-o", csv), partial(replay.export, run, csv)),
        "export .rle": (ours("export", run, "-o", rle), partial(replay.export, run, rle)),
        "render .png": (ours("render", run, "-o", png), partial(render.render, run, png)),
        "render --heat": (
            ours("render", run, "-o", png, "--heat", "changed"),
            partial(render.render, run, png, heat="changed"),
        ),
    }
    verifying = once(ours("verify", run))
    for job, (command, call) in jobs.items():
        yield Row(f"`{job}`, {name}", once(command), "`verify`", verifying)
        yield Row(f"{job}, called, {name}", once(call), "`verify`", verifying)
