"""Writes kernels that take many Steps and return how many. They differ in what they keep."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial, reduce
from operator import or_

from .circuit import Wiring
from .code import Array, Code, Value, Variable
from .layout import TILE_ROWS, Geometry
from .passes import Job, ListedPasses, Passes, Tile, is_due

RECENT_BOARDS = 16
_GEOMETRY, _JOB = len(Geometry._fields), len(Job._fields)
_GOLDEN = 0x9E3779B97F4A7C15  # Its multiples are spread evenly.
_LANE_WEIGHTS = [pow(_GOLDEN, lane + 1, 2**64) for lane in range(TILE_ROWS)]


class Loop:
    """What the kernels share: their arguments, the loop over Steps, and the Step."""

    def __init__(self, code: Code, wiring: Wiring, listed: bool = False) -> None:
        """If it is `listed`, it computes only the tiles of its last argument, a `tile_list`."""
        self.code, self.wiring = code, wiring
        self.at = Geometry(*code.arguments[:_GEOMETRY])
        self.job = Job(*code.arguments[_GEOMETRY : _GEOMETRY + _JOB])
        self.own_arguments = code.arguments[_GEOMETRY + _JOB :]
        kind = partial(ListedPasses, Array(code.arguments[-1], 32)) if listed else Passes
        self._passes = partial(kind, code, self.at)
        self.before = self._passes(self.job, wiring)
        self.before.fill_border(Array(self.job.board))

    @contextmanager
    def steps(self) -> Iterator[tuple[Value, Job[Value]]]:
        """Write the loop, and get the Steps done so far with the job as it then stands."""
        job = self.job
        with self.code.loop(job.steps) as done:
            is_odd = (done & 1).differs(0)
            board, spare = is_odd.choose(job.spare, job.board), is_odd.choose(job.board, job.spare)
            yield done, job._replace(board=board, spare=spare, generation=job.generation + done)

    def stop_if(self, condition: Value, done: Value) -> None:
        """Write an early return of the Steps `done`."""
        with self.code.when(condition):
            self.code.give(done)

    def step(self, job: Job[Value], keep: Callable[[Tile, list[Value]], None]) -> None:
        code, wiring = self.code, self.wiring
        if wiring.idle is None:
            return self._passes(job, wiring).write(keep)
        due = reduce(or_, (is_due(job, gate) for gate in wiring.gates if gate.op == "clock"))
        with code.when(due):
            self._passes(job, wiring).write(keep)
        with code.when(~due):  # With planes of its own, since only some planes have a border.
            later = job.scratch + self.at.words * 8 * wiring.scratch_planes
            self._passes(job._replace(scratch=later), wiring.idle).write(keep)


def write_storing(code: Code, wiring: Wiring) -> Value:
    """Keep every output in the planes `[output, frame]`, of which there are `frames` each."""
    loop = Loop(code, wiring)
    history, frames = loop.own_arguments
    with loop.steps() as (done, job):
        outputs = range(len(wiring.outputs))
        planes = [Array(history) + (frames * output + done) * loop.at.words for output in outputs]

        def store(tile: Tile, values: list[Value]) -> None:
            for plane, value in zip(planes, values, strict=True):
                plane[tile.start] = value

        loop.step(job, store)
    return loop.job.steps


def write_counting(
    code: Code, wiring: Wiring, settles: bool = False, listed: bool = False
) -> Value:
    """Keep a row for the first board and for each Step: a fingerprint, then each output's cells.

    If it `settles`, it keeps row `n`'s board in plane `n % RECENT_BOARDS` of a ring, and stops at
    a fingerprint that was seen `lag` Steps before.
    """
    loop, zeros = Loop(code, wiring, listed), code.constant([0] * TILE_ROWS)
    table = Array(loop.own_arguments[0])
    fingerprint, *sums = totals = [Variable(zeros) for _ in range(1 + len(wiring.outputs))]
    if settles:
        _, ring, lag = loop.own_arguments

    def add(row: Value, tile: Tile, values: list[Value]) -> None:
        if settles:
            (Array(ring) + row % RECENT_BOARDS * loop.at.words)[tile.start] = values[0]
        # A blank word changes nothing, so it does not matter whether its tile is listed.
        placed, earlier = values[0] + tile.start * _GOLDEN, fingerprint.value
        mixed = earlier.shifted_left(earlier, 23) + placed
        fingerprint.value = values[0].differs(0).choose(mixed ^ mixed >> 17, earlier)
        for total, value in zip(sums, values, strict=False):
            total.value += value.bit_count()

    def finish(row: Value) -> None:
        fingerprint.value *= code.constant(_LANE_WEIGHTS)
        for column, total in enumerate(totals):
            table[row * len(totals) + column], total.value = total.value.sum_of_lanes(), zeros

    with loop.before.tiles() as tile:
        board = Array(loop.job.board).vector(tile.start, TILE_ROWS) & tile.inside
        add(code.constant(0), tile, [board])
    finish(code.constant(0))
    with loop.steps() as (done, job):
        row = done + 1
        loop.step(job, partial(add, row))
        finish(row)
        if settles:
            with code.when(~(row < lag)):
                loop.stop_if(table[row * len(totals)].equals(table[(row - lag) * len(totals)]), row)
    return loop.job.steps


def write_summing(code: Code, wiring: Wiring, listed: bool = False) -> Value:
    """Add each Step's last output to a number in each cell, whose bits are planes, lowest first."""
    loop = Loop(code, wiring, listed)
    sums = Array(loop.own_arguments[0])

    def add(tile: Tile, values: list[Value]) -> None:
        carry, place = Variable(values[-1]), Variable(tile.start)
        with code.loop_while(lambda: carry.value.any()):
            held = sums.vector(place.value, TILE_ROWS)
            sums[place.value] = held ^ carry.value
            carry.value &= held
            place.value += loop.at.words

    with loop.steps() as (_, job):
        loop.step(job, add)
    return loop.job.steps


def write_gathering_listed(code: Code, wiring: Wiring) -> Value:
    """Keep the listed tiles of each Step's board, one after another."""
    loop = Loop(code, wiring, listed=True)
    gathered, length = Array(loop.own_arguments[0]), Variable(code.constant(0))

    def gather(tile: Tile, values: list[Value]) -> None:
        gathered[length.value] = values[0] & tile.inside
        length.value += TILE_ROWS

    with loop.steps() as (_, job):
        loop.step(job, gather)
    return loop.job.steps


write_summing_listed = partial(write_summing, listed=True)
write_settling = partial(write_counting, settles=True)
write_counting_listed = partial(write_counting, listed=True)
