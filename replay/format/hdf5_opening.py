"""Opens an HDF5 file for reading, or says why it cannot be opened."""

import errno
import os
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import IO

import h5py

from ..errors import ForeignFile, UnreadableReplay
from ..files.kinds import is_lfs_pointer, not_fetched, superblock_offset
from ..files.locks import is_being_written
from ..files.output import PARTIAL, partial_of, quoted
from ..files.pipes import is_pipe, seekable_copy
from .unfinished import AsIfClosed, is_open_for_writing

# h5py maps HDF5's error codes onto all of these.
HDF5_ERRORS = (OSError, KeyError, ValueError, TypeError, RuntimeError, OverflowError)
# What NFS and Lustre answer to `flock`. The last is Linux's own ENOTSUPP, which Python lacks.
NO_LOCKS = errno.ENOLCK, errno.ENOSYS, errno.ENOTSUP, 524
LOCKS_DEMANDED = "this filesystem has no locks", "unset HDF5_USE_FILE_LOCKING, which demands them"


def open_hdf5(path: Path, unfinished: bool) -> tuple[h5py.File, IO[bytes] | None]:
    """The open file, and the stream that it is read through, if any, for the caller to close."""
    stream = _copy_of_pipe(path) if is_pipe(path) else None
    if not (stream or os.path.isfile(path)):
        raise _absent(path)
    try:
        stream = AsIfClosed(path) if unfinished else stream
        _require_finished_hdf5(path, nullcontext(stream) if stream else path.open("rb"), unfinished)
        return _opened(stream or path), stream
    except (UnreadableReplay, *HDF5_ERRORS) as error:
        if stream:
            stream.close()
        if isinstance(error, UnreadableReplay):
            raise
        raise _unopened(path, error) from error


def unreadable(path: Path, reason: str) -> UnreadableReplay:
    return UnreadableReplay(
        f"{path} cannot be read as a replay: {reason}", "restore it or record it again"
    )


def unfinished_replay(path: Path, partial: Path) -> UnreadableReplay:
    if is_being_written(partial):
        return UnreadableReplay(f"{path} is still being recorded", "wait until that has finished")
    rescue = f"rescue its frames with lifereplay recover {quoted(partial)}"
    return UnreadableReplay(f"{path} is unfinished, and its writer has stopped", rescue)


def _opened(source: Path | IO[bytes]) -> h5py.File:
    try:
        # HDF5 lets a process open a file twice only with equal locking, so keep h5py's.
        return h5py.File(source, "r", rdcc_nbytes=0)
    except OSError as error:
        if error.errno not in NO_LOCKS:
            raise
    return h5py.File(source, "r", rdcc_nbytes=0, locking=False)


def _require_finished_hdf5(
    path: Path, reading: AbstractContextManager[IO[bytes]], unfinished: bool
) -> None:
    with reading as file:
        offset = superblock_offset(file)
        file.seek(offset or 0)
        start = file.read(64)
    if is_lfs_pointer(start):
        raise ForeignFile(*not_fetched(path))
    if offset is None:
        raise UnreadableReplay(
            f"{path} is not a replay (not an HDF5 file)", "make one with lifereplay record"
        )
    if unfinished or not is_open_for_writing(start):
        return
    if path.suffix == PARTIAL:
        raise unfinished_replay(path, path)
    raise ForeignFile(
        f"another program is writing {path}, or died while it did",
        f"close it there, or rename it to {path.name}{PARTIAL} and run lifereplay recover on that",
    )


def _absent(path: Path) -> UnreadableReplay:
    if os.path.isfile(partial := partial_of(path)):
        return unfinished_replay(path, partial)
    reason = "is not a file" if os.path.exists(path) else "does not exist"
    return UnreadableReplay(f"{path} {reason}", "give the path of a replay")


def _unopened(path: Path, error: Exception) -> UnreadableReplay:
    """The error to report when HDF5 fails to open `path`.

    It is a `ForeignFile` where the trouble is not in the file, so that nobody replaces it.
    """
    if isinstance(error, PermissionError):
        return ForeignFile(f"{path} may not be read", "check its permissions")
    if isinstance(error, BlockingIOError):
        return ForeignFile(f"another program is writing {path}", "close it there first")
    if isinstance(error, OSError) and error.errno in NO_LOCKS:
        return ForeignFile(f"cannot read {path}: {LOCKS_DEMANDED[0]}", LOCKS_DEMANDED[1])
    if isinstance(error, OSError) and error.errno and error.errno != errno.EINVAL:
        return ForeignFile(f"cannot read {path}: {os.strerror(error.errno)}", "try again")
    return unreadable(path, f"it is damaged or cut short ({error})")


def _copy_of_pipe(path: Path) -> IO[bytes]:
    try:
        copy = seekable_copy(path)
    except OSError as error:
        raise UnreadableReplay(
            f"cannot copy {path} to a temporary file: {error.strerror}; save it as a file first"
        ) from error
    if not os.fstat(copy.fileno()).st_size:
        copy.close()
        raise UnreadableReplay(f"nothing came through {path}; check the command that feeds it")
    return copy
