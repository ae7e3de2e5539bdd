"""From RLE's runs to cells, many rows at a time."""

from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...kernels.errors import InputError
from ...kernels.grid import MAX_SIDE, Cells
from .pattern import check_extent, no_cells

_MAX_DIGITS = 12
_BYTES_AT_ONCE = 1 << 17

_Numbers: TypeAlias = NDArray[np.int64]


class _LiveRuns(NamedTuple):
    rows: _Numbers
    stops: _Numbers
    """The column after each."""
    lengths: _Numbers
    rows_down: int
    """The sum of the `$` runs among them."""


def decode_runs(runs: bytes) -> Cells:
    """The cells that `runs` draws. It holds only counts, `b`, `o` and `$`, and ends with an `o`.

    The whole pattern is measured, but drawn only while it fits a board.
    """
    if not runs:
        return no_cells()
    check_extent(1, runs.count(b"$") + 1, at_least=True)
    strips, width, y = {}, 0, 0
    for text in _whole_rows(runs):
        live = _live_runs(text)
        width = max(width, int(live.stops.max(initial=0)))
        if len(live.rows) and max(width, y + live.rows_down) <= MAX_SIDE:
            strips[y] = _drawn(live, width)
        y += live.rows_down
    check_extent(width, y + 1)
    cells = np.zeros((y + 1, width), np.uint8)
    for top, strip in strips.items():
        cells[top : top + len(strip), : strip.shape[1]] = strip
    return cells


def _whole_rows(runs: bytes) -> Iterator[bytes]:
    start = 0
    while start < len(runs):
        stop = runs.find(b"$", start + _BYTES_AT_ONCE) + 1 or len(runs)
        check_extent((stop - start - _BYTES_AT_ONCE) // (_MAX_DIGITS + 1) - 1, 1, at_least=True)
        yield runs[start:stop]
        start = stop


def _live_runs(text: bytes) -> _LiveRuns:
    tags, counts = _split_runs(text)
    breaks, live = np.flatnonzero(tags == ord("$")), np.flatnonzero(tags == ord("o"))
    passed = counts.cumsum()
    # Each row's top and left, repeated for the live runs that it holds.
    tops, lefts = np.append(0, counts[breaks].cumsum()), np.append(0, passed[breaks])
    in_each_row = np.diff(live.searchsorted(breaks), prepend=0, append=len(live))
    stops = passed.take(live) - lefts.repeat(in_each_row)
    return _LiveRuns(tops.repeat(in_each_row), stops, counts.take(live), int(tops[-1]))


def _split_runs(text: bytes) -> tuple[NDArray[np.uint8], _Numbers]:
    """Each run's tag and count."""
    codes = np.frombuffer(b"bb" + text, np.uint8)
    digits = codes - np.uint8(ord("0"))
    is_digit = digits < 10
    ends = np.flatnonzero(~is_digit[2:])
    units = digits * is_digit + ~is_digit
    counts = units[1:].take(ends).astype(np.int64)
    # Few counts have a second digit, so only those runs are visited again.
    place, longer = 1, np.flatnonzero((is_digit[:-1] & is_digit[1:]).take(ends))
    while longer.size and place < _MAX_DIGITS:
        at = ends.take(longer) + (1 - place)
        counts[longer] += digits.take(at) * np.int64(10**place)
        place, longer = place + 1, longer[is_digit.take(at - 1)]
    tags = codes[2:].take(ends)
    # Padding a full row with `0b` is harmless. Elsewhere programs read a 0 as either 0 or 1.
    zeros = np.flatnonzero(counts == 0)
    is_padding = (tags[zeros] == ord("b")) & (tags.take(zeros + 1, mode="clip") == ord("$"))
    if longer.size or not is_padding.all():
        raise InputError(f"a run's count is 0 or far too large; use counts from 1 to {MAX_SIDE}")
    return tags, counts


def _drawn(live: _LiveRuns, width: int) -> Cells:
    """The rows of these runs. A cell is alive if an odd number have started or stopped by then."""
    stops = live.rows * width + live.stops
    changes = np.zeros((int(live.rows[-1]) + 1) * width + 1, np.uint8)
    changes[stops - live.lengths] = 1
    changes[stops] ^= 1
    return np.bitwise_xor.accumulate(changes[:-1]).reshape(-1, width)
