"""Tells what a file is from its bytes, whatever its name."""

import os
from typing import IO

HDF5_SIGNATURE = b"\x89HDF\r\n\x1a\n"


def superblock_offset(file: IO[bytes]) -> int | None:
    """Where a file's HDF5 content begins: at 0, or after a user block of 512, 1024... bytes."""
    offset, size = 0, file.seek(0, os.SEEK_END)
    while offset < size:
        file.seek(offset)
        if file.read(len(HDF5_SIGNATURE)) == HDF5_SIGNATURE:
            return offset
        offset = 2 * offset or 512
    return None
