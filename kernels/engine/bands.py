"""Steps a large board on several cores, as bands that overlap by as far as a change can travel."""

from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np

from .circuit import Circuit
from .cycles import NO_LANDMARK, write_advancing
from .machine import Machine
from .threads import run_together, usable_cores

_OVERLAP, _LEAST_ROWS, _LEAST_CELLS = 64, 512, 1 << 22


def band_count(machine: Machine, circuit: Circuit) -> int:
    """How many bands repay their threads; below two, none do."""
    grid, is_local = machine.layout.grid, not circuit.crosses and 0 < circuit.radius <= _OVERLAP
    return is_local * min(grid.height // _LEAST_ROWS, grid.cells // _LEAST_CELLS, usable_cores())


class Bands:
    def __init__(self, machine: Machine, circuit: Circuit) -> None:
        self._machine, self._circuit, grid = machine, circuit, machine.layout.grid
        self.most_steps = _OVERLAP // circuit.radius
        count, self._bands = band_count(machine, circuit), []
        for top, bottom in pairwise(grid.height * band // count for band in range(count + 1)):
            rows = np.arange(top - _OVERLAP, bottom + _OVERLAP)
            rows = rows if grid.topology == "torus" else rows[(rows >= 0) & (rows < grid.height)]
            band = Machine(replace(grid, height=len(rows)), None, None, 0)
            self._bands.append((band, rows % grid.height, slice(top, bottom), top - rows[0]))

    def advance(self, steps: int) -> None:
        """Take at most `most_steps`. This leaves no earlier board in the machine's `spare`."""
        machine = self._machine
        source, target = map(machine.layout.cells, (machine.board, machine.own_spare()))

        def advance(band: Machine, rows: np.ndarray, own: slice, first: int) -> None:
            band.generation = machine.generation
            cells, last = band.layout.cells(band.board), first + own.stop - own.start
            cells[:, first:last] = source[:, own]
            cells[:, :first], cells[:, last:] = source[:, rows[:first]], source[:, rows[last:]]
            band.run(write_advancing, self._circuit, steps, *NO_LANDMARK)
            target[:, own] = band.layout.cells(band.board)[:, first:last]

        run_together([partial(advance, *band) for band in self._bands])
        machine.board, machine.spare = machine.spare, machine.board
        machine.generation, machine.last_kernel = machine.generation + steps, write_advancing
