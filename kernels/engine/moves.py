"""The two moves that no fixed offset makes: around a torus, and across a matching."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ..matching import Matching
from .code import Array, Code, Value, Variable
from .compiler import address, run_kernel
from .layout import TILE_ROWS, Geometry, Layout

_WORDS_AT_ONCE, _BITS_AHEAD = 1024, 128
CROSSING_WORDS = (2 + 32) * _WORDS_AT_ONCE + _BITS_AHEAD
"""The room that a crossing needs: for its words, their places, and 32 bits for each bit."""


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

    A branch for each bit would be mispredicted. So the words that have any are listed, and in
    each round give up their lowest bit, and stay on the list if they have another.
    """
    *geometry, sources, targets, table, room = code.arguments
    at, partners = Geometry(*geometry), Array(table, 32)
    listed, places, bits = (Array(room + 8 * _WORDS_AT_ONCE * n, 64 >> n // 2) for n in range(3))
    source, target = Array(sources) + at.origin, Array(targets) + at.origin
    words = at.columns * at.stride
    with code.loop(words, TILE_ROWS) as index:
        target[index] = code.constant([0] * TILE_ROWS)
    with code.loop(words, _WORDS_AT_ONCE) as first:
        count, found = Variable(code.constant(0)), Variable(code.constant(0))

        def enlist(word: Value, place: Value) -> None:
            listed[count.value], places[count.value] = word, place
            count.value += word.differs(0).as_word()

        with code.loop(words.at_most(first + _WORDS_AT_ONCE), TILE_ROWS, start=first) as top:
            for index in (top + row for row in range(TILE_ROWS)):
                enlist(source[index], index * 64)
        with code.loop_while(lambda: count.value > 0):
            length, count.value = count.value, code.constant(0)
            with code.loop(length) as entry:
                word, place = listed[entry], places[entry]
                bits[found.value + entry] = bit = place + word.trailing_zeros()
                partners.prefetch(bit)  # A large table is far out of the caches.
                enlist(word & word - 1, place)
            found.value += length
        with code.loop(found.value) as index:
            # A busy processor drops some of those. Asking for a stray address does no harm.
            partners.prefetch(bits[index + _BITS_AHEAD])
            other = partners[bits[index]]
            target[other >> 6] |= code.constant(1) << (other & 63)


@lru_cache(maxsize=2)
def partner_bits(matching: Matching, layout: Layout) -> NDArray[np.uint32]:
    """For each bit of a plane, counted from its origin, the bit of its cell's partner."""
    matching.require_perfect()  # The crossing indexes with these unchecked.
    at = layout.geometry
    table = np.zeros(at.columns * at.stride * 64, np.uint32)
    run_kernel(_write_partner_bits, *at, address(matching.partners), address(table))
    return table


def _write_partner_bits(code: Code) -> None:
    *geometry, partners, table = code.arguments
    at = Geometry(*geometry)

    def bit_of(x: Value, y: Value) -> Value:
        return ((x >> 6) * at.stride + y) * 64 + (~x & 63)

    with code.loop(at.height) as y, code.loop(at.width) as x:
        other = Array(partners, 32)[y * at.width + x]
        Array(table, 32)[bit_of(x, y)] = bit_of(other % at.width, other // at.width)
