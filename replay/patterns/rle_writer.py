"""Writing a pattern as RLE that Golly opens in the same place."""

import re
from collections.abc import Iterable, Iterator

import numpy as np

from ...kernels.grid import Cells
from ...kernels.life_rule import LIFE
from .comments import comment_lines
from .golly import grid_suffix
from .pattern import Pattern

# The format allows 70 characters a line, and a count stays with its tag.
_LINE = re.compile(rb"(?s).{0,69}[bo$!]")


def format_rle(pattern: Pattern, comments: Iterable[str] = (), generation: int = 0) -> bytes:
    height, width = pattern.cells.shape
    rule = (pattern.rule or LIFE) + (grid_suffix(pattern.grid) if pattern.grid else "")
    header = f"x = {width}, y = {height}, rule = {rule}".encode()
    lines = _LINE.findall(b"".join(_runs(pattern.cells)))
    head = _golly_line(pattern, generation) + comment_lines("#C ", comments)
    return head + b"\n".join([header, *lines, b""])


def _golly_line(pattern: Pattern, generation: int) -> bytes:
    position = " Pos={},{}".format(*pattern.position) if pattern.position else ""
    fields = position + (f" Gen={generation}" if generation else "")
    return f"#CXRLE{fields}\n".encode() if fields else b""


def _runs(cells: Cells) -> Iterator[bytes]:
    width = cells.shape[1]
    # Looked up by `2 * length + state`; the padding to a fixed size is deleted afterwards.
    tokens = np.array([_run(n, tag) for n in range(width + 1) for tag in (b"b", b"o")], "S8")
    padded, last_y = np.zeros(width + 2, np.bool_), 0
    for y in np.flatnonzero(cells.any(axis=1)).tolist():
        padded[1:-1] = cells[y]
        ends = (padded[1:] != padded[:-1]).nonzero()[0]
        index = 2 * ends
        index[1:] -= 2 * ends[:-1]
        index[1::2] += 1
        yield _run(y - last_y, b"$") + tokens.take(index).tobytes().translate(None, delete=b"\0")
        last_y = y
    yield b"!"


def _run(length: int, tag: bytes) -> bytes:
    return b"%d%s" % (length, tag) if length > 1 else tag * length
