"""Appends to the datasets of a new HDF5 file, one deflated chunk at a time."""

import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeAlias

import h5py
import numpy as np
from isal import igzip_lib
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ..errors import OutputError
from ..files.output import explaining_failure
from .hdf5_opening import HDF5_ERRORS, LOCKS_DEMANDED, NO_LOCKS

Deflated: TypeAlias = bytes | NDArray[np.uint8]

_LEVEL = 1
_WIDEST_WINDOW_BITS, _NARROWEST_WINDOW_BITS = 15, 1


def deflate(data: NDArray[Any], is_noise: bool = False) -> bytes:
    """Compress a chunk. Noise comes out smaller and sooner if no repeats are looked for."""
    window = _NARROWEST_WINDOW_BITS if is_noise else _WIDEST_WINDOW_BITS
    return igzip_lib.compress(data.data, _LEVEL, igzip_lib.COMP_ZLIB, hist_bits=window)


def deflate_without_shrinking(data: NDArray[Any]) -> bytes:
    """The same bytes in deflate's wrapping and under its checksum, which read back at once."""
    return zlib.compress(data.data, 0)


@contextmanager
def hdf5_writes(partial: Path) -> Iterator[None]:
    """Turn HDF5's failure to write `partial` into an `OutputError` with the system's reason."""
    path = partial.with_suffix("")
    with explaining_failure(path):
        try:
            yield
        except HDF5_ERRORS as error:
            number = error.errno if isinstance(error, OSError) else None
            if number in NO_LOCKS:
                cause, remedy = LOCKS_DEMANDED
                raise OutputError(f"cannot write {path}: {cause}", remedy) from error
            if number:
                raise
            _try_growing(partial)  # h5py passes on the error's number for some calls only.
            raise OutputError(f"cannot write {path}: {error}", "check the disk") from error


def _try_growing(path: Path) -> None:
    """Raise what the system says if a file of this size, in this folder, cannot grow a MiB."""
    from tempfile import TemporaryFile

    with TemporaryFile(dir=path.parent) as trial:
        trial.seek(path.stat().st_size)
        trial.write(os.urandom(1 << 20))  # Zeros could be stored in no space.
        trial.flush()
        os.fsync(trial.fileno())


class Sink:
    """A dataset that grows along its first axis."""

    def __init__(
        self, file: h5py.File, name: str, dtype: DTypeLike, chunk: tuple[int, ...], bits: int = 0
    ) -> None:
        """With `bits`, it is uint8 of that precision behind the N-bit filter."""
        self._chunk, self._dtype = chunk, np.dtype(dtype)
        self._tail: NDArray[Any] | None = None
        self.length = 0
        plan = h5py.h5p.create(h5py.h5p.DATASET_CREATE)
        plan.set_chunk(chunk)
        plan.set_obj_track_times(False)
        stored_type = h5py.h5t.py_create(self._dtype, logical=True).copy()
        if bits:
            stored_type.set_precision(bits)
            plan.set_filter(h5py.h5z.FILTER_NBIT, h5py.h5z.FLAG_OPTIONAL)
        plan.set_deflate(_LEVEL)
        space = h5py.h5s.create_simple((0, *chunk[1:]), (h5py.h5s.UNLIMITED, *chunk[1:]))
        self._stored = h5py.h5d.create(file.id, name.encode(), stored_type, space, plan)

    def append_chunk(self, deflated: Deflated, rows: int) -> None:
        """Add a chunk that holds `rows` rows; only the last may be short."""
        self._write(self.length, deflated, rows)

    def append(self, values: ArrayLike) -> None:
        rows, size = np.asarray(values, self._dtype), self._chunk[0]
        while len(rows):
            filled = self.length % size
            if self._tail is None or not filled:
                self._tail = np.zeros(self._chunk, self._dtype)
            added, rows = rows[: size - filled], rows[size - filled :]
            self._tail[filled : filled + len(added)] = added
            self._write(self.length - filled, deflate(self._tail), len(added))

    def _write(self, first: int, deflated: Deflated, new_rows: int) -> None:
        self.length += new_rows
        self._stored.set_extent((self.length, *self._chunk[1:]))
        self._stored.write_direct_chunk((first, *(0 for _ in self._chunk[1:])), deflated)
