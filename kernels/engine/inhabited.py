"""Finds the part of a board that has life in it or near it, and counts Steps on that part alone."""

import numpy as np

from ..grid import Mask
from .circuit import Circuit
from .compiler import address
from .layout import TILE_ROWS, Words
from .loops import write_counting, write_counting_listed
from .machine import Machine
from .passes import tile_list

# Finding the tiles costs a few Steps of the whole board, and a smaller one does not repay it.
_LEAST_WORDS, _LEAST_STEPS, _STEPS_BETWEEN_LOOKS = 1 << 14, 16, 512
_REACH = 64


def tiles_near_life(machine: Machine, reach: int) -> Mask:
    """At least the tiles, `[column, row]`, that lie within `reach` cells of a live one."""
    at = machine.layout.geometry
    tiles = (machine.board[at.origin : at.words - at.stride] != 0).view(np.uint64) != 0
    near: Mask = tiles.reshape(at.columns, -1)[:, : -(-at.height // TILE_ROWS)]
    for axis, side in enumerate((64, TILE_ROWS)):
        grown, wanted = 0, -(-reach // side) + 1  # On a torus, the last tile may be narrow.
        while shift := min(2 * grown + 1, wanted - grown):
            near = near | np.roll(near, shift, axis) | np.roll(near, -shift, axis)
            grown += shift
    return near


def count_steps(machine: Machine, circuit: Circuit, table: Words) -> None:
    """Fill `table` as `write_counting` does, passing over empty space where there is much of it."""
    may_pass_over = machine.layout.geometry.words >= _LEAST_WORDS and circuit.keeps_space_empty
    first, goal = machine.generation, machine.generation + len(table) - 1
    if not may_pass_over or len(table) <= _LEAST_STEPS:
        return machine.run(write_counting, circuit, len(table) - 1, address(table))
    steps = max(_REACH // max(circuit.radius, 1), 1)
    while machine.generation < goal:
        done, near = machine.generation - first, tiles_near_life(machine, steps * circuit.radius)
        known = table[done].copy()
        if 2 * np.count_nonzero(near) < near.size:
            _count_tiles(machine, circuit, near, table[done : done + steps + 1])
        else:
            rows = table[done : done + _STEPS_BETWEEN_LOOKS + 1]
            machine.run(write_counting, circuit, len(rows) - 1, address(rows))
        if done:
            table[done] = known  # A first row has no changes and no events.


def _count_tiles(machine: Machine, circuit: Circuit, tiles: Mask, table: Words) -> None:
    listed, at = tile_list(tiles), machine.layout.geometry
    machine.clear_all_but_board()
    machine.run(write_counting_listed, circuit, len(table) - 1, address(table), address(listed))
    for column in 1 + np.flatnonzero(circuit.outputs_in_empty_space):
        widths = np.diff(np.r_[0 : at.width : 64, at.width])
        heights = np.diff(np.r_[0 : at.height : TILE_ROWS, at.height])
        table[1:, column] += int(widths @ ~tiles @ heights)
