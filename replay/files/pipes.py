"""Input from a pipe or standard input, copied to a nameless file so that it can seek."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import IO

from .kinds import HDF5_SIGNATURE

STANDARD_INPUT = Path("-")
_HEAD_BYTES = 1 << 24

_copies: ContextVar[dict[Path, IO[bytes]]] = ContextVar("copies")


def is_pipe(path: Path) -> bool:
    try:
        return path == STANDARD_INPUT or path.is_fifo()
    except OSError:  # A name that is too long, or a folder that we may not enter.
        return False


def open_input(path: Path) -> IO[bytes]:
    """Open a file for reading; `-` is standard input, which stays open afterwards."""
    if path == STANDARD_INPUT:
        return open(sys.stdin.fileno() if sys.stdin else 0, "rb", closefd=False)
    return path.open("rb")


@contextmanager
def keeping_pipes() -> Iterator[None]:
    """Within the block, opening a pipe again gives what it held the first time."""
    if _copies.get(None) is not None:
        yield
        return
    token = _copies.set({})
    try:
        yield
    finally:
        for copy in _copies.get().values():
            copy.close()
        _copies.reset(token)


def seekable_copy(path: Path) -> IO[bytes]:
    """All that a pipe holds, as a file for the caller to close.

    Only the start is copied if HDF5's signature is not in it: such a stream may never end.
    """
    import shutil
    import tempfile

    with keeping_pipes():
        copies = _copies.get()
        if path not in copies:
            with open_input(path) as pipe, tempfile.TemporaryFile() as copy:
                head = b"" if pipe.isatty() else pipe.read(_HEAD_BYTES)
                copy.write(head)
                if HDF5_SIGNATURE in head:
                    shutil.copyfileobj(pipe, copy)
                copies[path] = _duplicate(copy)
        return _duplicate(copies[path])


def _duplicate(file: IO[bytes]) -> IO[bytes]:
    """Another handle on an open file. It is unbuffered, since the two share one position."""
    return os.fdopen(os.dup(file.fileno()), "rb", buffering=0)
