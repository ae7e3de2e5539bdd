"""Recording, verifying and comparing, against NumPy + h5py scripts and h5diff."""

import shutil
from functools import partial

import h5py
import numpy as np

from lifereplay import replay

from . import peer as peer_script
from .timing import FAMILIES, Row, ours, peer, process, seconds

TARGETED = [(160, 2000), (1024, 100)]
OTHERS = [(80, 2000, "torus"), (160, 2000, "bounded"), (1002, 100, "bounded"), (4096, 10, "torus")]


def rows(folder, seed):
    for family in FAMILIES:
        for size, steps in TARGETED:
            yield from _case(folder, family, size, steps, seed, "torus", gzip_target=6)
        for size, steps, topology in OTHERS:
            yield from _case(folder, family, size, steps, seed, topology, gzip_target=2)


def assert_same_arrays(our_path, peer_path):
    with replay.open(our_path) as run, h5py.File(peer_path, rdcc_nbytes=1 << 25) as file:
        datasets = {"occupancy": file["occupancy"], **file["evidence"]}
        assert len(run) == len(file["occupancy"])
        for index, frame in enumerate(run):
            for name, array in {"occupancy": frame.occupancy, **frame.evidence}.items():
                assert np.array_equal(array, datasets[name][index]), (name, index)


def _case(folder, family, size, steps, seed, topology, gzip_target):
    is_targeted = (size, steps) in TARGETED and topology == "torus"
    name = f"{family} {size}² × {steps} {topology}"
    run, gzip, lz4 = (folder / f"{stem}.h5" for stem in ("run", "gzip", "lz4"))
    options = {"size": size, "steps": steps, "seed": seed, "topology": topology}
    flags = [word for key, value in options.items() for word in (f"--{key}", value)]
    given = family, size, steps, seed, topology
    command, api, gzip_time, lz4_time, lz4_api = seconds(
        ours("record", family, "-o", run, "--force", *flags),
        partial(replay.record, family, run, force=True, **options),
        peer("record", *given, "gzip", gzip),
        peer("record", *given, "lz4", lz4),
        partial(peer_script.record, *given, "lz4", lz4),
    )
    assert_same_arrays(run, gzip)
    yield Row(f"`record` {name}", command, "gzip script", gzip_time, gzip_target)
    yield Row(f"`record` {name}", command, "LZ4 script", lz4_time, 2)
    yield Row(f"record() {name}", api, "LZ4 script, in process", lz4_api, 2.5 if is_targeted else 2)
    sizes = [path.stat().st_size / 1e6 for path in (run, gzip, lz4)]
    yield Row(f"file {name}", sizes[0], "smaller script", min(sizes[1:]), 1, "MB")

    twin, gzip_twin = shutil.copy(run, folder / "twin.h5"), shutil.copy(gzip, folder / "gzip2.h5")
    jobs = {
        "`verify`": ours("verify", run),
        "verify()": partial(replay.verify, run),
        "`diff`": ours("diff", run, twin),
        "diff()": partial(replay.diff, run, twin),
    }
    *times, h5diff = seconds(*jobs.values(), process("h5diff", gzip, gzip_twin))
    for job, time in zip(jobs, times, strict=True):
        target = 10 if is_targeted and job == "verify()" else 2
        yield Row(f"{job} {name}", time, "h5diff", h5diff, target)

    if is_targeted:
        replay.record(family, twin, force=True, **options | {"seed": seed + 1})
        peer_script.record(family, size, steps, seed + 1, topology, "gzip", gzip_twin)
        unequal = ours("diff", run, twin, status=1), process("h5diff", gzip, gzip_twin, status=1)
        time, h5diff = seconds(*unequal)
        yield Row(f"`diff` of unequal runs, {name}", time, "h5diff", h5diff, 2)
