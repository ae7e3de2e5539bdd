"""From the lines of a macrocell file to a table of its nodes, many lines at a time."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...kernels.errors import InputError
from ...kernels.grid import Mask
from .pattern import check_lines, split_lines

LEAF_LEVEL = 3
LEAF_SIDE = 2**LEAF_LEVEL

_MAX_LEVEL = 999
_BYTES_AT_ONCE = 1 << 17
_FIRST_BYTES = np.array([256**count - 1 for count in range(9)], "<u8")
_LEAF = r"[.*]{0,8}+(?:\$[.*]{0,8}+){0,7}+\$?"
_BRANCH = r"[1-9][0-9]{0,2}+" + r"[ \t]++[0-9]{1,9}+" * 4
_LINE = re.compile(rf"{_BRANCH}|{_LEAF}")


class Tree(NamedTuple):
    """Arrays indexed by a node's number. Number 0 is empty space of any size."""

    levels: NDArray[np.int32]
    children: NDArray[np.int32]
    leaves: NDArray[np.uint8]
    """A byte for each of a leaf's rows, with the leftmost cell in the high bit."""


def parse_nodes(body: str, first_line: int) -> Tree:
    """The tree in `body`, which follows the comments and starts on the file's `first_line`."""
    with suppress(ValueError):
        return _decode(body)
    return _decode(_tidied(body, first_line))


def _tidied(body: str, first_line: int) -> str:
    """The lines as Golly writes them, with no comments and no spaces around them."""
    lines = [line.strip() for line in split_lines(body)]
    for number, line in enumerate(lines, first_line):
        if not (line.startswith("#") or _LINE.fullmatch(line)):
            raise InputError(
                f"line {number} is neither an 8x8 leaf nor a level and four nodes",
                "save the file again from Golly",
            )
    return "\n".join(line for line in lines if not line.startswith("#"))


def _decode(body: str) -> Tree:
    """The tree in these lines. Raises ValueError unless each is as Golly writes it."""
    parts, nodes = [_decode_lines(b"$\n")], 0
    for text in _whole_lines(body):
        parts.append(_decode_lines(text))
        check_lines(nodes := nodes + len(parts[-1].levels))
    return Tree(*map(np.concatenate, zip(*parts, strict=True)))


def _whole_lines(body: str) -> Iterator[bytes]:
    start = 0
    while start < len(body):
        stop = body.find("\n", start + _BYTES_AT_ONCE) + 1 or len(body)
        yield body[start:stop].encode() + b"\n"
        start = stop


def _decode_lines(text: bytes) -> Tree:
    codes = np.frombuffer(text, np.uint8)
    is_break, is_row_end, is_alive = (codes == ord(mark) for mark in "\n$*")
    in_leaf = is_row_end | is_alive | (codes == ord("."))
    if ((in_leaf[1:] != in_leaf[:-1]) & ~(is_break[1:] | is_break[:-1])).any():
        raise ValueError("a line is only partly a leaf")
    starts, lengths = _spans(is_break)
    is_leaf, is_node = in_leaf[starts], lengths > 0
    table = np.zeros((len(starts), 5), np.int32)
    table[:, 0] = LEAF_LEVEL
    if branches := np.count_nonzero(is_node & ~is_leaf):
        table[is_node & ~is_leaf] = _branches(codes[~in_leaf].tobytes(), int(branches))
    leaves = _leaves(is_alive, is_row_end, is_break, in_leaf).compress(is_node, axis=0)
    table = table.compress(is_node, axis=0)
    return Tree(table[:, 0], table[:, 1:], leaves)


def _branches(text: bytes, count: int) -> NDArray[np.int32]:
    if text.isspace() or text.translate(None, delete=b"0123456789 \t\n"):
        raise ValueError("a branch is not made of numbers")
    table = np.loadtxt(list(filter(None, text.decode().split("\n"))), np.int32, ndmin=2)
    if table.shape != (count, 5) or not 0 < table[:, 0].min() <= table[:, 0].max() <= _MAX_LEVEL:
        raise ValueError("a branch is not a level and four nodes")
    return table


def _leaves(is_alive: Mask, is_row_end: Mask, is_break: Mask, in_leaf: Mask) -> NDArray[np.uint8]:
    """Eight bytes for each line. Writers leave out the dead cells and rows at the end."""
    starts, widths = _spans(is_row_end | is_break)
    first_rows, heights = _spans(is_break[starts + widths])
    heights += widths[first_rows + heights] > 0  # The last row needs no `$`.
    if heights.max() > LEAF_SIDE or in_leaf[starts[widths > LEAF_SIDE]].any():
        raise ValueError("a leaf is too large")
    rows = np.packbits(_eights(is_alive, starts, widths))
    return _eights(rows, first_rows, heights)


def _spans(is_end: Mask) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The start and length of the stretch before each end."""
    ends = np.flatnonzero(is_end)
    starts = np.concatenate([[0], ends[:-1] + 1])
    return starts, ends - starts


def _eights(
    values: Mask | NDArray[np.uint8], starts: NDArray[np.intp], lengths: NDArray[np.intp]
) -> NDArray[np.uint8]:
    """The eight bytes from each start, with zeros past its length."""
    # Words that overlap, one at each byte, let a single lookup fetch all eight.
    words = np.ndarray(len(values), "<u8", values.tobytes() + bytes(7), strides=1)
    eights: NDArray[np.uint64] = words[starts] & _FIRST_BYTES.take(lengths, mode="clip")
    return eights.view(np.uint8).reshape(-1, 8)
