"""Turns the values that a file holds into frames: a board with any evidence for it."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import Any, TypeAlias

import numpy as np

from ...kernels import AnyFamily, InputError
from ...kernels.errors import unknown
from ...kernels.packing import OCCUPANCY
from ..files.sources import blaming
from .array_files import Shape, StoredArray
from .json_values import LongArray
from .shapes import Series, as_array, listed, series_in

Record: TypeAlias = dict[str, Any]
"""Named values: one board or many under `occupancy`, evidence, `generation` and settings."""

SETTINGS = ("family", "rules", "topology", "size", "width", "height", "seed", "matching")
_BOARD_NAMES = (OCCUPANCY, "board", "boards", "frames", "generations", "grid", "cells", "arr_0")


def records_in(values: Iterable[Any], label: str) -> Iterator[Record]:
    """Each record that has boards, with what the records around it and before it state."""
    stated: Record = {}
    for value in values:
        record = stated | _record(listed(value), label)
        boards, stated = record.get(OCCUPANCY), {}
        if boards is None:
            stated = record
        elif _is_list_of_records(boards):
            del record[OCCUPANCY]
            yield from records_in(chain([record] if record else [], boards), label)
        else:
            yield record
    if stated:
        raise _no_boards(label, stated)


def _record(value: Any, label: str) -> Record:
    if not isinstance(value, dict):
        return {OCCUPANCY: value}
    record = {name: each for name, each in value.items() if each is not None}
    if isinstance(record.get("evidence"), dict):
        record |= record.pop("evidence")
    arrays = [name for name, each in record.items() if not isinstance(each, int | float)]
    named = [name for name in _BOARD_NAMES if name in arrays]
    others = [name for name in arrays if name not in (*SETTINGS, "generation")]
    unnamed = [name for name in others if not isinstance(record[name], str | dict)]
    if len(named or unnamed) > 1:
        raise _no_boards(label, named or unnamed)
    for name in named or unnamed:
        record[OCCUPANCY] = record.pop(name)
    return record


def _no_boards(label: str, names: Iterable[str]) -> InputError:
    return InputError(
        f"{label} has {', '.join(islice(names, 8))}, and not one array that is plainly the boards",
        "name it occupancy",
    )


def _is_list_of_records(value: Any) -> bool:
    is_list = isinstance(value, list | LongArray)
    return is_list and isinstance(listed(next(iter(value), None)), dict)


def first_generation(record: Record, boards: int | None = None) -> int | None:
    """The generation that the record gives its first board, if any."""
    if "generation" not in record:
        return None
    if isinstance(text := record["generation"], str):
        if not text.isdecimal():
            raise _skips(f" (it is {text[:20]!r})")
        return int(text[:20])
    numbers = record["generation"] = as_array(record["generation"]).ravel()
    fits = len(numbers) > 0 and (boards is None or len(numbers) in {1, boards})
    if not (fits and numbers.dtype.kind in "iuf" and (np.diff(numbers) == 1).all()):
        raise _skips("")
    if not float(numbers[0]).is_integer():
        raise _skips(f" (it is {numbers[0]})")
    return int(numbers[0])


def _skips(detail: str) -> InputError:
    return InputError(f"generation does not count the boards by ones{detail}; save every Step")


class Frames:
    """The frames of `records`, each as its arrays by name."""

    def __init__(self, records: Iterable[Record], family: AnyFamily, shape: Shape | None) -> None:
        """`shape` is that of a board, if it is known."""
        self._records, self._family, self._shape = records, family, shape
        self._names = family.arrays
        self.ignored: list[str] = []
        """The first few names that mean nothing here."""
        self.count = 0
        self.expected = 0
        """How many there are at least, by the lengths seen so far."""

    def __iter__(self) -> Iterator[dict[str, Any]]:
        origin = None
        for record in self._records:
            self._note_unknown_names(record)
            with blaming(f"board {self.count + 1}"):
                arrays = {n: series_in(record[n], self._shape) for n in self._names if n in record}
            length = arrays[OCCUPANCY].length
            self.expected = self.count + (length or 0)
            if (generation := first_generation(record, length)) is not None:
                origin = generation - self.count if origin is None else origin
                if generation != origin + self.count:
                    raise _skips(f" ({generation} follows {origin + self.count - 1})")
            for frame in _zipped(arrays):
                self.count += 1
                yield frame

    def _note_unknown_names(self, record: Record) -> None:
        """An unknown array is refused: it may be misspelt evidence, which would go unchecked."""
        for name in sorted(record.keys() - {*self._names, *SETTINGS, "generation"}):
            if isinstance(record[name], list | LongArray | StoredArray | Series) or (
                isinstance(record[name], str) and record[name].isdecimal() and len(record[name]) > 8
            ):
                raise unknown(f"{self._family.title} array", name, self._names)
            if name not in self.ignored and len(self.ignored) < 12:
                self.ignored.append(name)


def _zipped(arrays: Mapping[str, Series]) -> Iterator[dict[str, Any]]:
    """An array with one entry fewer than there are boards has none for the first."""
    boards = arrays[OCCUPANCY].length
    streams = {
        name: chain([None] if boards and series.length == boards - 1 else [], series.entries)
        for name, series in arrays.items()
    }
    while frame := {name: entry for name, s in streams.items() for entry in islice(s, 1)}:
        if len(frame) < len(streams):
            odd = next(name for name in streams if (name in frame) != (OCCUPANCY in frame))
            raise uneven(odd)
        yield frame


def uneven(name: str) -> InputError:
    return InputError(f"{name} and the boards differ in length; give one entry for each board")
