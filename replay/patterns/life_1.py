"""Life 1.05, which is pictures at `#P` offsets, and Life 1.06, which is coordinates."""

import io
import re
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from ...kernels.errors import InputError
from ...kernels.life_rule import LIFE
from .comments import split_comments, tagged
from .golly import Overrides, parse_rule_string
from .pattern import Pattern, Piece, check_extent, no_cells, overlaid, split_lines
from .plaintext import parse_row

_PAIR = r"([+-]?[0-9]{1,18})[^\S\n]+([+-]?[0-9]{1,18})"


def parse_life_105(text: str, overrides: Overrides) -> Pattern:
    rows, rule_text, x, y = [], "", 0, 0
    for number, line in enumerate(map(str.strip, split_lines(text)), 1):
        if line.startswith("#P"):
            x, y = _block_offset(line[2:].strip(), number)
        elif line.startswith("#R") or line == "#N":
            rule_text = line[2:] or LIFE
        elif line and not line.startswith("#"):
            rows.append(Piece(x, y, parse_row(line, number)))
            y += 1
    rule, grid, _ = parse_rule_string(rule_text, overrides)
    cells, position = overlaid(rows)
    return Pattern(cells, rule=rule, grid=grid, position=position)


def _block_offset(text: str, number: int) -> tuple[int, int]:
    if match := re.fullmatch(_PAIR, text or "0 0"):
        return int(match[1]), int(match[2])
    raise InputError(f"line {number}: #P takes two whole numbers, such as #P -1 4")


def parse_life_106(text: str, overrides: Overrides) -> Pattern:
    comments, body = split_comments(text)
    rule, grid, _ = parse_rule_string(tagged(comments, "#R"), overrides)
    if not body:
        return Pattern(no_cells(), rule=rule, grid=grid)
    x, y = _coordinates(text)
    left, top = int(x.min()), int(y.min())
    width, height = int(x.max()) - left + 1, int(y.max()) - top + 1
    check_extent(width, height)
    cells = np.zeros((height, width), np.uint8)
    cells[y - top, x - left] = 1
    return Pattern(cells, rule=rule, grid=grid, position=(left, top))


def _coordinates(text: str) -> NDArray[np.int64]:
    """The row of every x above the row of every y."""
    with suppress(ValueError):
        pairs = np.loadtxt(io.BytesIO(text.encode()), np.int64, ndmin=2, encoding="utf-8")
        if pairs.shape[1] == 2:
            return pairs.T
    # NumPy's message counts rows of data, and the user needs the line of the file.
    fault = re.search(rf"(?m)^(?![^\S\n]*+(?:{_PAIR})?[^\S\n]*+(?:#.*)?$)", text)
    number = text.count("\n", 0, fault.start() if fault else 0) + 1
    raise InputError(f"line {number}: Life 1.06 takes two whole numbers on a line, such as -1 4")
