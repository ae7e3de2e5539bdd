"""Writes one Step of a circuit: a pass over the board for each plane that other cells must see."""

import operator
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Generic, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..grid import Mask
from .circuit import MOVES, Gate, Wiring, bottom_up
from .code import Array, Code, Value
from .compiler import call
from .layout import ALL_BITS, TILE_ROWS, Geometry, N
from .moves import write_crossing, write_wrapping

_LOGIC = {"and": operator.and_, "or": operator.or_, "xor": operator.xor, "not": operator.invert}
_ROWS = {op: down for op, (_, down) in MOVES.items() if down}


class Job(NamedTuple, Generic[N]):
    """The arguments of a kernel that takes Steps, after its `Geometry`. Most are addresses."""

    board: N
    spare: N
    """The plane for the next board. The two change places in each Step."""
    scratch: N
    parameters: N
    partners: N
    queue: N
    generation: N
    steps: N


class Tile(NamedTuple):
    start: Value
    """The index of its first word in a plane."""
    column: Value
    y: Value
    inside: Value
    """The bits that are cells."""


class _Moved(NamedTuple):
    """A gate, read some rows further down."""

    number: int
    rows: int


def is_due(job: Job[Value], clock: Gate) -> Value:
    return ((job.generation + 1) % Array(job.parameters)[clock.value]).equals(0)


class Passes:
    """The Step from `job.board`, whose border is filled, at `job.generation`."""

    def __init__(self, code: Code, at: Geometry[Value], job: Job[Value], wiring: Wiring) -> None:
        self.code, self.at, self.job, self._wiring = code, at, job, wiring
        self._stored: dict[int, Array] = {}
        self._uniform: dict[int, Value] = {}
        self._scratch_taken = 0

    def write(self, keep: Callable[[Tile, list[Value]], None]) -> None:
        """Put the next board in `job.spare`. `keep` sees each tile's outputs before that."""
        for index, gate in enumerate(self._wiring.gates):
            self._prepare(index, gate)
        target = Array(self.job.spare)
        with self.tiles() as tile:
            outputs = self._values(tile, self._wiring.outputs)
            keep(tile, outputs)
            target[tile.start] = outputs[0]
        self.fill_border(target)

    @contextmanager
    def tiles(self) -> Iterator[Tile]:
        """Write a loop over the tiles of the board."""
        with self.code.loop(self.at.columns) as column:
            cells = self.cells_of(column)
            with self.code.loop(self.at.height, TILE_ROWS) as y:
                yield self.tile(column, y, cells)

    def cells_of(self, column: Value) -> Value:
        return Array(self.at.column_masks)[column].repeated(TILE_ROWS)

    def tile(self, column: Value, y: Value, cells: Value) -> Tile:
        inside = Array(self.at.row_masks).vector(y, TILE_ROWS) & cells
        return Tile(self.at.origin + column * self.at.stride + y, column, y, inside)

    def fill_border(self, plane: Array) -> None:
        with self.code.when(self.at.torus.differs(0)):
            call(self.code, write_wrapping, *self.at, plane.address)

    def _prepare(self, index: int, gate: Gate) -> None:
        """Write whatever must happen before a pass can read `gate`."""
        code, job = self.code, self.job
        match gate.op:
            case "board":
                self._stored[index] = Array(job.board)
            case "constant":
                self._uniform[index] = code.constant([ALL_BITS * gate.value] * TILE_ROWS)
            case "switch" | "clock":
                is_set = Array(job.parameters)[gate.value].differs(0)
                is_on = is_due(job, gate) if gate.op == "clock" else is_set
                self._uniform[index] = is_on.choose(code.constant(ALL_BITS), 0).repeated(TILE_ROWS)
            case "bordered":
                self._stored[index] = self._store(gate.args[0])
                self.fill_border(self._stored[index])
            case "counterpart":
                source, self._stored[index] = self._store(gate.args[0]), self._new_plane()
                planes = source.address, self._stored[index].address
                call(code, write_crossing, *self.at, *planes, job.partners, job.queue)

    def _new_plane(self) -> Array:
        self._scratch_taken += 1
        return Array(self.job.scratch) + self.at.words * (self._scratch_taken - 1)

    def _store(self, index: int) -> Array:
        plane = self._new_plane()
        with self.tiles() as tile:
            plane[tile.start] = self._values(tile, [index])[0] & tile.inside
        self._stored.setdefault(index, plane)
        return plane

    def _values(self, tile: Tile, gates: Sequence[int]) -> list[Value]:
        """The bits of these gates in `tile`. What they share is written once."""
        roots = [_Moved(index, 0) for index in gates]
        values = bottom_up(roots, self._inputs, partial(self._value, tile))
        return [values[root] for root in roots]

    def _is_stored(self, gate: _Moved) -> bool:
        """A plane that was stored only to cross the matching has no border to read."""
        has_border = self._wiring.gates[gate.number].op in ("board", "bordered")
        return gate.number in self._stored and (has_border or not gate.rows)

    def _inputs(self, gate: _Moved) -> list[_Moved]:
        op, args, _ = self._wiring.gates[gate.number]
        return [_Moved(arg, _ROWS.get(op, gate.rows)) for arg in args if not self._is_stored(gate)]

    def _value(self, tile: Tile, gate: _Moved, inputs: list[Value]) -> Value:
        op, args, _ = self._wiring.gates[gate.number]
        if self._is_stored(gate):
            return self._stored[gate.number].vector(tile.start + gate.rows, TILE_ROWS)
        if not args:
            return tile.inside if op == "inside" else self._uniform[gate.number]
        if op in _ROWS:
            return inputs[0]
        if op in _LOGIC:
            result: Value = _LOGIC[op](*inputs)  # type: ignore[operator]
            return result
        here, plane, stride = tile.start + gate.rows, self._stored[args[0]], self.at.stride
        if op == "west":
            return inputs[0].shifted_right(plane.vector(here - stride, TILE_ROWS), 1)
        return inputs[0].shifted_left(plane.vector(here + stride, TILE_ROWS), 1)


class ListedPasses(Passes):
    """Passes over only the tiles of a `tile_list`."""

    def __init__(
        self, listed: Array, code: Code, at: Geometry[Value], job: Job[Value], wiring: Wiring
    ) -> None:
        super().__init__(code, at, job, wiring)
        self._listed = listed

    @contextmanager
    def tiles(self) -> Iterator[Tile]:
        with self.code.loop(self._listed[0]) as entry:
            place = self._listed[entry + 1]
            column, y = place >> 16, (place & 0xFFFF) * TILE_ROWS
            yield self.tile(column, y, self.cells_of(column))


def tile_list(tiles: Mask) -> NDArray[np.uint32]:
    """How many `tiles[column, row]` are set, then each of them as `column << 16 | row`."""
    columns, rows = np.divmod(np.flatnonzero(tiles), tiles.shape[1])
    return np.append(len(rows), columns << 16 | rows).astype(np.uint32)
