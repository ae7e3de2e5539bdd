"""Lists where and when a run departs from ordinary Life."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path

import msgspec
import numpy as np

from ...kernels import Cell, Counter, InputError
from ...kernels.errors import unknown
from .frame import Frame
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
        kinds, frames = chosen_kinds(run, kind), run.frames(first, last)
        return _read(frames, kinds, stack.pop_all())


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


def _read(frames: Iterator[Frame], kinds: dict[str, Counter], file: ExitStack) -> Iterator[Event]:
    with file:
        for frame in frames if kinds else ():
            if frame.event == "step":
                yield from _events_of(frame, kinds)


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
