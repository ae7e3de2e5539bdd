"""Finds the connected regions of some boards laid over each other, by flooding each in turn.

A cell's place is `y * width + x`.
"""

from itertools import product
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...engine.code import Array, Code, Value, Variable
from ...engine.compiler import address, run_kernel
from ...grid import Grid
from ...packing import Packed
from .shapes import Integers

Places: TypeAlias = NDArray[np.uint32]

# To multiply by the first copies a byte's bits, highest first, to the tops of eight bytes.
_SPREAD, _LOW_BITS = 0x8040201008040201, 0x0101010101010101


class Regions(NamedTuple):
    places: Places
    """Region after region. Each begins with its least place, and these rise."""
    marks: NDArray[np.uint8]
    """`[place, 2]`: a bit for each board, and a bit for each neighbor that was reached from here.

    So two regions with the same marks are alike but for their position.
    """
    stops: Integers
    """Where each region ends in `places`."""
    populations: Integers
    """Of each region, on the first board."""


def regions_of(boards: Packed, grid: Grid) -> Regions:
    """Of the cells that are set on any of up to eight boards. They connect at corners too."""
    # Room that is never written takes no memory.
    places, marks = np.empty(grid.cells + 1, np.uint32), np.empty((grid.cells + 1, 2), np.uint8)
    totals, unvisited = np.empty((grid.cells, 2), np.int64), np.empty(boards.shape[1], np.uint64)
    arrays = address(boards), address(unvisited), address(places), address(marks), address(totals)
    sizes = *boards.shape, grid.width, grid.height, grid.topology == "torus"
    stops, populations = totals[: run_kernel(_write_flooding, *arrays, *sizes)].T
    cells = stops[-1] if len(stops) else 0
    return Regions(places[:cells], marks[:cells], stops, populations)


def _write_flooding(code: Code) -> Value:
    boards, unvisited, places, marks, totals, count, length, width, height, wraps = code.arguments
    _overlay(code, Array(boards, 8), count, length, Array(unvisited))
    flood = _Flood(code, Array(unvisited, 8), Array(places, 32), Array(marks, 8))
    regions = Variable(code.constant(0))
    with (
        code.loop(length) as byte,
        code.when(Array(unvisited)[byte].differs(0)),
        code.loop(byte * 8 + 8, start=byte * 8) as place,
        code.when(flood.unvisited[place].differs(0)),
    ):
        population = flood.fill(place, width, height, wraps.differs(0))
        row = Array(totals) + regions.value * 2
        row[0], row[1] = flood.reached.value, population
        regions.value += 1
    return regions.value


def _overlay(code: Code, boards: Array, count: Value, length: Value, cells: Array) -> None:
    """Make a byte for each cell, with a bit from each board."""
    with code.loop(length) as byte:
        eight = Variable(code.constant(0))
        with code.loop(count) as board:
            eight.value |= (boards[board * length + byte] * _SPREAD >> 7 & _LOW_BITS) << board
        cells[byte] = eight.value


class _Flood:
    """Writes a breadth-first search, whose queue is the list of places."""

    def __init__(self, code: Code, unvisited: Array, places: Array, marks: Array) -> None:
        self._code, self.unvisited, self._places, self._marks = code, unvisited, places, marks
        self.reached = Variable(code.constant(0))

    def fill(self, first: Value, width: Value, height: Value, wraps: Value) -> Value:
        """Visit a region, and give its population."""
        done, population = Variable(self.reached.value), Variable(self._code.constant(0))
        self._visit(first)
        with self._code.loop_while(lambda: done.value < self.reached.value):
            place, links = self._places[done.value], self._code.constant(0)
            rows, columns = _line(place // width, height, wraps), _line(place % width, width, wraps)
            around = [*product(rows, columns)]
            for (y, has_row), (x, has_column) in around[:4] + around[5:]:
                other = (has_row & has_column).choose(y * width + x, place)
                links = links << 1 | self._visit(other)
            self._marks[done.value * 2 + 1] = links
            population.value += self._marks[done.value * 2] & 1
            done.value += 1
        return population.value

    def _visit(self, place: Value) -> Value:
        """Gives 1 if the cell is set and new. Any other is queued too, but then written over."""
        bits, end = self.unvisited[place], self.reached.value
        self._places[end], self._marks[end * 2], self.unvisited[place] = place, bits, 0
        is_new = bits.differs(0).as_word()
        self.reached.value = end + is_new
        return is_new


def _line(at: Value, side: Value, wraps: Value) -> list[tuple[Value, Value]]:
    """The coordinates before, at and after `at`, each with whether the board has it."""
    has_before, has_after = at.differs(0), at + 1 < side
    before, after = has_before.choose(at, side) - 1, has_after.choose(at + 1, 0)
    return [(before, has_before | wraps), (at, at.equals(at)), (after, has_after | wraps)]
