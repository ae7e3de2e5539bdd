"""The events of one Step, in the order that a visitor walks through them."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from ...kernels import Cell, World


def event_beside(world: World, kinds: Iterable[str], cell: Cell | None, back: bool) -> Cell | None:
    """The event after or before the one at `cell`; if it has none, the Step's first or last."""
    places = {kind: _places(world, kind) for kind in kinds}
    found = np.sort(np.concatenate(list(places.values())))
    for kind, own in places.items():
        if cell and (here := _place(world, kind, cell, own)) is not None:
            found = found[found < here if back else found > here]
    if not len(found):
        return None
    y, x = divmod(int(found[-1 if back else 0]), world.grid.width)
    return x, y


def event_rank(world: World, cell: Cell) -> dict[str, str | int] | None:
    """The kind of the event at `cell`, and which of how many of that kind it is in this Step."""
    for kind in world.family.events:
        places = _places(world, kind)
        if (here := _place(world, kind, cell, places)) is not None:
            return {"kind": kind, "number": int(places.searchsorted(here)) + 1, "of": len(places)}
    return None


def _places(world: World, kind: str) -> NDArray[np.intp]:
    """Each event's index in row order."""
    if world.evidence is None:
        return np.empty(0, np.intp)
    return np.flatnonzero(world.family.events[kind].places(world.evidence, world.matching))


def _place(world: World, kind: str, cell: Cell, places: NDArray[np.intp]) -> int | None:
    """Which of `places` is the event at `cell`. That of a pair may stand at its other end."""
    ends = [world.grid.require(cell)]
    if pairs := world.family.events[kind].pairs(world.matching):
        ends.append(pairs.counterpart(cell))
    indices = (y * world.grid.width + x for x, y in ends)
    return next((index for index in indices if index in places), None)
