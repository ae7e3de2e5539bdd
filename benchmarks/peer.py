"""The NumPy + h5py scripts that lifereplay is measured against. Each stores the same arrays.

python -m benchmarks.peer record FAMILY SIZE STEPS SEED TOPOLOGY gzip|lz4 OUT.h5
python -m benchmarks.peer export IN.h5 OUT.npz
python -m benchmarks.peer import IN.npz OUT.h5
"""

import sys

import h5py
import numpy as np

from .numpy_rules import Automaton


def _filter(codec):
    if codec == "gzip":
        return {"compression": "gzip"}
    import hdf5plugin

    return hdf5plugin.Bitshuffle(cname="lz4")


def _path(name):
    return name if name == "occupancy" else f"evidence/{name}"


def _chunk(frames, size):
    return min(max((1 << 20) // size**2, 1), frames), size, size


def record(family, size, steps, seed, topology, codec, output):
    size, frames = int(size), int(steps) + 1
    world = Automaton(family, size, int(seed), topology == "torus")
    chunk, opening = _chunk(frames, size), world.board
    arrays = {**world.step()(), "occupancy": world.board}
    buffers = {name: np.zeros(chunk, np.uint8) for name in arrays}
    with h5py.File(output, "w") as file:
        options = {"shape": (frames, size, size), "dtype": "u1", "chunks": chunk, **_filter(codec)}
        datasets = {name: file.create_dataset(_path(name), **options) for name in arrays}
        if world.partners is not None:
            file.create_dataset("matchings", data=[world.partners.astype("u4")], **_filter(codec))
        buffers["occupancy"][0] = opening
        for frame in range(frames):
            row = frame % chunk[0]
            if frame > 1:
                arrays = {**world.step()(), "occupancy": world.board}
            for name in arrays if frame else ():
                buffers[name][row] = arrays[name]
            if row == chunk[0] - 1 or frame == frames - 1:
                for name, dataset in datasets.items():
                    dataset[frame - row : frame + 1] = buffers[name][: row + 1]


def export(source, output):
    with h5py.File(source) as file:
        evidence = {name: dataset[:] for name, dataset in file["evidence"].items()}
        np.savez_compressed(output, occupancy=file["occupancy"][:], **evidence)


def import_(source, output):
    with np.load(source) as arrays:
        store(arrays, output)


def store(arrays, output):
    with h5py.File(output, "w") as file:
        for name, values in arrays.items():
            chunk = _chunk(*values.shape[:2])
            file.create_dataset(_path(name), data=values, chunks=chunk, **_filter("gzip"))


if __name__ == "__main__":
    {"record": record, "export": export, "import": import_}[sys.argv[1]](*sys.argv[2:])
