"""Finds the part of a board that has life in it or near it, and takes counted Steps on it alone."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..grid import Mask
from ..packing import populations
from .circuit import Circuit
from .compiler import address
from .layout import TILE_ROWS, Words
from .loops import (
    write_counting,
    write_counting_listed,
    write_gathering_listed,
    write_summing,
    write_summing_listed,
)
from .machine import Machine
from .passes import tile_list

# Finding the tiles costs a few Steps of the whole board, and a smaller one does not repay it.
_LEAST_WORDS, _LEAST_STEPS, _STEPS_BETWEEN_LOOKS = 1 << 14, 16, 512
_REACH, _MOST_WORDS_GATHERED = 64, 1 << 20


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
    """Fill `table` as `write_counting` does."""
    done, at = 0, machine.layout.geometry
    for steps, tiles in _stretches(machine, circuit, len(table) - 1, circuit.keeps_space_empty):
        rows, known = table[done : done + steps + 1], table[done].copy()
        if tiles is None:
            machine.run(write_counting, circuit, steps, address(rows))
        else:
            listed = tile_list(tiles)
            machine.run(write_counting_listed, circuit, steps, address(rows), address(listed))
            for column in 1 + np.flatnonzero(circuit.outputs_in_empty_space):
                widths = np.diff(np.r_[0 : at.width : 64, at.width])
                heights = np.diff(np.r_[0 : at.height : TILE_ROWS, at.height])
                rows[1:, column] += int(widths @ ~tiles @ heights)
        if done:
            rows[0] = known  # A first row has no changes and no events.
        done += steps


def sum_steps(machine: Machine, circuit: Circuit, total_steps: int) -> Words:
    """The planes that `write_summing` makes of that many Steps."""
    sums = machine.layout.new_planes(total_steps.bit_length())
    may_skip = circuit.keeps_space_empty and not circuit.outputs_in_empty_space[-1]
    for steps, tiles in _stretches(machine, circuit, total_steps, may_skip):
        if tiles is None:
            machine.run(write_summing, circuit, steps, address(sums))
        else:
            listed = tile_list(tiles)
            machine.run(write_summing_listed, circuit, steps, address(sums), address(listed))
    return sums


def cells_apart(runs: Sequence[tuple[Machine, Circuit]], most: int) -> list[int]:
    """Take up to `most` Steps in two runs of one size, and count the cells that differ in each."""
    radius, at = max(circuit.radius for _, circuit in runs), runs[0][0].layout.geometry
    steps = min(_steps_within_reach(radius), most)
    if all(circuit.keeps_space_empty for _, circuit in runs):
        near = np.logical_or(*(tiles_near_life(machine, steps * radius) for machine, _ in runs))
    else:
        near = np.ones((at.columns, -(-at.height // TILE_ROWS)), bool)
    listed, words = tile_list(near), TILE_ROWS * int(np.count_nonzero(near))
    steps = min(max(_MOST_WORDS_GATHERED // max(words, 1), 1), steps)
    boards = np.empty((2, steps, words), np.uint64)
    for (machine, circuit), own in zip(runs, boards, strict=True):
        if not near.all():
            machine.clear_all_but_board()
        machine.run(write_gathering_listed, circuit, steps, address(own), address(listed))
    boards[0] ^= boards[1]
    counts: list[int] = populations(boards[0].view(np.uint8)).tolist()
    return counts


def _steps_within_reach(radius: int) -> int:
    return max(_REACH // max(radius, 1), 1)


def _stretches(
    machine: Machine, circuit: Circuit, left: int, may_skip: bool
) -> Iterator[tuple[int, Mask | None]]:
    """Steps for the caller to take next, with the only tiles that need them if those are few."""
    if not may_skip or machine.layout.geometry.words < _LEAST_WORDS or left < _LEAST_STEPS:
        yield left, None
        return
    while left:
        steps = min(_steps_within_reach(circuit.radius), left)
        near = tiles_near_life(machine, steps * circuit.radius)
        if 2 * np.count_nonzero(near) < near.size:
            machine.clear_all_but_board()
            yield steps, near
        else:
            yield (steps := min(_STEPS_BETWEEN_LOOKS, left)), None
        left -= steps
