"""Plaintext `.cells`: a picture in `.` and `O`, under `!` comments."""

import re
from collections.abc import Iterable

import numpy as np

from ...kernels.errors import InputError
from ...kernels.grid import Cells
from .comments import comment_lines
from .golly import Overrides
from .pattern import Pattern, Piece, check_extent, overlaid, split_lines

DEAD, ALIVE = ".", "O*oX"

_STRAY = 2
_STATES = bytes(
    0 if chr(code) in DEAD else 1 if chr(code) in ALIVE else _STRAY for code in range(256)
)
# A row drawn in `#` must be reported: as a comment it would vanish without a word.
_COMMENT = re.compile(r"\s*+(?:!|#(?![#.]*+$))")


def parse_plaintext(text: str, overrides: Overrides) -> Pattern:
    lines = [line.rstrip() for line in split_lines(text.rstrip())]
    picture = [(number, line) for number, line in enumerate(lines, 1) if not _COMMENT.match(line)]
    drawn = [(y, number, line) for y, (number, line) in enumerate(picture) if line]
    indent = min((len(line) - len(line.lstrip()) for _, _, line in drawn), default=0)
    check_extent(max((len(line) - indent for _, _, line in drawn), default=0), len(drawn))
    rows = [Piece(0, y, parse_row(line[indent:], number)) for y, number, line in drawn]
    cells, _ = overlaid(rows)
    return Pattern(cells)


def parse_row(line: str, number: int) -> Cells:
    """A picture's line as one row of cells."""
    states = line.encode("ascii", "replace").translate(_STATES)
    if (column := states.find(_STRAY)) >= 0:
        raise InputError(
            f"line {number}: {line[column]!r} is not a cell; draw dead cells as . and live ones "
            "as O or *"
        )
    return np.ndarray((1, len(states)), np.uint8, states)


def format_cells(cells: Cells, comments: Iterable[str] = ()) -> bytes:
    """A `.cells` file of the whole array, dead border included."""
    height, width = cells.shape
    picture = np.full((height, width + 1), ord("\n"), np.uint8)
    picture[:, :width] = (cells != 0) * np.uint8(ord("O") - ord(DEAD)) + ord(DEAD)
    return comment_lines("!", comments) + picture.tobytes()
