"""Reads the JSON values in a stream one after another, with long arrays kept out of memory."""

import pickle
import re
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from typing import IO, Any

import msgspec

from ...kernels import InputError
from .array_files import MAX_READ_BYTES

_SHORT = 1 << 20
_MARKS = re.compile(r'[\[\]{}"]')
_WHOLE_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"', re.DOTALL)
_SCALAR = re.compile(r"[^\s,\]}]*+(?=[\s,\]}])")
_SPACE = re.compile(r"\s*+")
_ARRAY_OF_PARTS = re.compile(r'\[\s*+[\[{"]')


class LongArray:
    """A JSON array whose elements wait in a temporary file and are decoded one at a time."""

    def __init__(self, elements: Iterator[tuple[str, str]], file: IO[bytes]) -> None:
        """`elements` gives each one's text and a description of where it stood."""
        self._file, self._length = file, 0
        for element in elements:
            pickle.dump(element, file)
            self._length += 1

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[Any]:
        self._file.seek(0)
        for _ in range(self._length):
            yield _decoded(*pickle.load(self._file))


def json_values(file: IO[str], label: str) -> Iterator[Any]:
    """Each top-level value. A `LongArray` in it lasts until the next value is asked for."""
    cursor = _Cursor(file, label)
    while cursor.peek():
        with ExitStack() as files:
            yield cursor.value(files)


class _Cursor:
    """Finds where each value ends, and leaves decoding it to msgspec."""

    def __init__(self, file: IO[str], label: str) -> None:
        self._file, self._label = file, label
        self._buffer, self._at, self._line = "", 0, 1

    def peek(self) -> str:
        """The next character that is not white space, or nothing at the end."""
        while True:
            self._advance(_SPACE.match(self._buffer, self._at).end())  # type: ignore[union-attr]
            if self._at < len(self._buffer) or not self._read_more():
                return self._buffer[self._at : self._at + 1]

    def value(self, files: ExitStack, depth: int = 0) -> Any:
        if self.peek() in "[{" and depth < 3 and self._end(_SHORT) is None:
            if self.peek() == "{" and not self._buffer.startswith('{"0"', self._at):
                return {self._key(): self.value(files, depth + 1) for _ in self._parts("}")}
            if _ARRAY_OF_PARTS.match(self._buffer, self._at):
                elements = (self._text() for _ in self._parts("]"))
                return LongArray(elements, files.enter_context(tempfile.TemporaryFile()))
        return _decoded(*self._text())

    def _parts(self, closer: str) -> Iterator[None]:
        """Stops at the start of each element or member, for the caller to read it."""
        self._advance(self._at + 1)
        yield
        while self._take("," + closer) == ",":
            yield

    def _key(self) -> str:
        key = _decoded(*self._text())
        self._take(":")
        return str(key)

    def _take(self, expected: str) -> str:
        if not (found := self.peek()):
            raise self._cut_short()
        if found not in expected:
            raise _not_json(self._place(), f"expected {' or '.join(expected)}")
        self._advance(self._at + 1)
        return found

    def _text(self) -> tuple[str, str]:
        """Pass the next value, and return its text and its place."""
        self.peek()
        place, end = self._place(), self._end(MAX_READ_BYTES)
        if end is None:
            raise InputError(f"{place}: one value takes more than 1 GiB; write a board a line")
        text = self._buffer[self._at : end]
        self._advance(end)
        return text, place

    def _end(self, limit: int) -> int | None:
        """Where the next value ends in the buffer, or None if it is longer than `limit`."""
        while (end := _end_of_value(self._buffer, self._at)) is None:
            if len(self._buffer) - self._at > limit:
                return None
            if not self._read_more():
                raise self._cut_short()
        return end

    def _read_more(self) -> bool:
        more = self._file.read(max(_SHORT, len(self._buffer) - self._at))
        self._buffer, self._at = self._buffer[self._at :] + more, 0
        return bool(more)

    def _advance(self, position: int) -> None:
        self._line += self._buffer.count("\n", self._at, position)
        self._at = position

    def _place(self) -> str:
        return f"{self._label}: line {self._line}"

    def _cut_short(self) -> InputError:
        return InputError(f"{self._place()}: the JSON is cut short; write the file again, whole")


def _end_of_value(text: str, start: int) -> int | None:
    """None if `text` ends first."""
    if text[start : start + 1] not in '[{"':
        scalar = _SCALAR.match(text, start)
        return scalar.end() if scalar else None
    depth, at = 0, start
    while mark := _MARKS.search(text, at):
        if mark[0] != '"':
            depth, at = depth + (1 if mark[0] in "[{" else -1), mark.end()
        elif (at := _end_of_string(text, mark.start())) < 0:
            return None
        if not depth:
            return at
    return None


def _end_of_string(text: str, start: int) -> int:
    """-1 if `text` ends first."""
    quote = text.find('"', start + 1)
    if quote < 0 or text[quote - 1] != "\\":
        return quote + 1 or -1
    string = _WHOLE_STRING.match(text, start)
    return string.end() if string else -1


def _decoded(text: str, place: str) -> Any:
    try:
        return msgspec.json.decode(text)
    except (msgspec.DecodeError, RecursionError) as error:
        raise _not_json(place, str(error).removeprefix("JSON is malformed: ")) from None


def _not_json(place: str, reason: str) -> InputError:
    return InputError(
        f"{place}: the value that starts here is not JSON ({reason}); write it with a JSON library"
    )
