"""Finds when parts of a board next have the states that they have now."""

from collections.abc import Sequence

import numpy as np

from ...engine.code import Array, Code, Value, Variable
from ...engine.compiler import address, run_kernel
from ...engine.layout import Geometry, Words, layout_of
from ...packing import Packed
from .catalog import WATCHED_STEPS
from .cycles import MAX_PERIOD
from .outlook import BATCH_BYTES, Outlook
from .regions import Places
from .shapes import Integers

_GIVEN_UP = -1


def first_returns(outlook: Outlook, places: Places, sizes: Sequence[int]) -> Integers:
    """For each group of `sizes` places, the first Step that brings back their states, or 0.

    What has stopped changing within the watched Steps could come back later only by chance.
    The places of a group may be left in another order. This uses up the outlook's stepper.
    """
    stepper, geometry = outlook.stepper, layout_of(outlook.grid).geometry
    stops, (found, still) = np.cumsum([0, *sizes]), np.zeros((2, len(sizes)), np.int64)

    def search(steps: Integers, first: int, planes: Words, sought: Packed) -> None:
        arrays = address(places), address(stops), address(steps), address(planes), address(sought)
        run_kernel(_write_search, *geometry, *arrays, len(sizes), first, len(planes))

    watched = outlook.planes
    search(found, 1, watched, outlook.watched[0])
    search(still, 1, watched[-1:], outlook.watched[-2])
    found[(found == 0) & (still != 0)] = _GIVEN_UP
    at_once = 1 + BATCH_BYTES // watched[0].nbytes
    for done in range(WATCHED_STEPS, MAX_PERIOD, at_once):
        if found.all():
            break
        search(found, done + 1, stepper.planes(min(at_once, MAX_PERIOD - done)), outlook.watched[0])
    return np.asarray(found.clip(0))


def _write_search(code: Code) -> None:
    """For each group whose Step is 0, note the first plane that agrees with the sought board."""
    *geometry, cells, stops, steps, planes, sought, groups, first, frames = code.arguments
    at, places, found = Geometry(*geometry), Array(cells, 32), Array(steps)
    with code.loop(groups) as group, code.loop(frames) as frame, code.when(found[group].equals(0)):
        start, stop = Array(stops)[group], Array(stops)[group + 1]
        plane, index = Array(planes) + frame * at.words, Variable(start)
        found[group] = first + frame
        with code.loop_while(lambda: (index.value < stop) & found[group].differs(0)):
            place = places[index.value]
            wanted = Array(sought, 8)[place >> 3] << (place & 7) >> 7 & 1
            with code.when(_state(at, plane, place).differs(wanted)):
                # The cell that differs now is the likeliest to differ next, so it goes first.
                found[group], places[index.value], places[start] = 0, places[start], place
            index.value += 1


def _state(at: Geometry[Value], plane: Array, place: Value) -> Value:
    x, y = place % at.width, place // at.width
    return plane[at.origin + (x >> 6) * at.stride + y] << (x & 63) >> 63
