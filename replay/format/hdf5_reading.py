"""Reads an HDF5 file that may be damaged or hostile.

HDF5 only finds chunks here. They are inflated and unpacked by this module, so no filter or
plugin runs, no other file is opened, and nothing larger than a declared chunk is allocated.
"""

import math
import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from itertools import product
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from isal import igzip_lib
from numpy.typing import DTypeLike, NDArray

from ...kernels import LifeReplayError
from ...kernels.packing import Packed, unpack
from ..errors import UnreadableReplay
from ..files.output import PARTIAL
from .hdf5_opening import HDF5_ERRORS, open_hdf5, unfinished_replay, unreadable
from .nbit import split_frames

MAX_CHUNK_BYTES = 1 << 28  # The matching of the largest board.
_MAX_ATTRIBUTE_BYTES = 1024
_NBIT, _DEFLATE = h5py.h5z.FILTER_NBIT, h5py.h5z.FILTER_DEFLATE


class Container:
    """An open HDF5 file, whose every failure is reported as `UnreadableReplay`."""

    def __init__(self, path: Path, unfinished: bool = False) -> None:
        """`unfinished` opens a file whose writer died."""
        self.path = path
        self._file, self._stream = open_hdf5(path, unfinished)
        # A recording that failed closes its file, but never counts its frames.
        if path.suffix == PARTIAL and not unfinished and self.attribute("frames") == 0:
            self.close()
            raise unfinished_replay(path, path)

    def close(self) -> None:
        self._file.close()
        if self._stream:
            self._stream.close()

    @property
    def file_size(self) -> int:
        return (os.fstat(self._stream.fileno()) if self._stream else self.path.stat()).st_size

    def unreadable(self, reason: str) -> UnreadableReplay:
        return unreadable(self.path, reason)

    @contextmanager
    def decoding(self, what: str) -> Iterator[None]:
        """Report an HDF5 error inside the block as damage to `what`."""
        try:
            yield
        except LifeReplayError:
            raise
        except HDF5_ERRORS as error:
            if not self._file:
                raise UnreadableReplay(f"{self.path} is closed; read it while open") from None
            raise self.unreadable(f"{what} is damaged ({error})") from error

    def attribute(self, name: str) -> object:
        """A root attribute as text, an integer or a list of integers; None if absent."""
        with self.decoding(f"attribute {name}"):
            if name not in self._file.attrs:
                return None
            stored = self._file.attrs.get_id(name)
            size = math.prod(stored.shape) * stored.dtype.itemsize
            if stored.dtype.kind not in "Siu" or size > _MAX_ATTRIBUTE_BYTES:
                raise self.unreadable(f"attribute {name} is not a short fixed-length value")
            value = self._file.attrs[name].tolist()
            return value.decode(errors="replace") if isinstance(value, bytes) else value

    def find(self, name: str, dtype: DTypeLike, dimensions: int) -> "Dataset | None":
        """The dataset at that path, or None. One of another type or layout is refused."""
        with self.decoding(f"/{name}"):
            node = self._file.id
            for part in name.encode().split(b"/"):
                if not isinstance(node, h5py.h5g.GroupID) or not node.links.exists(part):
                    return None
                if node.links.get_info(part).type != h5py.h5l.TYPE_HARD:
                    raise self.unreadable(f"/{name} is a link, which could lead to another file")
                node = h5py.h5o.open(node, part)
            if not isinstance(node, h5py.h5d.DatasetID):
                raise self.unreadable(f"/{name} is not a dataset")
            return Dataset(self, name, node, np.dtype(dtype), dimensions)

    def dataset(self, name: str, dtype: DTypeLike, dimensions: int) -> "Dataset":
        found = self.find(name, dtype, dimensions)
        if found is None:
            raise self.unreadable(f"/{name} is missing")
        return found

    def has_more_than(self, known: Collection[str]) -> bool:
        """Whether there is a user block, or a link or `path@attribute` that is not `known`."""

        def is_unknown(path: str, node: Any) -> bool:
            if any(f"{path}@{name}" not in known for name in node.attrs):
                return True
            for name in node if isinstance(node, h5py.Group) else ():
                inner = f"{path}/{name}".lstrip("/")
                is_hard = node.id.links.get_info(name.encode()).type == h5py.h5l.TYPE_HARD
                if inner not in known or not is_hard or is_unknown(inner, node[name]):
                    return True
            return False

        with self.decoding("the list of its contents"):
            return self._file.userblock_size > 0 or is_unknown("", self._file)


class Dataset:
    """Rows along the first axis, read a chunk at a time. Threads may share it."""

    def __init__(
        self, container: Container, name: str, stored: Any, dtype: np.dtype[Any], dimensions: int
    ) -> None:
        self._container, self._stored = container, stored
        self.name, self.dtype = name, dtype
        # The layout comes first: asking a virtual dataset for its shape opens other files.
        plan = stored.get_create_plist()
        has_nbit = _NBIT in self._checked_filters(plan)
        self._require(stored.dtype == dtype, f"holds {stored.dtype} where {dtype} belongs")
        self.shape: tuple[int, ...] = stored.shape
        self.chunk_shape: tuple[int, ...] = plan.get_chunk()
        self.bits: int = stored.get_type().get_precision() if has_nbit else 0
        """The precision of a value behind the N-bit filter, or 0 without that filter."""
        self._check_sizes(dimensions)
        self.whole_rows = self.chunk_shape[1:] == self.shape[1:]
        self._rows_of_chunk = lru_cache(maxsize=2)(self._decode_rows)
        self._frames_of_chunk = lru_cache(maxsize=2)(self._decode_frames)

    @property
    def length(self) -> int:
        return self.shape[0]

    def read(self, start: int, stop: int) -> NDArray[Any]:
        return self._gather(self._rows_of_chunk, start, stop)

    def packed(self, start: int, stop: int) -> Packed:
        """Frames as they are stored; only for a dataset with `bits` and `whole_rows`."""
        return self._gather(self._frames_of_chunk, start, stop)

    def deflated(self, *corner: int) -> NDArray[np.uint8]:
        """The stored bytes of the chunk that begins at `corner`."""
        size = self._chunk_bytes()
        room = np.empty(size + size // 4 + 1024, np.uint8)
        with self._container.decoding(f"the chunk of /{self.name} at row {corner[0]}"):
            skipped_filters, data = self._stored.read_direct_chunk(corner, out=room)
        self._require(not skipped_filters, "has a chunk that is not deflated")
        return room[: len(data)]

    def _checked_filters(self, plan: Any) -> list[int]:
        chunked = plan.get_layout() == h5py.h5d.CHUNKED and not plan.get_external_count()
        self._require(chunked, "is not stored in chunks inside the file")
        filters = [plan.get_filter(index)[0] for index in range(plan.get_nfilters())]
        self._require(filters in ([_DEFLATE], [_NBIT, _DEFLATE]), "needs deflate and at most N-bit")
        return filters

    def _check_sizes(self, dimensions: int) -> None:
        shape, chunk = self.shape, self.chunk_shape
        self._require(len(shape) == len(chunk) == dimensions, "has the wrong dimensions")
        if self.bits:
            is_supported = self.bits in (1, 4) and self.dtype == np.uint8 and dimensions == 3
            self._require(is_supported, "has an unsupported precision")
            self._require(self._stored.get_type().get_offset() == 0, "has a bit offset")
        row_of_chunks = math.prod(map(max, chunk, (0, *shape[1:]))) * self.dtype.itemsize
        fits = min(chunk) > 0 and row_of_chunks <= MAX_CHUNK_BYTES
        self._require(fits, f"has chunks of more than {MAX_CHUNK_BYTES >> 20} MiB")

    def _gather(self, chunk_at: Any, start: int, stop: int) -> NDArray[Any]:
        self._require(0 <= start < stop <= self.length, f"has no row {stop - 1}")
        step = self.chunk_shape[0]
        parts: list[NDArray[Any]] = [
            chunk_at(first)[max(start - first, 0) : stop - first]
            for first in range(start - start % step, stop, step)
        ]
        return parts[0] if len(parts) == 1 else np.concatenate(parts)

    def _decode_frames(self, first: int) -> Packed:
        frames, *shape = self.chunk_shape
        return split_frames(self._inflated(first, 0, 0), math.prod(shape) * self.bits, frames)

    def _decode_rows(self, first: int) -> NDArray[Any]:
        if self.whole_rows:
            return self._values(first, *(0 for _ in self.shape[1:]))
        rows = np.empty((self.chunk_shape[0], *self.shape[1:]), self.dtype)
        sides = self.chunk_shape[1:]
        for corner in product(*map(range, (0,) * len(sides), self.shape[1:], sides)):
            tile = rows[:, *(slice(at, at + n) for at, n in zip(corner, sides, strict=True))]
            tile[...] = self._values(first, *corner)[tuple(map(slice, tile.shape))]
        return rows

    def _values(self, *corner: int) -> NDArray[Any]:
        data = self._inflated(*corner)
        if self.bits:
            data = unpack(data[np.newaxis], self.bits, (1, math.prod(self.chunk_shape)))
        return data.view(self.dtype).reshape(self.chunk_shape)

    def _chunk_bytes(self) -> int:
        values = math.prod(self.chunk_shape)
        return values * self.bits // 8 + 1 if self.bits else values * self.dtype.itemsize

    def _inflated(self, *corner: int) -> NDArray[np.uint8]:
        size, inflater = self._chunk_bytes(), igzip_lib.IgzipDecompressor(igzip_lib.DECOMP_ZLIB)
        data = b""
        with suppress(igzip_lib.IsalError):  # type: ignore[arg-type]  # isal's stub is wrong.
            data = inflater.decompress(self.deflated(*corner).data, size + 1)
        self._require(len(data) == size and inflater.eof, f"is damaged at row {corner[0]}")
        return np.frombuffer(data, np.uint8)

    def _require(self, condition: bool, otherwise: str) -> None:
        if not condition:
            raise self._container.unreadable(f"/{self.name} {otherwise}")
