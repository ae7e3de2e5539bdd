"""Tells what a file is from its bytes, whatever its name."""

import os
from pathlib import Path
from typing import IO

HDF5_SIGNATURE = b"\x89HDF\r\n\x1a\n"


def is_hdf5(path: Path) -> bool:
    """Whether `path` is a regular file with HDF5 content."""
    if not os.path.isfile(path):
        return False
    with path.open("rb") as file:
        return superblock_offset(file) is not None


def superblock_offset(file: IO[bytes]) -> int | None:
    """Where a file's HDF5 content begins: at 0, or after a user block of 512, 1024... bytes."""
    offset, size = 0, file.seek(0, os.SEEK_END)
    while offset < size:
        file.seek(offset)
        if file.read(len(HDF5_SIGNATURE)) == HDF5_SIGNATURE:
            return offset
        offset = 2 * offset or 512
    return None


def is_lfs_pointer(start: bytes) -> bool:
    """Whether a file that starts so is the stand-in that Git LFS leaves until it is fetched."""
    return start.startswith(b"version https://git-lfs.")


def not_fetched(path: Path) -> tuple[str, str]:
    """The cause and remedy for a Git LFS pointer."""
    return f"{path} is a Git LFS pointer, not the file itself", "fetch it with git lfs pull"
