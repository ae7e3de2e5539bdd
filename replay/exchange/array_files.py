"""Reads `.npy` and `.npz` a frame at a time, trusting no size that they claim."""

import math
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tokenize import TokenError
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from ...kernels import InputError

MAX_READ_BYTES = 1 << 30
_READ_ERRORS = (
    *(OSError, EOFError, ValueError, TypeError, SyntaxError, TokenError, RuntimeError),
    *(zipfile.BadZipFile, zlib.error),
)


class StoredArray:
    """One array, to be read once: whole, or along its first axis."""

    def __init__(self, file: IO[bytes], label: str) -> None:
        self._file, self._label = file, label
        with _reading(label):
            is_first_version = np.lib.format.read_magic(file) == (1, 0)
            headers = np.lib.format.read_array_header_2_0, np.lib.format.read_array_header_1_0
            self.shape, self._column_major, self._dtype = headers[is_first_version](file)
        if self._dtype.kind not in "biuf" or min(self.shape, default=0) < 0:
            raise InputError(f"{label} holds {self._dtype} in shape {self.shape}; save numbers")

    def __len__(self) -> int:
        return self.shape[0] if len(self.shape) > 2 else 1

    def __iter__(self) -> Iterator[NDArray[Any]]:
        if len(self.shape) <= 2:
            yield self.whole()
        elif self._column_major:
            yield from self.whole()
        else:
            yield from (self._read(self.shape[1:]) for _ in range(len(self)))

    def whole(self) -> NDArray[Any]:
        return self._read(self.shape[::-1]).T if self._column_major else self._read(self.shape)

    def _read(self, shape: tuple[int, ...]) -> NDArray[Any]:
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


@contextmanager
def open_arrays(path: Path) -> Iterator[dict[str, StoredArray]]:
    """The arrays by name. That of a `.npy` has the name that `np.savez` gives its first."""
    with ExitStack() as stack:
        with _reading(str(path)):
            if zipfile.is_zipfile(path):
                archive = stack.enter_context(zipfile.ZipFile(path))
                files = {
                    name.removesuffix(".npy"): (
                        stack.enter_context(archive.open(name)),
                        f"{path}: {name}",
                    )
                    for name in archive.namelist()
                }
            else:
                files = {"arr_0": (stack.enter_context(path.open("rb")), str(path))}
        yield {name: StoredArray(*file) for name, file in files.items()}


@contextmanager
def _reading(label: str) -> Iterator[None]:
    try:
        yield
    except _READ_ERRORS as error:
        reason = getattr(error, "strerror", None) or str(error)[:120]
        raise InputError(
            f"{label} cannot be read as NumPy arrays ({reason}); save it with np.save or np.savez"
        ) from error
