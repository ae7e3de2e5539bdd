"""Streams frames into a replay file, so that a kill at any moment keeps every commit."""

import hashlib
import os
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

import h5py
import msgspec
import numpy as np

from ...kernels import InputError, Matching, Settings
from ...kernels.engine.threads import start_thread
from ..errors import OutputError
from ..files.output import sync_early
from ..files.threads import WORKERS, submit
from ..version import VERSION
from .block import Block
from .chunks import Chunk, FilePlan, encode, unread_chunk
from .hdf5_writing import Sink, deflate, deflate_without_shrinking, hdf5_writes
from .schema import (
    ARRAY_DIGESTS,
    CHECKSUMMED,
    COLUMNS,
    ENTRY,
    EVENTS,
    FORMAT,
    MAX_FRAMES,
    Config,
    Header,
    array_path,
    has_array_digests,
)
from .store import Store

# Commits fall on frame counts, not on the clock, so that equal runs give equal bytes.
_CHUNKS_PER_COMMIT = 8
# A larger one shrinks by only a sixth, and would take every reader four times as long to inflate.
_MOST_CELLS_OF_A_SHRUNK_MATCHING = 1 << 23


class Writer:
    """Takes frames in order. Other threads make, hash and deflate them."""

    def __init__(self, file: h5py.File, plan: FilePlan) -> None:
        self._file, self.plan = file, plan
        self._chunk_frames = plan.chunk_frames
        self.frames = self.committed = 0
        self._config: Config | None = None
        self._pieces: list[Callable[[], Block]] = []
        self._encoding: deque[Callable[[], Chunk]] = deque()
        """For each chunk that is not yet stored, what waits for it and gives it."""
        self._uncommitted: list[Chunk] = []
        self._run_digest = hashlib.sha256()
        self._path, self._syncing = Path(file.filename), threading.Lock()
        self._has_failed = False
        self._create_datasets()
        for name, value in msgspec.structs.asdict(self._header()).items():
            file.attrs[name] = np.bytes_(value.encode()) if isinstance(value, str) else value
        file.attrs["digest"] = np.bytes_("0" * 64)
        file.attrs["producer"] = np.bytes_(f"lifereplay {VERSION}")
        if plan.open_plane:
            file.attrs["open_plane"] = 1
        file.swmr_mode = True

    @property
    def room(self) -> int:
        """The most frames that the next `add` may bring."""
        return self._chunk_frames - self.frames % self._chunk_frames

    def configure(self, settings: Settings, matching: Matching | None) -> Config:
        """Set what is in force for the frames that follow."""
        current = self._config
        if matching and not (current and current.matching == matching):
            is_large = len(matching.partners) > _MOST_CELLS_OF_A_SHRUNK_MATCHING
            shrink = deflate_without_shrinking if is_large else deflate
            with self._storing():
                self._matchings.append_chunk(shrink(matching.partners.astype("<u4", copy=False)), 1)
        row = self._matchings.length - 1 if matching else None
        config = Config.of(settings, matching, row, self.plan.carried)
        if current and config.text == current.text:
            return current
        with self._storing():
            self._texts.append(np.frombuffer(config.text, np.uint8))
            self._offsets.append([self._texts.length] if current else [0, self._texts.length])
            self._checksums.append([config.checksums()])
        self._config = config
        return config

    def add(self, frames: int, make: Callable[[], Block]) -> None:
        """Append that many frames, which another thread will get by calling `make`."""
        config, row, arrays = self._config, self._checksums.length - 1, self.plan.arrays
        assert config and 0 < frames <= self.room
        require_room(self.frames + frames)
        self._pieces.append(lambda: make().stored_as(row, config, arrays))
        self.frames += frames
        if self.frames % self._chunk_frames == 0:
            self._encode_pieces(backlog=WORKERS + 1)

    def copy(self, block: Block) -> None:
        """Append frames of another replay, under their own settings."""
        if block.config is not self._config:
            self.configure(block.config.settings, block.config.matching)
        done = 0
        while frames := min(self.room, len(block) - done):
            self.add(frames, partial(block.part, done, done + frames))
            done += frames

    def copy_unread(self, block: Block, source: Store) -> bool:
        """Copy a stored block without inflating it, if it would be stored here exactly as it is."""
        config, its = self._config, block.config
        is_whole = len(block) == self._chunk_frames == self.room
        if not (config and is_whole and set(block.deflated) == set(self.plan.arrays)):
            return False
        is_same = (config.text, config.matching_digest) == (its.text, its.matching_digest)
        if not (is_same and block.entries["config"][0] == self._checksums.length - 1):
            return False
        # Not on other threads: they would only take turns at HDF5's lock.
        self._encoding.append(partial(unread_chunk, block, source))
        self.frames += len(block)
        self._encode_pieces(backlog=WORKERS + 1)
        return True

    def commit_all(self) -> None:
        """Commit every frame so far, or those before one that cannot be made. None may follow."""
        try:
            self._encode_pieces(backlog=0)
        finally:
            self._commit()

    def finish(self) -> None:
        """Commit the rest, store the count of frames and the run digest, and close the file."""
        self.commit_all()
        digest = self._header().run_digest(self._run_digest)
        with self._storing():
            self._file.attrs.modify("frames", self.frames)
            self._file.attrs.modify("digest", np.bytes_(digest))
            self._file.flush()
            self._file.close()

    @contextmanager
    def _storing(self) -> Iterator[None]:
        """Change the file. After one change has failed, a later one could commit wrong frames."""
        if self._has_failed:
            raise OutputError(f"cannot go on writing {self._path} after an error", "start again")
        self._has_failed = True
        with hdf5_writes(self._path):
            yield
        self._has_failed = False

    def _header(self) -> Header:
        plan = self.plan
        return Header(FORMAT, plan.version, plan.family.name, plan.stride, plan.origin, self.frames)

    def _create_datasets(self) -> None:
        file, plan, bits = self._file, self.plan, self.plan.family.arrays
        for group in ("evidence", "frames", "configs"):
            file.create_group(group)
        chunk = self._chunk_frames, *plan.grid.shape
        rows = self._chunk_frames * _CHUNKS_PER_COMMIT
        self._arrays = {n: Sink(file, array_path(n), "u1", chunk, bits[n]) for n in plan.arrays}
        types = {name: ENTRY[name] for name in COLUMNS}
        types["event"] = h5py.enum_dtype({name: n for n, name in enumerate(EVENTS)}, "u1")
        self._columns = {n: Sink(file, f"frames/{n}", dtype, (rows,)) for n, dtype in types.items()}
        if has_array_digests(plan.grid):
            shape = rows, len(plan.arrays), 32
            self._columns[ARRAY_DIGESTS] = Sink(file, f"frames/{ARRAY_DIGESTS}", "u1", shape)
        self._digests = Sink(file, "frames/digest", "u1", (rows, 32))
        self._texts = Sink(file, "configs/text", "u1", (1024,))
        self._offsets = Sink(file, "configs/offsets", "<u8", (16,))
        self._checksums = Sink(file, "configs/checksums", "<u4", (16, len(CHECKSUMMED)))
        if plan.family.matched:
            self._matchings = Sink(file, "matchings", "<u4", (1, plan.grid.cells))

    def _encode_pieces(self, backlog: int) -> None:
        """Start encoding what was added, and store chunks until only `backlog` are waiting."""
        if self._pieces:
            self._encoding.append(submit(partial(encode, self.plan, self._pieces)).result)
            self._pieces = []
        while len(self._encoding) > backlog:
            chunk = self._encoding[0]()  # One that failed stays, so none can pass it.
            with self._storing():
                for name, sink in self._arrays.items():
                    sink.append_chunk(chunk.arrays[name], len(chunk.digests))
                self._uncommitted.append(chunk._replace(arrays={}))
                self._encoding.popleft()
            if len(self._uncommitted) == _CHUNKS_PER_COMMIT:
                self._commit()

    def _commit(self) -> None:
        """Make the stored chunks recoverable. Their digests mark that, and so are written last."""
        if not self._uncommitted:
            return
        chunks = self._uncommitted
        digests = np.concatenate([chunk.digests for chunk in chunks])
        with self._storing():
            for name, sink in self._columns.items():
                sink.append(np.concatenate([chunk.columns[name] for chunk in chunks]))
            self._file.flush()
            self._digests.append(digests)
            self._file.flush()
            self._run_digest.update(digests.data)
            self.committed, self._uncommitted = self._digests.length, []
        # Windows could neither sync through a second handle nor rename the file while it is open.
        if os.name == "posix" and self._syncing.acquire(blocking=False):
            start_thread(self._sync)

    def _sync(self) -> None:
        sync_early(self._path)
        self._syncing.release()


def require_room(frames: int) -> None:
    if frames > MAX_FRAMES:
        raise InputError(
            f"a replay holds at most {MAX_FRAMES:,} frames; take fewer Steps or use --every"
        )


@contextmanager
def writing(partial_path: Path, plan: FilePlan) -> Iterator[Writer]:
    """Write the file that `staged_output` will publish."""
    with hdf5_writes(partial_path):
        # v110 checksums all metadata, and HDF5 1.10 can still read it.
        # The chunk cache stays off: with it on, a full disk crashes HDF5.
        file = h5py.File(partial_path, "w", libver=("v110", "v110"), locking=False, rdcc_nbytes=0)
    try:
        with hdf5_writes(partial_path):
            writer = Writer(file, plan)
        yield writer
        writer.finish()
    except BaseException:
        with suppress(Exception):  # It would only hide the first error.
            file.close()
        raise
