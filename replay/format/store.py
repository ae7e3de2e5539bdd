"""A replay's content exactly as stored, whether or not it is right."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, suppress
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

import msgspec
import numpy as np

from ...kernels import AnyFamily, Grid, InputError
from ...kernels.evidence import LazyArrays
from ...kernels.grid import small_integers
from ...kernels.packing import OCCUPANCY, Packed, pack
from ..errors import DamagedReplay, ForeignFile, Problem, UnreadableReplay
from .block import Block
from .configs import StoredConfigs
from .hdf5_reading import Container, Dataset
from .schema import (
    ARRAY_DIGESTS,
    CARRYING_VERSION,
    COLUMNS,
    ENTRY,
    FORMAT,
    MAX_FRAMES,
    PLAIN_VERSION,
    Digests,
    Entries,
    Header,
    array_path,
    frames_per_chunk,
    has_array_digests,
)

_ENTRIES_AT_ONCE = 1 << 14
_OTHER_CONTENTS = (
    *("evidence", "frames", "matchings"),
    *("configs", "configs/text", "configs/offsets", "configs/checksums"),
    *(f"@{name}" for name in (*Header.__struct_fields__, "digest", "producer", "open_plane")),
)


class Store(AbstractContextManager["Store"]):
    """Decodes the datasets and checks nothing more. `Replay` is the reader of frames."""

    def __init__(
        self, path: str | Path, unfinished: bool = False, family: AnyFamily | None = None
    ) -> None:
        """`family` is used in place of the one that the file names or carries."""
        self.path = Path(path)
        self._container = Container(self.path, unfinished)
        try:
            self.header = self._read_header()
            self.configs = StoredConfigs(self._container, self.header, family)
            self.family = self.configs.family
            self._read_other_attributes()
            self._find_datasets()
            self.lengths = self._checked_lengths()
        except BaseException:
            self.close()
            raise
        self.frames = min(self.lengths.values())
        """The frames that every dataset holds."""
        self._recent_entries = lru_cache(maxsize=4)(self._read_entries)

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self._container.close()

    @property
    def file_size(self) -> int:
        return self._container.file_size

    def damaged(self, problem: Problem) -> DamagedReplay:
        return DamagedReplay(self.path, problem)

    def refuse(self, problems: Iterable[Problem]) -> None:
        """Raise the first problem of the earliest frame, if there are any."""
        if first := min(problems, key=lambda problem: problem.frame or 0, default=None):
            raise self.damaged(first)

    def entries(self, start: int, stop: int) -> Entries:
        """Those of frames `start` to `stop`. Most requests fall in a chunk that was just read."""
        size = min(self._columns["generation"].chunk_shape[0], _ENTRIES_AT_ONCE)
        first = start - start % size
        last = min(first + size, self.frames)
        if 0 <= start < stop <= last:
            return self._recent_entries(first, last)[start - first : stop - first].copy()
        return self._read_entries(start, stop)

    def all_entries(self) -> Iterator[tuple[int, Entries]]:
        """Every entry, in pieces of bounded size, each with its first frame's index."""
        for start in range(0, self.frames, _ENTRIES_AT_ONCE):
            yield start, self.entries(start, min(start + _ENTRIES_AT_ONCE, self.frames))

    def generation(self, frame: int) -> int:
        return int(self._columns["generation"].read(frame, frame + 1)[0])

    def frames_before(self, generation: int) -> int:
        return bisect_left(range(self.frames), generation, key=self.generation)

    def frames_through(self, generation: int) -> int:
        return bisect_right(range(self.frames), generation, key=self.generation)

    def frames_covering(self, first: int, last: int) -> tuple[int, int]:
        """The range of frames that holds these generations or ends their gaps."""
        stop = max(self.frames_through(last), self.frames_before(last) + 1)
        return self.frames_before(first), min(stop, self.frames)

    def all_digests(self, stop: int) -> Iterator[Digests]:
        """Those of the frames before `stop`, in pieces of bounded size."""
        for start in range(0, stop, _ENTRIES_AT_ONCE):
            yield self.digests(range(start, stop)[:_ENTRIES_AT_ONCE])

    def digests(self, frames: range) -> Digests:
        return self._digests.read(frames.start, frames.stop)

    def array_digests(self, frames: range) -> dict[str, Digests]:
        """Those of each array, which only a board that `has_array_digests` stores."""
        digests = self._array_digests.read(frames.start, frames.stop).swapaxes(0, 1)
        return dict(zip(sorted(self.expected_arrays), digests, strict=True))

    def blocks(self, start: int = 0, stop: int | None = None) -> Iterator[Block]:
        """Frames `start` to `stop`, cut at chunks and configs. Arrays are read on first use."""
        stop, step = self.frames if stop is None else stop, frames_per_chunk(self.grid)
        while start < stop:
            entries = self.entries(start, min(stop, start - start % step + step))
            changes = np.flatnonzero(entries["config"][1:] != entries["config"][:-1]) + 1
            for first, last in pairwise([0, *changes.tolist(), len(entries)]):
                yield self._block(start + first, entries[first:last])
            start += len(entries)

    def block(self, frame: int) -> Block:
        return self._block(frame, self.entries(frame, frame + 1))

    def packed(self, name: str, start: int, stop: int) -> Packed:
        dataset, bits = self._arrays[name], self.family.arrays[name]
        if dataset.bits == bits and dataset.whole_rows:
            return dataset.packed(start, stop)
        try:
            return pack(small_integers(dataset.read(start, stop), bits, name), bits)
        except InputError as error:
            raise self.damaged(Problem(error.cause, array=name)) from None

    def has_additions(self) -> bool:
        """Whether it holds anything that a file written by this release would not."""
        return (
            self.header.version > (CARRYING_VERSION if self.configs.carrier else PLAIN_VERSION)
            or self._container.has_more_than({*self.lengths, *_OTHER_CONTENTS})
            or self.configs.have_unknown_keys(self.grid)
        )

    def _read_entries(self, start: int, stop: int) -> Entries:
        entries = np.empty(stop - start, ENTRY)
        for name, column in self._columns.items():
            entries[name] = column.read(start, stop)
        return entries

    def _read_other_attributes(self) -> None:
        attribute = self._container.attribute
        self.digest, self.open_plane = str(attribute("digest")), attribute("open_plane") == 1
        self.producer = "unknown"
        with suppress(UnreadableReplay):  # Nothing depends on it.
            self.producer = str(attribute("producer") or self.producer)

    def _find_datasets(self) -> None:
        container = self._container
        found = {name: container.find(array_path(name), "u1", 3) for name in self.family.evidence}
        self._arrays = {OCCUPANCY: container.dataset(OCCUPANCY, "u1", 3)}
        self._arrays |= {name: dataset for name, dataset in found.items() if dataset}
        self.array_names = tuple(self._arrays)
        is_recorded = self.header.origin == "recorded"
        self.expected_arrays = tuple(self.family.arrays) if is_recorded else self.array_names
        """Only an imported replay may lack some."""
        self._columns = {n: container.dataset(f"frames/{n}", ENTRY[n], 1) for n in COLUMNS}
        self._digests = container.dataset("frames/digest", "u1", 2)
        _, height, width = self._arrays[OCCUPANCY].shape
        try:
            self.grid = Grid(width, height)
        except InputError as error:
            raise container.unreadable(error.cause) from None
        if has_array_digests(self.grid):
            self._array_digests = container.dataset(f"frames/{ARRAY_DIGESTS}", "u1", 3)

    def _checked_lengths(self) -> dict[str, int]:
        """The length of each dataset that has a row a frame, once its shape is found right."""
        shapes: dict[Dataset, tuple[int, ...]]
        shapes = {**dict.fromkeys(self._arrays.values(), self.grid.shape), self._digests: (32,)}
        if has_array_digests(self.grid):
            shapes[self._array_digests] = len(self.expected_arrays), 32
        for dataset, shape in shapes.items():
            if dataset.shape[1:] != shape:
                raise self._container.unreadable(f"/{dataset.name} has shape {dataset.shape}")
        lengths = {dataset.name: dataset.length for dataset in (*shapes, *self._columns.values())}
        if max(lengths.values()) > MAX_FRAMES:
            raise self._container.unreadable(f"it claims more than {MAX_FRAMES:,} frames")
        return lengths

    def _read_header(self) -> Header:
        attribute = self._container.attribute
        if attribute("format") != FORMAT:
            raise ForeignFile(
                f"{self.path} is an HDF5 file but not a replay; make one with lifereplay record"
            )
        version = attribute("version")
        if isinstance(version, list) and version and version[0] != PLAIN_VERSION[0]:
            raise ForeignFile(
                f"{self.path} uses replay format {'.'.join(map(str, version))}, and this release "
                f"reads format {PLAIN_VERSION[0]}; upgrade lifereplay"
            )
        try:
            return msgspec.convert(
                {key: attribute(key) for key in Header.__struct_fields__}, Header
            )
        except msgspec.ValidationError as error:
            raise self._container.unreadable(f"a root attribute is invalid ({error})") from None

    def _block(self, start: int, entries: Entries) -> Block:
        stop = start + len(entries)
        whole_chunks = [
            name
            for name, bits in self.family.arrays.items()
            if (dataset := self._arrays.get(name))
            and (dataset.bits, dataset.chunk_shape) == (bits, (len(entries), *self.grid.shape))
            and start % len(entries) == 0
        ]
        return Block(
            self.family,
            self.configs.at(int(entries["config"][0]), self.grid),
            entries,
            LazyArrays(self.array_names, lambda name: self.packed(name, start, stop)),
            start,
            LazyArrays(whole_chunks, lambda name: self._arrays[name].deflated(start, 0, 0)),
        )
