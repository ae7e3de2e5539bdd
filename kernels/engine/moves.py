"""The two moves that no fixed offset makes: around a torus, and across a matching."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ..matching import Matching
from .code import Array, Code, Value, Variable
from .compiler import address, compiled
from .layout import TILE_ROWS, Geometry, Layout

QUEUE_LENGTH = 4096


def write_wrapping(code: Code) -> None:
    """Fill a plane's border with its opposite edges."""
    *geometry, start = code.arguments
    at, plane = Geometry(*geometry), Array(start)
    first, last = plane + at.origin, plane + (at.origin + (at.columns - 1) * at.stride)
    padding, cells = (at.columns * 64 - at.width), Array(at.column_masks)[at.columns - 1]
    with code.loop(at.height, TILE_ROWS) as y:
        left, right = first.vector(y, TILE_ROWS), last.vector(y, TILE_ROWS)
        first[y - at.stride], last[y + at.stride] = right >> padding, left
        last[y] = right & cells | left.alike(0).shifted_left(left, padding)
    with code.loop(at.words, at.stride, start=TILE_ROWS) as top:
        plane[top - 1], plane[top + at.height] = plane[top + at.height - 1], plane[top]


def write_crossing(code: Code) -> None:
    """Set in `target` the partner of each bit that is set in `source`, and no other.

    A branch for each bit would be mispredicted, so bits are queued four at a time, whether or
    not the word has that many, and the queue then advances by the true count.
    """
    *geometry, sources, targets, table, room = code.arguments
    at, partners, queue = Geometry(*geometry), Array(table, 32), Array(room, 32)
    source, target = Array(sources) + at.origin, Array(targets) + at.origin
    words = at.columns * at.stride
    with code.loop(words, TILE_ROWS) as index:
        target[index] = code.constant([0] * TILE_ROWS)
    queued = Variable(code.constant(0))
    with code.loop(words) as index:
        word, slot = Variable(source[index]), Variable(queued.value)
        queued.value += word.value.bit_count()

        def queue_four() -> Value:
            for _ in range(4):
                queue[slot.value] = index * 64 + word.value.trailing_zeros()
                word.value &= word.value - 1
                slot.value += 1
            return word.value.differs(0)

        with code.loop_while(queue_four):
            pass
        with code.when((queued.value > QUEUE_LENGTH - 128) | (index + 1).equals(words)):
            # Two loops let the processor wait for many entries of a large table at once.
            with code.loop(queued.value) as entry:
                queue[entry] = partners[queue[entry]]
            with code.loop(queued.value) as entry:
                bit = queue[entry]
                target[bit >> 6] |= code.constant(1) << (bit & 63)
            queued.value = code.constant(0)


@lru_cache(maxsize=2)
def partner_bits(matching: Matching, layout: Layout) -> NDArray[np.uint32]:
    """For each bit of a plane, counted from its origin, the bit of its cell's partner."""
    matching.require_perfect()  # The crossing indexes with these unchecked.
    at = layout.geometry
    table = np.zeros(at.columns * at.stride * 64, np.uint32)
    compiled(_write_partner_bits, len(at) + 2)(*at, address(matching.partners), address(table))
    return table


def _write_partner_bits(code: Code) -> None:
    *geometry, partners, table = code.arguments
    at = Geometry(*geometry)

    def bit_of(x: Value, y: Value) -> Value:
        return ((x >> 6) * at.stride + y) * 64 + (~x & 63)

    with code.loop(at.height) as y, code.loop(at.width) as x:
        other = Array(partners, 32)[y * at.width + x]
        Array(table, 32)[bit_of(x, y)] = bit_of(other % at.width, other // at.width)
