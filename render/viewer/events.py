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
        if cell and (here := _place(world, kind, cell)) in own:
            found = found[found < here if back else found > here]
    if not len(found):
        return None
    y, x = divmod(int(found[-1 if back else 0]), world.grid.width)
    return x, y


def event_rank(world: World, cell: Cell) -> dict[str, str | int] | None:
    """The kind of the event at `cell`, and which of how many of that kind it is in this Step."""
    for kind in world.family.events:
        places, here = _places(world, kind), _place(world, kind, cell)
        if here in places:
            return {"kind": kind, "number": int(places.searchsorted(here)) + 1, "of": len(places)}
    return None


def _places(world: World, kind: str) -> NDArray[np.intp]:
    """Each event's index in row order."""
    if world.evidence is None:
        return np.empty(0, np.intp)
    cells = np.flatnonzero(world.family.events[kind].cells(world.evidence))
    return np.unique(_first_of_pair(world, kind, cells))


def _place(world: World, kind: str, cell: Cell) -> int:
    x, y = world.grid.require(cell)
    return int(_first_of_pair(world, kind, np.array([y * world.grid.width + x]))[0])


def _first_of_pair(world: World, kind: str, cells: NDArray[np.intp]) -> NDArray[np.intp]:
    """What happens to a pair is one event, which stands at its first cell."""
    if world.matching is None or world.family.events[kind].cells_each == 1:
        return cells
    return np.minimum(cells, world.matching.partners[cells])
