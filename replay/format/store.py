"""A replay's content exactly as stored, whether or not it is right."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

import msgspec
import numpy as np

from ...kernels import AnyFamily, Grid, InputError, Matching
from ...kernels.errors import cause_of
from ...kernels.evidence import LazyArrays
from ...kernels.grid import small_integers
from ...kernels.packing import OCCUPANCY, Packed, pack
from ...kernels.portable.carrying import Carrier
from ..errors import DamagedReplay, ForeignFile, Problem, UnreadableReplay
from ..files.threads import submit
from .block import Block
from .hdf5_reading import Container, Dataset
from .schema import (
    ARRAY_DIGESTS,
    CARRYING_VERSION,
    CHECKSUMMED,
    ENTRY,
    FORMAT,
    MAX_CARRYING_CONFIG_BYTES,
    MAX_CONFIG_BYTES,
    MAX_FRAMES,
    PLAIN_VERSION,
    Config,
    Digests,
    Entries,
    Header,
    array_path,
    frames_per_chunk,
    has_array_digests,
)
from .stored_rule import carrier_of, decoded_config, is_carrying, named_family

_ENTRIES_AT_ONCE = 1 << 14


class Store:
    """Decodes the datasets and checks nothing more. `Replay` is the reader of frames."""

    def __init__(
        self, path: str | Path, unfinished: bool = False, family: AnyFamily | None = None
    ) -> None:
        """`family` is used in place of the one that the file names or carries."""
        self.path = Path(path)
        self._container = Container(self.path, unfinished)
        try:
            self._read_layout(family)
        except BaseException:
            self.close()
            raise
        self.config = lru_cache(maxsize=2)(self._read_config)
        self._matching = lru_cache(maxsize=1)(self._read_matching)

    def __enter__(self) -> "Store":
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self._container.close()

    @property
    def file_size(self) -> int:
        return self._container.file_size

    def damaged(self, problem: Problem) -> DamagedReplay:
        return DamagedReplay(self.path, problem)

    def refuse(self, problems: Sequence[Problem]) -> None:
        """Raise the first, if there are any."""
        if problems:
            raise self.damaged(problems[0])

    def entries(self, start: int, stop: int) -> Entries:
        entries = np.empty(stop - start, ENTRY)
        for name, column in self._columns.items():
            entries[name] = column.read(start, stop)
        return entries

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
        assert self._array_digests, "only a board that `has_array_digests` stores them"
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
            raise self.damaged(Problem(cause_of(error), array=name)) from None

    def altered_settings(self, row: int) -> list[str]:
        """Which of a config's rules, topology and matching no longer fit their checksums."""
        stored = self._container.find("configs/checksums", "<u4", 2)
        if stored is None or stored.shape[1] != len(CHECKSUMMED) or row >= stored.length:
            return []
        pairs = zip(stored.read(row, row + 1)[0], self.config(row).checksums(), strict=True)
        return [name for name, (was, now) in zip(CHECKSUMMED, pairs, strict=True) if was != now]

    def has_additions(self) -> bool:
        """Whether it holds anything that a file written by this release would not."""
        known = {*self.lengths, "evidence", "frames", "configs", "matchings"}
        known |= {"configs/text", "configs/offsets", "configs/checksums"}
        known |= {
            f"@{name}" for name in (*Header.__struct_fields__, "digest", "producer", "open_plane")
        }
        carrying, rows = self.carrier is not None, range(self._offsets.length - 1)
        return (
            self.header.version > (CARRYING_VERSION if carrying else PLAIN_VERSION)
            or self._container.has_more_than(known)
            or any(self.config(row).has_unknown_keys(carrying) for row in rows)
        )

    def _read_layout(self, family: AnyFamily | None) -> None:
        container = self._container
        self.header = self._read_header()
        self._texts = container.dataset("configs/text", "u1", 1)
        self._offsets = container.dataset("configs/offsets", "<u8", 1)
        self.carrier: Carrier | None = None
        """What holds the rule, if the frames are read with one that the file carries."""
        self.family = family or self._read_family()
        self.digest = str(container.attribute("digest"))
        self.open_plane = container.attribute("open_plane") == 1
        self.producer = "unknown"
        with suppress(UnreadableReplay):  # Nothing depends on it.
            self.producer = str(container.attribute("producer") or self.producer)
        found = {name: container.find(array_path(name), "u1", 3) for name in self.family.evidence}
        self._arrays = {OCCUPANCY: container.dataset(OCCUPANCY, "u1", 3)}
        self._arrays |= {name: dataset for name, dataset in found.items() if dataset}
        self.array_names = tuple(self._arrays)
        is_recorded = self.header.origin == "recorded"
        self.expected_arrays = tuple(self.family.arrays) if is_recorded else self.array_names
        """Only an imported replay may lack some."""
        self._columns = {
            name: container.dataset(f"frames/{name}", ENTRY[name], 1) for name in ENTRY.names or ()
        }
        self._digests = container.dataset("frames/digest", "u1", 2)

        _, height, width = self._arrays[OCCUPANCY].shape
        try:
            self.grid = Grid(width, height)
        except InputError as error:
            raise container.unreadable(cause_of(error)) from None
        shapes: dict[Dataset, tuple[int, ...]] = dict.fromkeys(
            self._arrays.values(), (height, width)
        )
        shapes[self._digests] = (32,)
        self._array_digests: Dataset | None = None
        if has_array_digests(self.grid):
            self._array_digests = container.dataset(f"frames/{ARRAY_DIGESTS}", "u1", 3)
            shapes[self._array_digests] = len(self.expected_arrays), 32
        for dataset, shape in shapes.items():
            if dataset.shape[1:] != shape:
                raise container.unreadable(f"/{dataset.name} has shape {dataset.shape}")
        per_frame = (*shapes, *self._columns.values())
        self.lengths = {dataset.name: dataset.length for dataset in per_frame}
        self.frames = min(self.lengths.values())
        """The frames that every dataset holds."""
        if max(self.lengths.values()) > MAX_FRAMES:
            raise container.unreadable(f"it claims more than {MAX_FRAMES:,} frames")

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

    def _read_family(self) -> AnyFamily:
        if is_carrying(self.header):
            with self._config_text(0) as text:
                self.carrier = carrier_of(self.header, text)
            return self.carrier.family
        try:
            return named_family(self.header)
        except InputError as error:
            raise ForeignFile(f"{self.path}: {error.cause}", error.remedy) from None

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
            self.config(int(entries["config"][0])),
            entries,
            LazyArrays(self.array_names, lambda name: self.packed(name, start, stop)),
            start,
            LazyArrays(whole_chunks, lambda name: self._arrays[name].deflated(start, 0, 0)),
        )

    @contextmanager
    def _config_text(self, row: int) -> Iterator[bytes]:
        """Whatever is found wrong with it inside the block is damage."""
        limit = MAX_CARRYING_CONFIG_BYTES if is_carrying(self.header) else MAX_CONFIG_BYTES
        try:
            if row + 2 > self._offsets.length:
                raise InputError("it is not in /configs")
            start, stop = self._offsets.read(row, row + 2).tolist()
            if not 0 < stop - start <= limit:
                raise InputError(f"its text is not 1 to {limit} bytes long")
            yield self._texts.read(start, stop).tobytes()
        except (ValueError, msgspec.DecodeError, RecursionError) as error:
            message = f"config {row} (rules, topology, size) is invalid: {cause_of(error)}"
            raise self.damaged(Problem(message)) from None

    def _read_config(self, row: int) -> Config:
        with self._config_text(row) as text:
            stored, rules = decoded_config(text, self.family, self.carrier)
            settings = stored.settings(self.family, rules)
            if settings.grid.shape != self.grid.shape:
                raise InputError(f"its size is {settings.grid} but the arrays are {self.grid}")
            if self.family.matched == (stored.matching is None):
                raise InputError(f"its matching does not suit {self.family.title}")
        matching = None if stored.matching is None else self._matching(stored.matching)
        return Config(text, settings, matching, stored.matching)

    def _read_matching(self, row: int) -> Matching:
        matchings = self._container.find("matchings", "<u4", 2)
        if matchings is None or matchings.shape[1] != self.grid.cells or row >= matchings.length:
            raise self.damaged(Problem(f"matching {row} is missing", array="matching"))
        matching = Matching(matchings.read(row, row + 1)[0], self.grid.width)
        if has_array_digests(self.grid):  # It is hashed while the caller checks its pairs.
            submit(lambda: matching.digest)
        return matching
