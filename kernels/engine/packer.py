"""Moves cells between the planes that a circuit runs on and the packing that replays store."""

import numpy as np

from ..packing import Packed, packed_length
from .code import Array, Code, Variable
from .compiler import address, run_kernel
from .layout import TILE_ROWS, Geometry, Layout, Words

_WORDS_AT_ONCE = 8
_SLACK = 8 * (_WORDS_AT_ONCE + 1)
"""Bytes past the end of packed cells, which whole words may run into."""


def load_plane(layout: Layout, board: Packed, plane: Words) -> None:
    """Put `board` in a blank plane."""
    padded = np.concatenate([board, np.zeros(_SLACK, np.uint8)])
    run_kernel(_write_loading, *layout.geometry, address(padded), address(plane))


def pack_board(layout: Layout, plane: Words) -> Packed:
    board: Packed = pack_planes(layout, plane.reshape(1, 1, -1), 1)[0]
    return board


def pack_planes(layout: Layout, planes: Words, bits: int) -> Packed:
    """`[frame, byte]` from the `[bit, frame, word]` planes of an array, lowest bit first."""
    (depth, frames, _), length = planes.shape, packed_length(layout.grid.cells, bits)
    new, write = (np.zeros, _write_bits) if bits == 1 else (np.empty, _write_nibbles)
    packed: Packed = new(frames * length + _SLACK, np.uint8)
    run_kernel(write, *layout.geometry, address(planes), depth, frames, address(packed), length)
    return packed[: frames * length].reshape(frames, length)


def _write_loading(code: Code) -> None:
    *geometry, packed, plane = code.arguments
    at = Geometry(*geometry)
    target, masks = Array(plane) + at.origin, Array(at.column_masks)
    with code.loop(at.height) as y, code.loop(at.columns, _WORDS_AT_ONCE) as left:
        row, shift = Array(packed) + (y * at.width >> 6), y * at.width & 63
        ahead = row.vector(left, _WORDS_AT_ONCE) | row[left + _WORDS_AT_ONCE]
        stop = at.columns.at_most(left + _WORDS_AT_ONCE)
        with code.when(ahead.any()), code.loop(stop, start=left) as column:
            first, second = (row[column + later].bytes_reversed() for later in (0, 1))
            target[column * at.stride + y] = first.shifted_left(second, shift) & masks[column]


def _write_bits(code: Code) -> None:
    """Add each tile that has any live cell to a blank stream of bits."""
    *geometry, planes, _, frames, packed, length = code.arguments
    at = Geometry(*geometry)
    with (
        code.loop(frames) as frame,
        code.loop(at.height, TILE_ROWS) as top,
        code.loop(at.columns) as column,
    ):
        tile = Array(planes) + (frame * at.words + at.origin + column * at.stride + top)
        stream, cells = Array(packed + frame * length), Array(at.column_masks)[column]
        rows = (at.height - top).at_most(TILE_ROWS)
        with code.when(tile.vector(0, TILE_ROWS).any()), code.loop(rows) as row:
            bit, word = (top + row) * at.width + column * 64, tile[row] & cells
            overflow = word.alike(0).shifted_right(word, bit & 63)
            stream[bit >> 6] |= (word >> (bit & 63)).bytes_reversed()
            stream[(bit >> 6) + 1] |= overflow.bytes_reversed()


def _write_nibbles(code: Code) -> None:
    """Write 32 bytes for each word of a row. The next row overwrites those past its end."""
    *geometry, planes, depth, frames, packed, length = code.arguments
    at = Geometry(*geometry)
    earlier = [Variable(code.constant(0)) for _ in range(4)]
    blank = code.constant([0] * 64, 8)
    weights = [(depth > bit).choose(blank.alike(1 << bit), 0) for bit in range(4)]
    with code.loop(frames) as frame, code.loop(at.height) as y:
        # A row that begins inside a byte begins with the last cell of the row above.
        target, shift = Array(packed + frame * length + (y * at.width >> 1), 8), y * at.width & 1
        with code.loop(at.columns) as column:
            values = blank
            for bit, (weight, before) in enumerate(zip(weights, earlier, strict=True)):
                plane = Array(planes) + ((depth - 1).at_most(bit) * frames + frame) * at.words
                word = plane[at.origin + y + column * at.stride]
                cells, before.value = word >> shift | (before.value & shift) << 63, word
                values |= cells.as_flags().choose(weight, 0)
            high, low = (values.shuffled(range(first, -1, -2)) for first in (63, 62))
            target[column * 32] = high << 4 | low
        for before in earlier:
            before.value >>= at.columns * 64 - at.width
