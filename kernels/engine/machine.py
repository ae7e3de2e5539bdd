"""Holds one board in planes, and runs kernels on it."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..grid import Grid
from ..matching import Matching
from ..packing import Packed
from .circuit import Circuit
from .code import Value
from .compiler import address, compiled
from .layout import Words, layout_of
from .moves import CROSSING_WORDS, partner_bits
from .packer import load_plane
from .passes import Job


class Machine:
    def __init__(
        self, grid: Grid, matching: Matching | None, board: Packed | None, generation: int
    ) -> None:
        self.layout, self.generation, self._matching = layout_of(grid), generation, matching
        self.board: Words = self.layout.new_planes(1)[0]
        self.spare: Words = self.layout.new_planes(1)[0]
        """After a Step, `spare` holds the board before it."""
        self._programs: dict[tuple[object, Circuit], tuple[Any, ...]] = {}
        self.last_kernel: object = None
        """What wrote the kernel that ran last. While it is None, all other planes are blank."""
        if board is not None:
            load_plane(self.layout, board, self.board)

    def restart(self, board: Packed) -> None:
        """Go back to generation 0 with another board."""
        self.board[:] = 0
        load_plane(self.layout, board, self.board)
        self.generation, self.last_kernel = 0, load_plane

    def clear_all_but_board(self) -> None:
        """Make the other planes blank, for a kernel that writes only some of their tiles."""
        self.own_spare()[:] = 0
        for _, _, (scratch, *_) in self._programs.values():
            if scratch is not None:
                scratch[:] = 0

    def lend_spare(self) -> Words:
        """`spare` as it is now, for good: it is copied only if another Step is taken."""
        self.spare.flags.writeable = False
        return self.spare

    def own_spare(self) -> Words:
        """`spare`, ready to be overwritten."""
        if not self.spare.flags.writeable:
            lent, self.spare = self.spare, self.layout.new_planes(1, blank=False)[0]
            self.spare[:] = lent
        return self.spare

    def run(self, write: Callable[..., Value], circuit: Circuit, steps: int, *more: int) -> None:
        """Take up to `steps` with the kernel that `write` makes of `circuit`."""
        if (write, circuit) not in self._programs:
            self._programs[write, circuit] = self._program(write, circuit, len(more))
        kernel, tables, _ = self._programs[write, circuit]
        boards = address(self.board), address(self.own_spare())
        steps = kernel(*self.layout.geometry, *boards, *tables, self.generation, steps, *more)
        self.generation, self.last_kernel = self.generation + steps, write
        if steps % 2:
            self.board, self.spare = self.spare, self.board

    def _program(self, write: Callable[..., Value], circuit: Circuit, more: int) -> tuple[Any, ...]:
        """The kernel, the addresses of its tables in the order of `Job`, and those tables."""
        if circuit.crosses and not self._matching:
            raise TypeError("a family that reads counterparts must declare matched=True")
        layout, matching = self.layout, self._matching
        kernel = compiled(write, len(layout.geometry) + len(Job._fields) + more, circuit)
        planes = circuit.wiring.scratch_planes
        tables = (
            layout.new_planes(2 * planes) if planes else None,  # For idle Steps, or for odd ones.
            np.array(circuit.parameters, np.uint64) if circuit.parameters else None,
            partner_bits(matching, layout) if circuit.crosses and matching else None,
            np.empty(CROSSING_WORDS, np.uint64) if circuit.crosses else None,
        )
        return kernel, [0 if table is None else address(table) for table in tables], tables
