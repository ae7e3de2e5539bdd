"""Moves cells between the planes that a circuit runs on and the packing that replays store."""

import numpy as np

from ..packing import Packed, packed_length
from .code import Array, Code, Value, Variable
from .compiler import address, compiled
from .layout import Geometry, Layout, Words

_GEOMETRY = len(Geometry._fields)
_SLACK = 64
"""Bytes past the end of packed cells, which whole words may run into."""


def load_plane(layout: Layout, board: Packed, plane: Words) -> None:
    padded = np.concatenate([board, np.zeros(_SLACK, np.uint8)])
    compiled(_write_loading, _GEOMETRY + 2)(*layout.geometry, address(padded), address(plane))


def pack_planes(layout: Layout, planes: Words, bits: int) -> Packed:
    """`[frame, byte]` from the `[bit, frame, word]` planes of an array, lowest bit first."""
    (depth, frames, _), cells = planes.shape, layout.grid.cells
    length, words = packed_length(cells, bits), cells // 64 + 2
    packed = np.empty(frames * length + _SLACK, np.uint8)
    streams = np.zeros(4 * words * (bits == 4), np.uint64)
    arguments = address(planes), depth, frames, address(packed), length, address(streams), words
    compiled(_write_packing, _GEOMETRY + len(arguments), bits)(*layout.geometry, *arguments)
    return packed[: frames * length].reshape(frames, length)


def _write_loading(code: Code) -> None:
    *geometry, packed, plane = code.arguments
    at, stream = Geometry(*geometry), Array(packed)
    target, masks = Array(plane) + at.origin, Array(at.column_masks)
    with code.loop(at.height) as y, code.loop(at.columns) as column:
        bit = y * at.width + column * 64
        first, second = (stream[(bit >> 6) + later].bytes_reversed() for later in (0, 1))
        target[column * at.stride + y] = first.shifted_left(second, bit & 63) & masks[column]


def _write_packing(code: Code, bits: int) -> None:
    *geometry, planes, depth, frames, packed, length, streams, words = code.arguments
    at = Geometry(*geometry)
    with code.loop(frames) as frame:
        target = packed + frame * length
        with code.loop(depth) as bit:
            plane = Array(planes) + ((bit * frames + frame) * at.words + at.origin)
            _join_rows(
                code, at, plane, Array(target) if bits == 1 else Array(streams) + bit * words
            )
        if bits == 4:
            _interleave(
                code, [Array(streams + words * 8 * bit, 8) for bit in range(4)], target, words
            )


def _join_rows(code: Code, at: Geometry[Value], plane: Array, stream: Array) -> None:
    """Write a plane's cells as one stream of bits, each row running on from the last."""
    index, carried, last = (Variable(code.constant(0)) for _ in range(3))
    masks = Array(at.column_masks)
    with code.loop(at.height) as y:
        shift = y * at.width & 63
        with code.loop(at.columns) as column:
            word = plane[column * at.stride + y] & masks[column]
            last.value = carried.value | word >> shift
            stream[index.value + column] = last.value.bytes_reversed()
            carried.value = word.alike(0).shifted_right(word, shift)
        following = (y + 1) * at.width >> 6
        last_is_open = following < index.value + at.columns
        carried.value, index.value = last_is_open.choose(last.value, carried.value), following
    stream[index.value] = carried.value.bytes_reversed()


def _interleave(code: Code, streams: list[Array], target: Value, words: Value) -> None:
    """Make a nibble for each cell from four streams of bits, 64 cells at a time."""
    pairs = range(32)
    with code.loop(words - 1) as word:
        nibbles = code.constant([0 for _ in pairs], 8)
        for bit, stream in enumerate(streams):
            sources = stream.vector(word * 8, 8).shuffled([pair // 4 for pair in pairs])
            for cell, weight in ((0, 16 << bit), (1, 1 << bit)):
                own = code.constant([128 >> (2 * pair + cell) % 8 for pair in pairs], 8)
                nibbles |= (sources & own).differs(0).choose(nibbles.alike(weight), 0)
        Array(target, 8)[word * 32] = nibbles
