"""A matching in a file of its own, in any of the forms that boards take."""

from pathlib import Path
from typing import IO, Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from ...kernels import InputError, Matching
from ...kernels.matching import paired
from .array_files import MAX_READ_BYTES, write_npy
from .incoming import Incoming, open_incoming
from .json_values import LongArray
from .shapes import as_array

_SEPARATORS = str.maketrans(",;", "  ")


def read_matching(path: Path) -> NDArray[Any]:
    with open_incoming(path) as source:
        if source.form == "raw":
            data = source.file.read(MAX_READ_BYTES)
            return np.frombuffer(data[: len(data) // 4 * 4], "<u4")
        if source.form == "text":
            return _integers(source)
        for value in source.values(None):
            if isinstance(value, dict) and "matching" in value:
                return as_array(value["matching"])
            if isinstance(value, dict) and len(value) == 1:
                return as_array(value.popitem()[1])
            if not isinstance(value, dict) or "0" in value:
                return as_array(value)
            break
    raise InputError(f"{path} does not say which array is the matching; name it matching")


def _integers(source: Incoming) -> NDArray[Any]:
    with source.text() as text:
        lines = (line.translate(_SEPARATORS) for line in text)
        try:
            numbers = np.loadtxt([*lines] or ["0"], ndmin=1)
        except ValueError:
            numbers = np.array([np.nan])
    if not np.array_equal(numbers, np.floor(numbers)) or np.abs(numbers).max() > 2**32:
        raise InputError(
            f"{source.label} is not rows of whole numbers; give each partner as y * width + x"
        )
    return numbers.astype(np.int64)


def as_partners(matching: Any) -> NDArray[Any]:
    """Each cell's partner, from that itself or from a list of pairs."""
    if isinstance(matching, list | LongArray) and isinstance(next(iter(matching), 0), str):
        raise InputError("the matching holds strings", "give each partner as a number")
    pairs = as_array(matching)
    if pairs.shape[1:] != (2,) or pairs.dtype.kind not in "iu":
        return pairs  # No board is two cells wide.
    if not np.array_equal(np.sort(pairs, axis=None), np.arange(pairs.size)):
        raise InputError("the matching's pairs do not name each cell once; pair every cell once")
    return paired(pairs.ravel())


def write_matching(file: IO[bytes], matching: Matching, extension: str) -> None:
    partners = matching.partners
    if extension == ".npy":
        write_npy(file, np.uint32, partners.shape, [partners])
    elif extension == ".txt":
        np.savetxt(file, partners.reshape(-1, matching.width), "%d")
    elif extension in (".json", ".jsonl"):
        file.write(msgspec.json.encode(partners.tolist()) + b"\n")
    else:
        file.write(partners.astype("<u4").tobytes())
