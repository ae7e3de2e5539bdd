"""Another program's file or stream: which form it has, and the values that it holds."""

import io
import re
import shutil
import tempfile
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, Literal, TypeAlias

import numpy as np

from ...kernels import Cells, InputError
from ..files.kinds import HDF5_SIGNATURE, is_lfs_pointer, not_fetched
from ..files.pipes import STANDARD_INPUT, open_input
from .array_files import Shape, appended_arrays, zipped_arrays
from .json_values import json_values
from .text_boards import text_records

Form: TypeAlias = Literal["npy", "npz", "json", "text", "raw"]

_HEAD_BYTES, _RAW_BYTES_AT_ONCE = 1 << 16, 1 << 19
# With any comment or fence before it, so that the error is about JSON. `[gen 1]` is a heading.
_JSON_START = re.compile(r"(?:(?://|#|```).*+\s*+)*+(?:\{|\[\s*+(?:[^a-zA-Z]|true|false|\Z))")
_REFUSED = {
    (HDF5_SIGNATURE,): "is HDF5; give a replay to verify as it is, or save the boards with np.save",
    (b"\x1f\x8b",): "is gzipped; unpack it, or pipe it in: zcat FILE | lifereplay import - ...",
    (b"\xff\xfe", b"\xfe\xff"): "is UTF-16 text; save it as UTF-8",
}


class Incoming:
    """An open input, to be read once. Its content decides its form, whatever it is called."""

    def __init__(self, file: IO[bytes], label: str) -> None:
        self.label, self._head = label, file.read(_HEAD_BYTES)
        self.form = _form(self._head, label)
        if file.seekable():
            file.seek(-len(self._head), io.SEEK_CUR)
        raw: Any = file if file.seekable() else _Rewound(self._head, file)
        self.file = io.BufferedReader(raw)

    def text(self) -> IO[str]:
        return io.TextIOWrapper(self.file, encoding="utf-8-sig", errors="replace")

    def values(self, shape: Shape | None) -> Generator[Any]:
        """What it holds, in order: arrays, lists, or mappings from names to those.

        `shape` is that of a board, if it is known.
        """
        if self.form == "npy":
            yield from appended_arrays(self.file, self.label)
        elif self.form == "npz":
            with _seekable(self.file) as file, zipped_arrays(file, self.label) as arrays:
                yield arrays
        elif self.form == "raw":
            yield from self._raw_boards(shape)
        else:
            with self.text() as text:
                is_json, label = self.form == "json", self.label
                yield from json_values(text, label) if is_json else text_records(text, label, shape)

    def notes(self) -> list[str]:
        """A warning if raw bytes look like wider integers."""
        live = np.flatnonzero(np.frombuffer(self._head, np.uint8))
        if self.form != "raw" or len(live) < 8 or (live % 4).any():
            return []
        return [
            f"only every fourth byte of {self.label} is ever alive, as with 32-bit or 64-bit "
            "integers; write one byte for each cell"
        ]

    def _raw_boards(self, shape: Shape | None) -> Iterator[Cells]:
        if shape is None:
            raise InputError(
                f"{self.label} is raw bytes, which have no size; give --size or --like"
            )
        height, width = shape
        cells = width * height
        while data := self.file.read(cells * max(1, _RAW_BYTES_AT_ONCE // cells)):
            if rest := len(data) % cells:
                raise InputError(
                    f"{self.label} ends {rest:,} bytes into a {width}x{height} board; "
                    "check the size, and write one byte for each cell"
                )
            yield np.frombuffer(data, np.uint8).reshape(-1, height, width)


@contextmanager
def open_incoming(path: Path) -> Iterator[Incoming]:
    """Open a file, a pipe, or standard input for `-`."""
    label = "standard input" if path == STANDARD_INPUT else str(path)
    try:
        file = open_input(path)
    except OSError as error:
        raise InputError(f"cannot read {label}: {error.strerror}; check the path") from None
    with file:
        yield Incoming(file, label)


def _form(head: bytes, label: str) -> Form:
    for signatures, reason in _REFUSED.items():
        if head.startswith(signatures):
            raise InputError(f"{label} {reason}")
    if is_lfs_pointer(head):
        raise InputError(*not_fetched(Path(label)))
    if head.startswith(b"\x93NUMPY"):
        return "npy"
    if head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return "npz"
    if b"\0" in head or b"\1" in head:
        return "raw"
    start = head.decode("utf-8-sig", "replace").lstrip()
    is_string_line = start.startswith('"') and '"' not in start.partition("\n")[0].rstrip()[1:-1]
    return "json" if _JSON_START.match(start) or is_string_line else "text"


@contextmanager
def _seekable(file: IO[bytes]) -> Iterator[IO[bytes]]:
    if file.seekable():
        yield file
        return
    with tempfile.TemporaryFile() as copy:
        shutil.copyfileobj(file, copy)
        yield copy


class _Rewound(io.RawIOBase):
    """A pipe, with the bytes that were already taken from it put back."""

    def __init__(self, taken: bytes, pipe: Any) -> None:
        self._taken, self._pipe = io.BytesIO(taken), pipe

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        return self._taken.readinto(buffer) or int(self._pipe.readinto1(buffer))
