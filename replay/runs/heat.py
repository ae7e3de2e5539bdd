"""Counts, for each cell, the Steps in which it had an event or changed."""

import math
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...kernels import Cells, InputError
from ...kernels.engine.stepper import Stepper
from ...kernels.errors import unknown
from ...kernels.evidence import LazyArrays
from ...kernels.family import Counter
from ...kernels.measure.counts import MAX_STEPS, tally
from ...kernels.packing import OCCUPANCY, Packed, pack, unpack
from ...kernels.progress import Progress, no_progress
from ..format.block import Block
from ..format.schema import STEP
from .reader import Replay, reading
from .stacking import earlier_boards
from .timeline import checked_entries
from .walk import walk

CHANGED = "changed"
_LONG_GAP = 256  # From here on, looking for a cycle costs little beside rebuilding every frame.

Heat: TypeAlias = NDArray[np.unsignedinteger[Any]]
"""A count for each cell, `[y, x]`."""
_Flags: TypeAlias = tuple[int, list[tuple[int, Packed]]]
"""How many Steps were counted, and their cells as packed flags, each with its weight."""


def counted_steps(run: Replay, first: int | None, last: int | None) -> range:
    """The generations from `first` to `last` that a Step produced."""
    first, last = run.span(first, last)
    if steps := range(max(first, run.first_generation + 1), last + 1):
        return steps
    raise InputError(
        f"no Step of {run.path} produces generation {last}, so there is nothing to count",
        "give a range that goes past it" if last < run.last_generation else "take some Steps first",
    )


def kind_named(run: Replay, typed: str) -> str:
    """The family's kind of event, or `changed`, that `typed` names in any letter case."""
    kinds = {kind.lower(): kind for kind in (*run.family.events, CHANGED)}
    if kind := kinds.get(typed.strip().lower()):
        return typed if typed in run.family.events else kind
    raise unknown("kind of event", typed, kinds.values())


def heat(
    run: str | Path | Replay,
    kind: str,
    *,
    first: int | None = None,
    last: int | None = None,
    progress: Progress = no_progress,
) -> Heat:
    """How often each cell had `kind` in the Steps that produced generations `first` to `last`.

    `kind` is one of the family's events, or `changed`. An edit is no Step, and does not count.
    """
    with reading(run, "used") as run:
        counter = run.family.events.get(kind_named(run, kind))
        return _heat(run, counted_steps(run, first, last), counter, progress)


def _heat(run: Replay, steps: range, counter: Counter | None, progress: Progress) -> Heat:
    done, of_frames, of_steps = 0, partial(_stored_flags, run, counter), partial(_sums, counter)
    counts: Heat = np.zeros(run.grid.shape, np.min_scalar_type(len(steps)))
    for span, times in _repeated_spans(run, steps):
        total = _Total()
        before = None if counter else run.at(span.start - 1).world.packed
        for counted, weighted in walk(run, span, of_frames, of_steps, before):
            for weight, flags in weighted:
                total.add(flags, weight)
            done += counted * times
            progress(done, len(steps))
        for weight, flags in total.parts():
            counts += unpack(flags, 1, run.grid.shape).sum(0, counts.dtype) * (weight * times)
    return counts


class _Total:
    """Adds up packed flags without unpacking them, eight cells to a byte."""

    def __init__(self) -> None:
        self._waiting: defaultdict[tuple[int, int], list[Packed]] = defaultdict(list)

    def add(self, flags: Packed, weight: int) -> None:
        """Three blocks of one length and weight become one of that weight and one of twice it."""
        alike = self._waiting[len(flags), weight]
        alike.append(flags)
        if len(alike) == 3:
            a, b, c = alike
            odd = a ^ b
            alike[:] = [odd ^ c]
            self.add(a & b | odd & c, 2 * weight)

    def parts(self) -> Iterator[tuple[int, Packed]]:
        """A few blocks, each with its weight in the total."""
        for (frames, weight), alike in self._waiting.items():
            yield from ((weight, each) for each in alike if frames)


def _repeated_spans(run: Replay, steps: range) -> Iterator[tuple[range, int]]:
    """`steps` in parts, each with how often it happens. Only a gap's cycle is read just once."""
    start = steps.start
    for gap in _long_gaps(run, steps):
        world = run.at(gap.start - 1).world
        if cycle := tally(world, min(len(gap), MAX_STEPS)).cycle:
            lap = gap[cycle.start :][: math.lcm(cycle.period, world.clock)]
            if lap and (laps := len(gap[cycle.start :]) // len(lap)) > 1:
                if start < lap.start:
                    yield range(start, lap.start), 1
                yield lap, laps
                start = lap.start + laps * len(lap)
    if start < steps.stop:
        yield range(start, steps.stop), 1


def _long_gaps(run: Replay, steps: range) -> Iterator[range]:
    """Long stretches of `steps` of which no frame is stored."""
    if run.stride > _LONG_GAP:
        start, pieces = steps.start, checked_entries(run, steps[0], steps[-1])
        for stop in (*(at for piece in pieces for at in piece["generation"].tolist()), steps.stop):
            if stop - start >= _LONG_GAP:
                yield range(start, stop)
            start = stop + 1


def _sums(counter: Counter | None, stepper: Stepper, steps: int) -> _Flags:
    bits = stepper.sums(steps, counter)
    return steps, [(1 << at, bits[at : at + 1]) for at in range(len(bits))]


def _stored_flags(
    run: Replay, counter: Counter | None, block: Block, before: Packed | None
) -> _Flags:
    offsets = np.flatnonzero(block.entries["event"] == STEP)
    if counter:
        values = LazyArrays([counter.array], partial(_evidence, run, block, offsets))
        flags = pack(counter.cells(values).view(np.uint8))
    else:
        boards = block.arrays[OCCUPANCY]
        flags = (boards ^ earlier_boards(boards, before))[offsets]
    return len(offsets), [(1, flags)]


def _evidence(run: Replay, block: Block, offsets: NDArray[np.intp], name: str) -> Cells:
    """One array of some of a block's frames, `[frame, y, x]`."""
    if name in block.arrays:
        return block.cells(name, offsets)
    values = np.empty((len(offsets), *run.grid.shape), np.uint8)
    for at, offset in enumerate(offsets.tolist()):
        world = run.frame_of(block, offset).world
        if world.evidence is None:
            raise InputError(
                f"generation {world.generation} has no {name}: {world.no_evidence}",
                f"end the range before it, or count {CHANGED!r}",
            )
        values[at] = world.evidence[name]
    return values
