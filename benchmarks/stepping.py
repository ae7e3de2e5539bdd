"""Advancing a world with nothing stored, against Golly and NumPy."""

from functools import partial

import numpy as np

from lifereplay import replay
from lifereplay.kernels import World
from lifereplay.replay.exchange.exporting import pattern_of
from lifereplay.replay.patterns import format_rle

from .numpy_rules import Automaton
from .timing import Row, ours, process, seconds

# Short enough that the soup is still active, since Golly skips what has settled.
STEPS = {80: 2000, 160: 2000, 1002: 500, 1024: 500, 4096: 50}
# A rule with no regularity has the largest circuit.
ISOTROPIC = {
    "tlife": "tlife",
    "A random isotropic rule": "B2ekn3-ajqr4ciknqw5-ceny6ak7c/S1e2-ci3aeinq4-aejrtz5cjkry6-en7e8",
}


def rows(folder, seed):
    for size, steps in STEPS.items():
        for topology in ("torus", "bounded"):
            case = {"size": size, "seed": seed, "topology": topology}
            yield from _against_golly(folder, steps, **case)
            for mode in ("neighbor", "periodic"):
                yield _against_numpy(steps, mode, **case)
    for name, rule in ISOTROPIC.items():
        yield _isotropic(folder, name, rule, seed)
    yield _whole_process(folder, seed)


def golly(folder, steps, *more):
    return process("bgolly", "-q", "-q", "-i", max(steps, 1), "-m", steps, *more, folder / "in.rle")


def _micros(job, ours, peer_name, peer, steps, target):
    return Row(job, ours / steps * 1e6, peer_name, peer / steps * 1e6, target, "µs")


def _numpy_run(family, steps, size, seed, topology, periodic=False):
    automaton = Automaton(family, size, seed, topology == "torus", periodic)
    opening = automaton.board

    def run():
        automaton.board, automaton.generation = opening, 0
        for _ in range(steps):
            automaton.step()
        return automaton.board

    return run


def _against_golly(folder, steps, **case):
    life, aid = World.create("life", **case), World.create("mutual-aid", **case)
    assert_golly_agrees(folder, life, steps)
    assert np.array_equal(aid.step(steps).board, _numpy_run("mutual-aid", steps, **case)())
    jobs = [partial(world.step, steps) for world in (life, aid)]
    *our_times, running, loading = seconds(*jobs, golly(folder, steps), golly(folder, 0))
    has_target = case["size"] in (160, 1024) and case["topology"] == "torus"
    for world, time, target in zip((life, aid), our_times, (25, 10), strict=True):
        job = f"{world.family.title} {case['size']}² {case['topology']}"
        yield _micros(
            job, time, "bgolly Life", running - loading, steps, target if has_target else 2
        )


def _isotropic(folder, name, rule, seed, size=1024):
    world, steps = World.create("life", size=size, seed=seed, rules={"rule": rule}), STEPS[size]
    assert_golly_agrees(folder, world, steps)
    time, running, loading = seconds(
        partial(world.step, steps), golly(folder, steps), golly(folder, 0)
    )
    return _micros(f"{name} {size}² torus", time, "bgolly", running - loading, steps, 10)


def assert_golly_agrees(folder, world, steps):
    """Run both from `world`, which is left in `in.rle` for `golly`."""
    (folder / "in.rle").write_bytes(format_rle(pattern_of(world)))
    golly(folder, steps, "-o", folder / "out.rle")()
    _assert_golly_wrote(folder, world.step(steps).board)


def _assert_golly_wrote(folder, board):
    y, x = np.nonzero(board)
    box = board[y.min() : y.max() + 1, x.min() : x.max() + 1]
    assert np.array_equal(replay.read_pattern(folder / "out.rle").cells, box)


def _against_numpy(steps, mode, **case):
    world = World.create("switchboard", rules={"mode": mode}, **case)
    peer = _numpy_run("switchboard", steps, periodic=mode == "periodic", **case)
    assert np.array_equal(world.step(steps).board, peer())
    our_time, peer_time = seconds(partial(world.step, steps), peer)
    job = f"Switchboard {mode} {case['size']}² {case['topology']}"
    return _micros(job, our_time, "NumPy", peer_time, steps, 10)


def _whole_process(folder, seed, size=1024, steps=20_000):
    (folder / "in.rle").write_bytes(
        format_rle(pattern_of(World.create("life", size=size, seed=seed)))
    )
    options = "--pattern", folder / "in.rle", "--steps", steps, "--every", steps, "--force"
    our_time, golly_time = seconds(
        ours("record", "life", "-o", folder / "long.h5", *options),
        golly(folder, steps, "-o", folder / "out.rle"),
    )
    with replay.open(folder / "long.h5") as run:
        _assert_golly_wrote(folder, run[-1].occupancy)
    return Row(f"`record --every`, Life {size}² × {steps}", our_time, "bgolly", golly_time, 2)
