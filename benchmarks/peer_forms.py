"""Scripts that move the gzip script's run to and from JSON, text and raw bytes.

python -m benchmarks.peer_forms export FORM IN.h5 OUT
python -m benchmarks.peer_forms import FORM IN SIZE OUT.h5
"""

import json
import sys
from pathlib import Path

import h5py
import numpy as np

from .peer import store


def _digits(array):
    return (array + ord("0")).tobytes().decode()


def _cells(digits):
    return np.frombuffer(digits.encode(), np.uint8) - ord("0")


def _frames(file):
    evidence = {name: dataset[:] for name, dataset in file["evidence"].items()}
    for generation, board in enumerate(file["occupancy"][:]):
        arrays = {name: _digits(array[generation]) for name, array in evidence.items()}
        yield {"generation": generation, "board": _digits(board), "evidence": arrays}


def _arrays(frames):
    evidence = {n: [_cells(f["evidence"][n]) for f in frames] for n in frames[0]["evidence"]}
    return {"occupancy": [_cells(frame["board"]) for frame in frames], **evidence}


def _text(file):
    for board in file["occupancy"][:]:
        yield np.pad(board + ord("0"), ((0, 0), (0, 1)), constant_values=10).tobytes() + b"\n"


WRITERS = {
    "json": lambda file: [json.dumps({"frames": list(_frames(file))}).encode()],
    "jsonl": lambda file: (json.dumps(frame).encode() + b"\n" for frame in _frames(file)),
    "lists": lambda file: [json.dumps(file["occupancy"][:].tolist()).encode()],
    "txt": _text,
    "bin": lambda file: [file["occupancy"][:].data],
}
READERS = {
    "json": lambda path: _arrays(json.loads(path.read_text())["frames"]),
    "jsonl": lambda path: _arrays([json.loads(line) for line in path.open()]),
    "lists": lambda path: {"occupancy": json.loads(path.read_text())},
    "txt": lambda path: {"occupancy": _cells(path.read_text().replace("\n", ""))},
    "bin": lambda path: {"occupancy": np.fromfile(path, np.uint8)},
}


def export(form, source, output):
    with h5py.File(source) as file, Path(output).open("wb") as out:
        out.writelines(WRITERS[form](file))


def import_(form, source, size, output):
    shape, arrays = (-1, int(size), int(size)), READERS[form](Path(source))
    store({n: np.asarray(each, np.uint8).reshape(shape) for n, each in arrays.items()}, output)


if __name__ == "__main__":
    {"export": export, "import": import_}[sys.argv[1]](*sys.argv[2:])
