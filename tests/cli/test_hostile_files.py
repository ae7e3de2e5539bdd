"""Damaged and malicious replays give the right data or a clear error, and nothing else."""

import random
import resource
import zlib
from pathlib import Path

import h5py
import numpy as np
import plain_format
import pytest
from support import THOROUGH, run_process

from lifereplay import replay

READERS = {
    "verify run.h5": None,
    "info run.h5": None,
    "explain run.h5 --cell 3,3 --depth 9": None,
    "diff good.h5 run.h5": None,
    "export run.h5 -o out.csv": "out.csv",
    "render run.h5 -o out.gif --bare --scale 1": "out.gif",
    "step run.h5 -o out.h5 --force": "out.h5",
}


def damaged(data, chance):
    if chance.random() < 0.15:
        return data[: chance.randrange(len(data))]
    copy = bytearray(data)
    # Much of a small file is unused index space, so half the flips aim at bytes in use.
    places = (
        np.flatnonzero(np.frombuffer(data, np.uint8)) if chance.random() < 0.5 else range(len(data))
    )
    copy[chance.choice(places)] ^= chance.choice([1 << chance.randrange(8), chance.randint(1, 255)])
    return copy


def content(name):
    """A flipped bit that inflates to the same cells is copied along, so a replay's bytes vary."""
    if name.endswith(".h5"):
        return str(replay.verify(name)), replay.info(name, regime=False).digest
    return Path(name).read_bytes()


@pytest.mark.parametrize("batch", range(8))
def test_random_flips_and_truncations(lifereplay, batch):
    family, chance = ["mutual-aid", "switchboard"][batch % 2], random.Random(batch)
    options, attempts = {"size": 12}, 300 if THOROUGH else 20
    if batch % 4 == 2:  # Just large enough for a digest of each array.
        options, attempts = {"size": 513, "pattern": "acorn"}, attempts // 3
    replay.record(family, "good.h5", steps=4, every=1 + batch // 4, **options)
    data = replay.step("good.h5", 3, paint={(1, 1): 1}).path.read_bytes()

    def read(line):
        result = lifereplay(line)
        assert "Traceback" not in result.err
        assert result.status == 0 or result.out or result.err.count("\n") == 1
        return None if result.status else (result, READERS[line] and content(READERS[line]))

    Path("run.h5").write_bytes(data)
    expected, refused = {line: read(line) for line in READERS}, 0
    assert all(expected.values())
    for _ in range(attempts):
        Path("run.h5").write_bytes(damaged(data, chance))
        outcomes = {line: read(line) for line in READERS}
        assert not [line for line in READERS if outcomes[line] not in (None, expected[line])]
        assert all(outcomes.values()) or not outcomes["verify run.h5"], "verify sees all damage"
        refused += not outcomes["verify run.h5"]
    assert refused > attempts / 2


def replaced(name, **options):
    def change(file):
        del file[name]
        file.create_dataset(name, **{"shape": (3, 8, 8), "dtype": "u1"} | options)

    return change


def linked(name, link):
    def change(file):
        del file[name]
        file[name] = link

    return change


def virtual(file):
    layout = h5py.VirtualLayout((3, 8, 8), "u1")
    layout[:] = h5py.VirtualSource("good.h5", "occupancy", (3, 8, 8))
    del file["occupancy"]
    file.create_virtual_dataset("occupancy", layout)


def chunk(name, data, **options):
    def change(file):
        file[name].id.write_direct_chunk((0,) * file[name].ndim, data(), **options)

    return change


def endless(file):
    for dataset in [*plain_format.arrays(file).values(), *file["frames"].values()]:
        dataset.resize(99_000_000, axis=0)
    file.attrs.modify("frames", 99_000_000)


def bomb():
    deflater = zlib.compressobj(1)
    return b"".join(deflater.compress(bytes(1 << 24)) for _ in range(8)) + deflater.flush()


GZIP = {"compression": "gzip"}
ATTACKS = {
    "external link": (linked("occupancy", h5py.ExternalLink("good.h5", "occupancy")), "a link"),
    "linked group": (linked("evidence", h5py.ExternalLink("good.h5", "evidence")), "a link"),
    "soft link": (linked("occupancy", h5py.SoftLink("/evidence/previous")), "a link"),
    "external storage": (replaced("occupancy", external=[("good.h5", 0, 192)]), "inside the file"),
    "virtual dataset": (virtual, "inside the file"),
    "plugin": (replaced("occupancy", compression=32008, allow_unknown_filter=True), "deflate"),
    "missing chunk": (replaced("occupancy", chunks=(1, 8, 8), **GZIP), "row 0"),
    "short chunk": (chunk("occupancy", lambda: zlib.compress(b"\0")), "row 0"),
    "long chunk": (chunk("frames/event", lambda: zlib.compress(bytes(400_000))), "row 0"),
    "bomb": (chunk("occupancy", bomb), "row 0"),
    "skipped filter": (chunk("occupancy", lambda: bytes(9), filter_mask=2), "not deflated"),
    "huge board": (
        replaced("occupancy", shape=(3, 9000, 9000), chunks=(1, 9, 9000), **GZIP),
        "9000",
    ),
    "huge chunk": (
        replaced("occupancy", maxshape=(None, 8, 8), chunks=(50_000_000, 8, 8), **GZIP),
        "256 MiB",
    ),
    "endless frames": (endless, "damaged"),
    "wrong type": (replaced("occupancy", dtype="f8", **GZIP), "float64"),
    "variable text": (lambda file: file.attrs.__setitem__("family", "life"), "fixed-length"),
    "huge stride": (lambda file: file.attrs.modify("stride", 10**12), "stride"),
}


@pytest.mark.parametrize("attack", ATTACKS)
def test_a_hostile_replay_is_refused_under_a_memory_cap(lifereplay, attack):
    change, reason = ATTACKS[attack]
    for name in ("good.h5", "run.h5"):
        replay.record("life", name, size=8, steps=2)
    with h5py.File("run.h5", "r+") as file:
        change(file)
    cap = (400 << 20,) * 2
    result = run_process(
        "verify", "run.h5", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, cap)
    )
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert reason in result.stderr
