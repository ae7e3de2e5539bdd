"""Reads `.npy` and `.npz` a board at a time, trusting no size that they claim, and writes them."""

import io
import math
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from tokenize import TokenError
from typing import IO, Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ...kernels import InputError

MAX_READ_BYTES = 1 << 30
Shape: TypeAlias = tuple[int, ...]
_READ_ERRORS = (
    *(OSError, EOFError, ValueError, TypeError, SyntaxError, TokenError, RuntimeError),
    *(zipfile.BadZipFile, zlib.error),
)


class StoredArray:
    """One array in a file, to be read once: whole, or in parts."""

    def __init__(self, file: IO[bytes], label: str) -> None:
        self._file, self._label = file, label
        with _reading(label):
            is_first_version = np.lib.format.read_magic(file) == (1, 0)
            headers = np.lib.format.read_array_header_2_0, np.lib.format.read_array_header_1_0
            self.shape, self._column_major, self._dtype = headers[is_first_version](file)
        if self._dtype.kind not in "biuf" or min(self.shape, default=0) < 0:
            raise InputError(f"{label} holds {self._dtype} in shape {self.shape}; save numbers")

    def whole(self) -> NDArray[Any]:
        return self._read(self.shape[::-1]).T if self._column_major else self._read(self.shape)

    def parts(self, count: int, shape: Shape) -> Iterator[NDArray[Any]]:
        """The values in row order, as `count` arrays of `shape`."""
        if self._column_major:
            yield from self.whole().reshape(count, *shape)
        else:
            yield from (self._read(shape) for _ in range(count))

    def _read(self, shape: Shape) -> NDArray[Any]:
        size = math.prod(shape) * self._dtype.itemsize
        if size > MAX_READ_BYTES:
            raise InputError(
                f"{self._label} has shape {self.shape} and needs more than 1 GiB at once; "
                "save it as uint8 [frame, y, x] in C order"
            )
        with _reading(self._label):
            data = self._file.read(size)
            if len(data) < size:
                raise EOFError("it is cut short")
            return np.frombuffer(data, self._dtype).reshape(shape)


def appended_arrays(file: io.BufferedReader, label: str) -> Iterator[StoredArray]:
    """Each array that `np.save` wrote to the file. Read one before asking for the next."""
    count = 0
    while file.peek(1):
        count += 1
        yield StoredArray(file, label if count == 1 else f"array {count} of {label}")


@contextmanager
def zipped_arrays(file: IO[bytes], label: str) -> Iterator[dict[str, StoredArray]]:
    """The arrays of a `.npz`, by name."""
    with ExitStack() as stack:
        with _reading(label):
            archive = stack.enter_context(zipfile.ZipFile(file))
            names = archive.namelist()
            start = min((member.header_offset for member in archive.infolist()), default=0)
            if start or len(set(names)) < len(names):
                raise ValueError("np.savez was called on it more than once")
            members = {name: stack.enter_context(archive.open(name)) for name in names}
        yield {
            name.removesuffix(".npy"): StoredArray(member, f"{label}: {name}")
            for name, member in members.items()
        }


def write_npy(
    file: IO[bytes], dtype: DTypeLike, shape: Shape, parts: Iterable[NDArray[Any]]
) -> None:
    """Write one array of `shape` from its consecutive parts."""
    header = {"descr": np.dtype(dtype).str, "fortran_order": False, "shape": shape}
    np.lib.format.write_array_header_1_0(file, header)
    for part in parts:
        file.write(np.ascontiguousarray(part, dtype).data.cast("B"))


@contextmanager
def _reading(label: str) -> Iterator[None]:
    try:
        yield
    except _READ_ERRORS as error:
        reason = getattr(error, "strerror", None) or str(error)[:120]
        raise InputError(
            f"{label} cannot be read as NumPy arrays ({reason}); "
            "save it with np.save, or with one np.savez"
        ) from error
