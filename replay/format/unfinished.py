"""Shows HDF5 a file whose writer died as if it had been closed.

HDF5's own way to open one, its single-writer read mode, retries for ever on damaged metadata.
"""

import io
import os
import struct
from pathlib import Path
from typing import Any

from ..files.kinds import HDF5_SIGNATURE

# The superblock that we write: version 3, with addresses and lengths of 8 bytes.
_START = HDF5_SIGNATURE + bytes([3, 8, 8])
_FLAGS, _END_OF_FILE, _CHECKSUM, _SIZE = 11, 28, 44, 48
_WORD = 0xFFFFFFFF


def is_open_for_writing(superblock: bytes) -> bool:
    """Whether a writer has marked the file as open, and not yet as closed."""
    return superblock.startswith(_START) and any(superblock[_FLAGS : _FLAGS + 1])


class AsIfClosed(io.FileIO):
    """The file, read with a superblock that has no writer's mark and admits all of its length."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._superblock = block = bytearray(self.read(_SIZE))
        if len(block) == _SIZE and block.startswith(_START):
            block[_FLAGS] = 0
            struct.pack_into("<Q", block, _END_OF_FILE, os.fstat(self.fileno()).st_size)
            struct.pack_into("<I", block, _CHECKSUM, _lookup3(bytes(block[:_CHECKSUM])))

    def readinto(self, buffer: Any) -> int:
        start, count = self.tell(), super().readinto(buffer) or 0
        patch = self._superblock[start : start + count]
        memoryview(buffer).cast("B")[: len(patch)] = patch
        return count


def _lookup3(data: bytes) -> int:
    """Bob Jenkins's hash, HDF5's checksum: three words, stirred for each 12 bytes."""
    words = [0xDEADBEEF + len(data)] * 3
    groups = list(struct.iter_unpack("<3I", data + bytes(-len(data) % 12)))
    for number, group in enumerate(groups, 1):
        a, b, c = ((word + added) & _WORD for word, added in zip(words, group, strict=True))
        for turn in (4, 6, 8, 16, 19, 4) if number < len(groups) else ():
            a, b, c = b, (c + b) & _WORD, (a - c) & _WORD ^ _rotated(c, turn)
        words = [a, b, c]
    for turn in (14, 11, 25, 16, 4, 14, 24):
        a, b, c = b, ((c ^ b) - _rotated(b, turn)) & _WORD, a
    return int(b)


def _rotated(word: int, bits: int) -> int:
    return (word << bits | word >> (32 - bits)) & _WORD
