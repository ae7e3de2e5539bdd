"""Runs as JSON, text, bytes and whole arrays, against scripts on the gzip script's file."""

import sys
from functools import partial

import h5py
import numpy as np
import xarray

from lifereplay import replay

from . import peer as peer_script
from . import peer_forms
from .timing import Row, ours, process, seconds

FAMILY = "mutual-aid"


def rows(folder, seed):
    for size, steps in ((160, 2000), (1002, 50)):
        run, gzip = folder / "run.h5", folder / "gzip.h5"
        replay.record(FAMILY, run, size=size, steps=steps, seed=seed, force=True)
        peer_script.record(FAMILY, size, steps, seed, "torus", "gzip", gzip)
        name = f"{FAMILY} {size}² × {steps}"
        yield from _arrays(name, run, gzip)
        for form in peer_forms.WRITERS:
            yield from _form(folder, name, form, size, run, gzip)


def _peer(*arguments):
    return process(sys.executable, "-m", "benchmarks.peer_forms", *arguments)


def _boards(path):
    with replay.open(path) as run:
        return run.array("occupancy")


def _through_xarray(path):
    with xarray.open_dataset(path, engine="lifereplay") as run:
        return run.occupancy.values


def _plain(path):
    with h5py.File(path) as file:
        return file["occupancy"][:]


def _arrays(name, run, gzip):
    jobs = partial(_boards, run), partial(_through_xarray, run), partial(_plain, gzip)
    assert all(np.array_equal(job(), jobs[-1]()) for job in jobs[:-1])
    array, lazy, plain = seconds(*jobs)
    yield Row(f'run.array("occupancy") {name}', array, "h5py, unchecked", plain, 2)
    yield Row(f"xarray's occupancy, {name}", lazy, "h5py, unchecked", plain)


def _form(folder, name, form, size, run, gzip):
    """Both import the peer's file. Nested lists are a form that we read and do not write."""
    mine, theirs = folder / f"ours.{form}", folder / f"peer.{form}"
    back, peer_back = folder / "back.h5", folder / "peer-back.h5"
    peer_export = _peer("export", form, gzip, theirs)
    if form == "lists":
        peer_export()
    else:
        time, peer_time = seconds(ours("export", run, "-o", mine), peer_export)
        replay.import_run(mine, back, like=run, force=True)
        assert replay.diff(back, run).equal
        yield Row(f"`export` .{form} {name}", time, "h5py + script", peer_time, 2)
    time, peer_time = seconds(
        ours("import", theirs, "--like", run, "-o", back, "--force"),
        _peer("import", form, theirs, size, peer_back),
    )
    assert replay.diff(back, run).equal
    assert np.array_equal(_boards(back), _plain(peer_back))
    label = "JSON nested lists" if form == "lists" else f".{form}"
    yield Row(f"`import` {label} {name}", time, "script + h5py gzip", peer_time, 2)
