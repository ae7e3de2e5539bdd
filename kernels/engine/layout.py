"""Where each cell's bit lives while a circuit runs.

A plane is an array of 64-cell words, `[column, frame, row]`, flattened. A border of one word
column and one row surrounds each board, so any neighbor is a fixed offset away and a whole
plane is one loop at any width. The leftmost cell of a word is its most significant bit.
"""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..grid import Cells, Grid

Words: TypeAlias = NDArray[np.uint64]
Rows: TypeAlias = NDArray[np.uint8]
"""Packed boards, `[frame, y, byte]`, each row padded with zeros to whole words."""


def pack_rows(boards: Cells) -> Rows:
    """Pack `[frame, y, x]` zeros and ones."""
    return pad_rows(np.packbits(boards, axis=-1))


def pad_rows(packed: NDArray[np.uint8]) -> Rows:
    """Pad `[frame, y, byte]` to whole words."""
    *leading, length = packed.shape
    rows = np.zeros((*leading, -(-length // 8) * 8), np.uint8)
    rows[..., :length] = packed
    return rows


def unpack_rows(bits: Sequence[Rows], width: int) -> Cells:
    """`[frame, y, x]` values from their bit planes, least significant first."""
    values = np.unpackbits(bits[-1], axis=-1, count=width)
    for plane in reversed(bits[:-1]):
        values += values
        values |= np.unpackbits(plane, axis=-1, count=width)
    return values


def live_cells(boards: Words | NDArray[np.uint8]) -> NDArray[np.uint32]:
    """The set bits along the last axis."""
    counts: NDArray[np.uint32] = np.bitwise_count(boards).sum(axis=-1, dtype=np.uint32)
    return counts


class Layout:
    def __init__(self, grid: Grid, frames: int = 1) -> None:
        self.grid = grid
        self.frames = frames
        self.columns = -(-grid.width // 64)
        self.padding = self.columns * 64 - grid.width
        # A multiple of four words leaves the vectorised loops no remainder.
        self.rows = -(-(grid.height + 2) // 4) * 4
        self.stride = frames * self.rows
        self.words = self.columns * self.stride

    def new_planes(self, count: int) -> Words:
        return np.zeros((count, self.words + 2 * self.stride), np.uint64)

    def span(self, plane: Words, offset: int = 0) -> Words:
        """The plane without its border columns, moved by `offset` words."""
        return plane[..., self.stride + offset : self.stride + offset + self.words]

    def shaped(self, words: Words) -> Words:
        """A plane or a span as `[column, frame, row]`."""
        return words.reshape(-1, self.frames, self.rows)

    def write(self, span: Words, boards: Rows) -> None:
        """Put `boards` in the first frames of `span`."""
        words = boards.view(">u8").transpose(2, 0, 1)
        self.shaped(span)[:, : len(boards), 1 : self.grid.height + 1] = words

    def read(self, spans: Words) -> Rows:
        """The frames of one span, or of a stack of them in order."""
        words = spans.reshape(-1, self.columns, self.frames, self.rows)
        words = words[..., 1 : self.grid.height + 1].transpose(0, 2, 3, 1)
        rows = np.empty(words.shape, ">u8")
        # NumPy's inner loop would run along a row, which is slow when that is a few words.
        for column in range(self.columns) if self.columns <= 6 else [slice(None)]:
            rows[..., column] = words[..., column]
        return rows.view(np.uint8).reshape(-1, self.grid.height, self.columns * 8)

    def mark_inside(self, span: Words) -> None:
        """Set the bits that are cells, as opposed to border or padding."""
        board = pack_rows(np.ones((1, 1, self.grid.width), np.uint8))
        self.write(span, board.repeat(self.grid.height, axis=1).repeat(self.frames, axis=0))

    def partner_bits(self, partners: NDArray[np.uint32]) -> NDArray[np.uint32]:
        """For each bit of a one-frame span, the bit of its cell's partner."""
        x = np.arange(self.grid.width, dtype=np.uint32)
        y = np.arange(self.grid.height, dtype=np.uint32)[:, np.newaxis]
        bit_of_cell = ((x // 64 * self.rows * 64 + 63 - x % 64) + (y + 1) * 64).ravel()
        table = np.zeros(self.columns * self.rows * 64, np.uint32)
        table[bit_of_cell] = bit_of_cell.take(partners)
        return table
