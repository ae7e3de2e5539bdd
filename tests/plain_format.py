"""docs/format.md, implemented with plain h5py and none of our code."""

import hashlib
import json
import math
import struct

import h5py
import numpy as np

COLUMNS = ["generation", "event", "evidence_valid", "config", "population"]


def sha256(*parts):
    return hashlib.sha256(b"".join(parts)).digest()


def config_text(file, row):
    start, stop = file["configs/offsets"][row : row + 2]
    return file["configs/text"][start:stop].tobytes()


def arrays(file):
    return {"occupancy": file["occupancy"], **file["evidence"]}


def packed(dataset, frame):
    bits = dataset.id.get_type().get_precision()
    return np.packbits(np.unpackbits(dataset[frame][..., None], axis=-1)[..., -bits:]).tobytes()


def is_large(file):
    return math.prod(file["occupancy"].shape[1:]) > 262144


def parts(file, frame):
    cells = [packed(dataset, frame) for _, dataset in sorted(arrays(file).items())]
    return list(map(sha256, cells)) if is_large(file) else cells


def frame_digest(file, frame):
    entry = [int(file["frames"][name][frame]) for name in COLUMNS]
    text = config_text(file, entry[3])
    row = json.loads(text)["matching"]
    matching = b"" if row is None else file["matchings"][row].astype("<u4").tobytes()
    names = "".join(f"{name}\n" for name in sorted(arrays(file))).encode()
    context = sha256(sha256(text), sha256(matching), names)
    return sha256(struct.pack("<qBBII", *entry), context, *parts(file, frame))


def run_digest(file):
    attrs = {k: v.decode() if isinstance(v, bytes) else v for k, v in file.attrs.items()}
    attrs["version"] = "{}.{}".format(*attrs["version"])
    keys = ["format", "version", "family", "stride", "origin", "frames"]
    lines = "".join(f"{attrs[key]}\n" for key in keys).encode()
    return sha256(file["frames/digest"][:].tobytes(), lines).hex()


def reseal(path):
    """Make every count and digest fit the content, as a faulty writer would have."""
    with h5py.File(path, "r+") as file:
        frames = len(file["occupancy"])
        file["frames/population"][:] = file["occupancy"][:].sum(axis=(1, 2))
        for frame in range(frames):
            file["frames/digest"][frame] = np.frombuffer(frame_digest(file, frame), np.uint8)
            if is_large(file):
                file["frames/array_digests"][frame] = [list(part) for part in parts(file, frame)]
        file.attrs.modify("frames", frames)
        file.attrs.modify("digest", np.bytes_(run_digest(file)))


def edit_config(file, change):
    """Rewrite the only config of a replay."""
    config = json.loads(config_text(file, 0))
    change(config)
    text = np.frombuffer(json.dumps(config).encode(), np.uint8)
    file["configs/text"].resize((len(text),))
    file["configs/text"][:] = text
    file["configs/offsets"][1] = len(text)


def drop_frames(file, frames):
    for dataset in [*arrays(file).values(), *file["frames"].values()]:
        kept = np.delete(dataset[:], frames, axis=0)
        dataset.resize(len(kept), axis=0)
        dataset[:] = kept
