"""Steps only the tiles near a change, so that empty space, still lifes and blinkers cost nothing.

Odd and even Steps write to planes of their own. A tile whose inputs are what they were two Steps
ago therefore holds its result already, and sleeps until a change comes within the rule's radius.
"""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from .circuit import Circuit, Wiring
from .code import Array, Code, Value, Variable
from .compiler import address
from .cycles import NO_LANDMARK, stop_at_landmark
from .inhabited import tiles_near_life
from .layout import ALL_BITS, TILE_ROWS, Geometry
from .loops import Loop
from .machine import Machine
from .passes import Job, ListedPasses, Tile, tile_list

_TILES_PER_CALL = 1 << 22
# A tile that is found, compared and passed on costs about this many in a plain pass.
_COST_OF_A_TILE = 4


def can_sleep(circuit: Circuit, at: Geometry[int]) -> bool:
    """Whether nothing but the tiles around a tile decides its Step."""
    last_tile = at.width % 64 or 64, at.height % TILE_ROWS or TILE_ROWS
    narrowest = min(last_tile) if at.torus else TILE_ROWS
    return circuit.radius <= narrowest and not (circuit.clocks or circuit.crosses)


class AwakeTiles:
    """The tiles of a machine that its next Step must compute. Any other Step outdates them."""

    def __init__(self, machine: Machine, circuit: Circuit) -> None:
        """Take two Steps with every tile awake that may need it."""
        self._machine, self._circuit, at = machine, circuit, machine.layout.geometry
        awake = np.ones((at.columns, -(-at.height // TILE_ROWS)), bool)
        if machine.last_kernel is None and circuit.keeps_space_empty:
            # The new planes hold the others' results already.
            awake = tiles_near_life(machine, 2 * circuit.radius)
        listed = tile_list(awake)
        self._lists = np.empty((2, awake.size + 2), np.uint32)
        """For even and odd generations: a `tile_list`."""
        self._woken_for = np.zeros(awake.size, np.uint64)
        self._most = awake.size // _COST_OF_A_TILE
        for _ in range(2):
            self._lists[machine.generation % 2, : len(listed)] = listed
            self.advance(1, NO_LANDMARK)

    @property
    def are_few(self) -> bool:
        """Whether the list is up to date, and short enough to beat a plain pass."""
        is_current = self._machine.last_kernel is _write_kernel
        return is_current and int(self._lists[self._machine.generation % 2, 0]) <= self._most

    def advance(self, steps: int, landmark: tuple[int, ...]) -> None:
        """Take from one Step to `steps`, stopping after a moment or once too many are awake."""
        even, odd = map(address, self._lists)
        tables = even, odd, address(self._woken_for)
        self._machine.run(_write_kernel, self._circuit, steps, *landmark, *tables, self._most)


class _AwakePasses(ListedPasses):
    """Fills a border only after a pass that touched an edge."""

    def __init__(self, loop: Loop, job: Job[Value], awake: Array, at_edge: Variable) -> None:
        super().__init__(awake, loop.code, loop.at, job, loop.wiring)
        self._at_edge = at_edge

    @contextmanager
    def tiles(self) -> Iterator[Tile]:
        at = self.at
        self._at_edge.value &= 0
        with super().tiles() as tile:
            is_inner = (tile.column - 1 < at.columns - 2) & (at.columns > 2)
            is_inner &= tile.y.differs(0) & (tile.y + TILE_ROWS < at.height)
            self._at_edge.value |= ~is_inner
            yield tile

    def fill_border(self, plane: Array) -> None:
        with self.code.when(self._at_edge.value):
            super().fill_border(plane)


def _write_kernel(code: Code, wiring: Wiring) -> Value:
    loop, radius = Loop(code, wiring), Circuit(wiring, ()).radius
    even, odd, woken_for, most = loop.own_arguments[len(NO_LANDMARK) :]
    at_edge, work = Variable(code.constant(1, bits=1)), Variable(code.constant(0))
    with loop.steps() as (done, job):
        is_odd = (job.generation & 1).differs(0)
        now, then = Array(is_odd.choose(odd, even), 32), Array(is_odd.choose(even, odd), 32)
        loop.stop_if(done.differs(0) & ((now[0] > most) | (work.value > _TILES_PER_CALL)), done)
        work.value += now[0] + 1
        alarm = _Alarm(loop, radius, then, Array(woken_for), job)
        scratch = job.scratch + (job.generation & 1) * loop.at.words * 8 * wiring.scratch_planes
        _AwakePasses(loop, job._replace(scratch=scratch), now, at_edge).write(alarm.notice)
        then[0] = alarm.count.value
        stop_at_landmark(loop, done + 1, job.spare, job.generation + 1)
    return loop.job.steps


class _Alarm:
    """Lists the tiles that the next Step must compute, each once."""

    def __init__(self, loop: Loop, radius: int, tiles: Array, woken_for: Array, job: Job[Value]):
        self._code, self._at, self._radius, self._job = loop.code, loop.at, radius, job
        self._tiles, self._woken_for = tiles, woken_for
        self._rows = (loop.at.height + (TILE_ROWS - 1)) // TILE_ROWS
        self.count = Variable(loop.code.constant(0))

    def notice(self, tile: Tile, outputs: list[Value]) -> None:
        """Wake the tiles within reach of the cells that differ from two Steps ago."""
        older = Array(self._job.spare).vector(tile.start, TILE_ROWS)
        changed = outputs[0] ^ older & tile.inside
        with self._code.when(changed.any()):
            across = self._around(tile.column, self._at.columns, 64, highest_first=True)
            down = self._around(tile.y // TILE_ROWS, self._rows, TILE_ROWS, highest_first=False)
            for column, cells in across:
                changed_rows = (changed & cells).differs(0).as_word()
                with self._code.when(changed_rows.differs(0)):
                    for row, rows in down:
                        self._wake(column, row, (changed_rows & rows).differs(0))

    def _around(
        self, place: Value, places: Value, bits: int, highest_first: bool
    ) -> list[tuple[Value, Value | int]]:
        """A tile's place and the two beside it, each with the tile's bits that can reach it."""
        low = 2**self._radius - 1
        start, end = (low << bits - self._radius, low)[:: 1 if highest_first else -1]
        is_last = (place + 1).equals(places)  # It may be narrow, and end anywhere.
        return [
            (place.equals(0).choose(places, place) - 1, start),
            (place, ALL_BITS),
            ((~is_last).choose(place + 1, 0), is_last.choose(place.alike(ALL_BITS), end)),
        ]

    def _wake(self, column: Value, row: Value, is_reached: Value) -> None:
        """Without a branch, which the processor could not predict."""
        index, step = column * self._rows + row, self._job.generation + 1
        last = self._woken_for[index]
        self._woken_for[index] = is_reached.choose(step, last)
        self._tiles[self.count.value + 1] = column << 16 | row
        self.count.value += (is_reached & last.differs(step)).as_word()
