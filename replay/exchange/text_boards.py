"""Boards as text: a line for each row, with blank lines or headings between the boards."""

import io
import re
from collections.abc import Iterator
from typing import IO, Any

import numpy as np

from ...kernels import Cells, InputError
from ...kernels.grid import MAX_SIDE
from .array_files import MAX_READ_BYTES, Shape

DEAD, ALIVE = "0._·□○", "1O#*oXx@█■●"

_STRAY = 2
_STATES = bytes(
    0 if chr(code) in DEAD else 1 if chr(code) in ALIVE else _STRAY for code in range(256)
)
DIGITS = b"0123456789abcdef"
_VALUES = bytes(
    DIGITS.find(code) % 256 if state == _STRAY else state for code, state in enumerate(_STATES)
)
_TO_DIGITS = str.maketrans(DEAD + ALIVE, "0" * len(DEAD) + "1" * len(ALIVE))
_SEPARATORS = str.maketrans(',;\t|"', "     ")
_WORDS = {"false": "0", "true": "1"}
# A word, a rule, or a comment that is not a row drawn in `#`.
_HEADING = re.compile(r"!|//|[-=]+$|\w+ ?=|#+ *[2-9]|.*?(?![oOxX]{3})[^\W\d_]{3}")
_GENERATION = re.compile(r"\W*gen(?:eration)?\W*(\d{1,18})\b", re.IGNORECASE)


def text_records(file: IO[str], label: str, shape: Shape | None) -> Iterator[dict[str, Any]]:
    """Each board, with the generation if its heading gives one.

    A known `shape` ends a board that nothing else does.
    """
    rows: list[bytes] = []
    heading: dict[str, int] = {}
    lines, last_height, last_width = _Lines(file, label), 0, 0
    while line := lines.next():
        row = _row(line.strip())
        if row is None and not _HEADING.match(line.strip()):
            raise _not_a_row(lines.place, line.strip())
        if row and rows and len(row) != len(rows[0]):
            raise InputError(
                f"{lines.place} has {len(row)} cells, and the line before {len(rows[0])}; "
                "write every cell, the dead ones as . or 0"
            )
        rows += [row] if row else []
        if len(rows) == 1 and row and len(row) == last_width:
            rows += lines.plain_rows(last_height - 1, last_width)
        if not shape and len(rows) > MAX_SIDE:
            raise InputError(
                f"{lines.place} makes a board of more than {MAX_SIDE} rows",
                "put a blank line between boards, or give --size",
            )
        if rows and (not row or (shape and len(rows) * len(row) >= shape[0] * shape[1])):
            yield {**heading, "board": _board(rows)}
            last_height, last_width = len(rows), len(rows[0])
            rows, heading = [], {}
        if row is None and (numbered := _GENERATION.match(line)):
            heading = {"generation": int(numbered[1])}
    if rows:
        yield {**heading, "board": _board(rows)}
    elif heading:
        raise InputError(f"{label} is cut short after its last heading; write it again, whole")


class _Lines:
    """The lines of a file, one at a time, or the rest of a board at once."""

    def __init__(self, file: IO[str], label: str) -> None:
        self._file, self._label, self._number = file, label, 0
        self._put_back: IO[str] | None = None

    @property
    def place(self) -> str:
        return f"{self._label}: line {self._number}"

    def next(self) -> str:
        self._number += 1
        return (self._put_back and self._put_back.readline()) or self._file.readline(MAX_READ_BYTES)

    def plain_rows(self, count: int, width: int) -> list[bytes]:
        """The next `count` lines as rows, if each is `width` cells and nothing else.

        If one is not, none is taken, then or later.
        """
        if self._put_back:
            return []
        text = self._file.read(count * (width + 1))
        *rows, _ = _states(text).split(bytes([_STRAY]))
        if len(rows) == count and text[width :: width + 1] == "\n" * count:
            self._number += count
            return rows
        self._put_back = io.StringIO(text + self._file.readline(MAX_READ_BYTES))
        return []


def _row(line: str) -> bytes | None:
    """A byte for each cell, or None if the line is not cells."""
    if _STRAY not in (states := _states(line)):
        return states
    words = line.translate(_SEPARATORS).split()
    if len(joined := "".join(words)) == len(words) or len(words) == 1:
        return None if _STRAY in (states := _states(joined)) else states
    try:
        numbers = np.array([_WORDS.get(word.lower(), word) for word in words], float)
    except ValueError:
        return None
    return numbers.astype(np.uint8).tobytes() if np.isin(numbers, (0, 1)).all() else None


def _states(cells: str) -> bytes:
    plain = cells if cells.isascii() else cells.translate(_TO_DIGITS)
    return plain.encode("ascii", "replace").translate(_STATES)


def _board(rows: list[bytes]) -> Cells:
    cells = np.frombuffer(b"".join(rows), np.uint8)
    return cells if len(rows) == 1 else cells.reshape(len(rows), -1)


def _not_a_row(place: str, line: str) -> InputError:
    shown = line[:40] + "…" * (len(line) > 40)
    return InputError(
        f"{place}: {shown!r} is not a row of cells; write dead cells as . or 0, live ones as O or 1"
    )


def digits_of(text: str) -> Cells:
    """A JSON string's cells: a picture's characters, or a hexadecimal digit for each."""
    plain = text if text.isascii() else text.translate(_TO_DIGITS)
    values = plain.encode("ascii", "replace").translate(_VALUES)
    if (stray := values.find(255)) >= 0:
        raise InputError(f"{text[stray]!r} is not a cell; write one digit for each cell")
    return np.frombuffer(values, np.uint8)


def as_digits(values: Cells) -> bytes:
    """A hexadecimal digit for each cell, in row order."""
    return values.tobytes().translate(DIGITS.ljust(256))
