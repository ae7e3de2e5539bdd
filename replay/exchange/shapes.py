"""Finds the boards in a value, however it is nested: stacked, as rows, flat, or as strings."""

import math
from collections.abc import Iterable, Iterator, Sized
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...kernels import InputError
from .array_files import Shape, StoredArray
from .json_values import LongArray
from .text_boards import digits_of


class Series(NamedTuple):
    """One array's entries for consecutive generations."""

    entries: Iterator[Any]
    length: int | None

    @classmethod
    def of(cls, entries: Iterable[Any]) -> "Series":
        return cls(iter(entries), len(entries) if isinstance(entries, Sized) else None)


def series_in(value: Any, shape: Shape | None) -> Series:
    """The one or many entries in `value`. `shape` is that of a board, if it is known."""
    if isinstance(value, Series):
        return value
    value = listed(value)
    if isinstance(value, list | LongArray) and _is_list_of_boards(value, shape):
        return Series.of(value)
    array = value if isinstance(value, StoredArray) else as_array(value)
    count, each = _split(array.shape, shape)
    if isinstance(array, StoredArray):
        return Series(array.parts(count, each), count)
    return Series.of(array.reshape(count, *each))


def listed(value: Any) -> Any:
    """A mapping of numbered entries as their list, and anything else as it is.

    JavaScript writes a typed array that way, and so does `np.savez(file, *boards)`.
    """
    if isinstance(value, dict) and value:
        for prefix in ("", "arr_") if len(value) > 1 else ():
            if all(f"{prefix}{index}" in value for index in range(len(value))):
                return [value[f"{prefix}{index}"] for index in range(len(value))]
    return value


def as_array(value: Any) -> NDArray[Any]:
    """Numbers from a stored array, nested lists, or strings with a character for each cell."""
    value = listed(value)
    if isinstance(value, StoredArray):
        return value.whole()
    if isinstance(value, str):
        text = value.strip()
        return as_array(text.split()) if "\n" in text or " " in text else digits_of(text)
    if not isinstance(value, list | LongArray):
        return np.asarray(value)
    try:
        return _list_as_array(list(value))
    except InputError:
        raise
    except ValueError:
        raise InputError("the rows of an array differ in length; write every cell") from None


def as_board(value: Any, shape: Shape | None) -> NDArray[Any]:
    """`value` as a `[y, x]` array, if it is one or is flat."""
    array = as_array(value)
    if array.ndim != 1:
        return array
    if shape is None:
        raise InputError(
            f"a board is one flat row of {array.size:,} cells; "
            f"write two-dimensional boards, or {size_advice(array.size)}"
        )
    return array.reshape(shape) if array.size == math.prod(shape) else array


def size_advice(cells: int) -> str:
    side = math.isqrt(cells)
    return f"give --size {side if side**2 == cells else 'WxH'} or --like RUN.h5"


def _list_as_array(values: list[Any]) -> NDArray[Any]:
    if values and isinstance(values[0], str | dict):
        rows = np.array([as_array(row) for row in values])
        return rows[:, 0] if rows.shape[1:] == (1,) else rows
    is_nested = bool(values) and all(
        isinstance(row, list) and len(row) == len(values[0]) for row in values
    )
    try:  # Four times as fast as NumPy's own conversion.
        cells = np.frombuffer(b"".join(map(bytes, values if is_nested else [values])), np.uint8)
    except (TypeError, ValueError):
        return np.array(values)
    return cells.reshape(len(values), len(values[0])) if is_nested else cells


def _is_list_of_boards(values: list[Any] | LongArray, shape: Shape | None) -> bool:
    if not len(values):
        return True
    first = listed(next(iter(values)))
    if isinstance(first, dict):
        return True
    inner = first.shape if isinstance(first, StoredArray) else as_array(first).shape
    return len(inner) > 1 or (shape is not None and inner == (math.prod(shape),))


def _split(found: Shape, shape: Shape | None) -> tuple[int, Shape]:
    """How many entries an array of shape `found` holds, and the shape of each."""
    if len(found) > 2:
        return found[0], found[1:]
    if shape and found and (len(found) == 1 or found[1] in (shape[1], math.prod(shape))):
        count, rest = divmod(math.prod(found), math.prod(shape))
        if count and not rest:
            return count, shape
    return 1, found
