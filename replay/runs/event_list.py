"""Lists where and when a run departs from ordinary Life."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path

import msgspec
import numpy as np

from ...kernels import Cell, Counter, InputError
from ...kernels.engine.stepper import FIRST_COUNTER
from ...kernels.errors import unknown
from ...kernels.evidence import LazyArrays
from ..format.block import Block
from ..format.schema import STEP, frames_per_chunk
from .frame import Frame
from .gaps import Skipped
from .reader import Replay, reading


class Event(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    generation: int
    """The one that its Step produced."""
    cell: Cell
    kind: str
    counterpart: Cell | None = None
    """The other cell, if it happens to a pair. `cell` is then the first in row order."""


def events(
    run: str | Path | Replay,
    kind: str | Iterable[str] | None = None,
    *,
    first: int | None = None,
    last: int | None = None,
) -> Iterator[Event]:
    """Each event of these kinds, by generation and then in row order. The run is read as needed."""
    with ExitStack() as stack:
        run = stack.enter_context(reading(run, "used"))
        kinds, parts = chosen_kinds(run, kind), run.parts(*run.span(first, last))
        return _read(run, parts, kinds, stack.pop_all())


def chosen_kinds(run: Replay, kind: str | Iterable[str] | None) -> dict[str, Counter]:
    """The counters of the kinds that are named, or of all that the family has."""
    known = run.family.events
    typed = [kind] if isinstance(kind, str) else kind or known
    names = {name.strip().lower() for text in typed for name in text.split(",")}
    for name in names - {each.lower() for each in known}:
        if not known:
            raise InputError(f"{run.family.title} has no kinds of event", "leave out --kind")
        raise unknown("kind of event", name, known)
    return {name: counter for name, counter in known.items() if name.lower() in names}


def _read(
    run: Replay, parts: Iterator[Block | Skipped], kinds: dict[str, Counter], file: ExitStack
) -> Iterator[Event]:
    counters = tuple(kinds.values())
    with file:
        for part in parts if kinds else ():
            for block in [part] if isinstance(part, Block) else _eventful_blocks(part, counters):
                for offset in _worth_reading(block, counters):
                    yield from _events_of(run.frame_of(block, offset), kinds)


def _eventful_blocks(part: Skipped, counters: tuple[Counter, ...]) -> Iterator[Block]:
    """A gap's frames, but for long spells without an event. Counting is far quicker."""
    for stepper, steps in part.stretches():
        first = stepper.generation + 1
        found = first + np.flatnonzero(stepper.counts(steps, counters)[1:, FIRST_COUNTER:].any(1))
        spells = np.flatnonzero(np.diff(found) > frames_per_chunk(part.gap.grid)) + 1
        for near in np.split(found, spells) if len(found) else ():
            yield from part.gap.blocks(range(near[0], near[-1] + 1))


def _worth_reading(block: Block, counters: tuple[Counter, ...]) -> list[int]:
    """The offsets of a block's Steps, less any that one look at all shows to be without events."""
    is_step = block.entries["event"] == STEP
    if len(block) > 1 and all(each.array in block.arrays for each in counters):
        arrays = LazyArrays(block.arrays, block.cells)
        is_step &= np.any([each.cells(arrays).any(axis=(1, 2)) for each in counters], axis=0)
    offsets: list[int] = np.flatnonzero(is_step).tolist()
    return offsets


def _events_of(frame: Frame, kinds: dict[str, Counter]) -> Iterator[Event]:
    step, generation, width = frame.world.last_step(), frame.generation, frame.settings.grid.width
    if step is None and any(each.array not in frame.evidence for each in kinds.values()):
        raise InputError(
            f"generation {generation} has no evidence: {frame.world.no_evidence}",
            "leave it out with --from and --to, or import its evidence too",
        )
    evidence, matching = step.evidence if step else frame.evidence, frame.world.matching
    found = [np.flatnonzero(each.places(evidence, matching)) for each in kinds.values()]
    cells, names = np.concatenate(found), list(kinds)
    order = cells.argsort(kind="stable")
    which = np.repeat(range(len(found)), list(map(len, found)))[order].tolist()
    others = matching.partners[cells[order]] if matching else cells
    is_pair = [bool(each.pairs(matching)) for each in kinds.values()]
    for at, cell, other in zip(which, cells[order].tolist(), others.tolist(), strict=True):
        counterpart = (other % width, other // width) if is_pair[at] else None
        yield Event(generation, (cell % width, cell // width), names[at], counterpart)
