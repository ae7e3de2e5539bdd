"""Streams pictures into a GIF.

Pillow's animation writer holds every frame and merges equal ones, so Pillow compresses each
frame alone, on worker threads, and the blocks around them (GIF89a) are written here.
"""

import struct
from collections.abc import Iterable
from itertools import chain, pairwise
from pathlib import Path
from tempfile import TemporaryFile

import numpy as np

from ..kernels import Cells
from ..replay.parallel import ordered_map
from .canvas import Box, Picture

MAX_FPS = 50
"""Delays are hundredths of a second, and browsers stretch a delay of one to ten."""

_HAS_TABLE, _FULL_TABLE = 0x80, 0x07
_KEEP_FRAME, _HAS_TRANSPARENCY = 0x04, 0x01
_LOOP_FOREVER = b"!\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"
_SCREEN_LENGTH, _DESCRIPTOR_LENGTH = 13, 10


def write_gif(path: Path, pictures: Iterable[Picture], fps: float, loop: bool) -> None:
    pictures = iter(pictures)
    first = next(pictures)
    height, width = first.pixels.shape
    shared_colors = first.colors

    def encoded(job: tuple[int, tuple[Picture | None, Picture | None]]) -> bytes:
        index, (previous, picture) = job
        assert picture
        # Rounding each frame's end, not its length, keeps the total right at 30 fps.
        delay = round((index + 1) * 100 / fps) - round(index * 100 / fps)
        return _frame(previous, picture, delay, picture.colors != shared_colors)

    with path.open("wb") as file:
        file.write(struct.pack("<6sHHBBB", b"GIF89a", width, height, 0xF0 | _FULL_TABLE, 0, 0))
        file.write(_table(first) + _LOOP_FOREVER * loop)
        file.writelines(ordered_map(encoded, enumerate(pairwise(chain([None, first], pictures)))))
        file.write(b";")


def _frame(previous: Picture | None, picture: Picture, delay: int, own_colors: bool) -> bytes:
    """Only the box that changed, with index 0, transparent, for the pixels that did not."""
    if previous is None:
        box, pixels = Box(0, 0, *picture.pixels.shape[::-1]), picture.pixels
    else:
        changed = (picture.pixels != previous.pixels).view(np.uint8)
        box = _bounds(changed)
        pixels = box.of(picture.pixels) * box.of(changed)
    flags = _KEEP_FRAME | _HAS_TRANSPARENCY * (previous is not None)
    control = struct.pack("<3sBHBB", b"!\xf9\x04", flags, delay, 0, 0)
    descriptor = struct.pack("<cHHHHB", b",", *box, (_HAS_TABLE | _FULL_TABLE) * own_colors)
    compressed = _compressed(Picture(pixels, picture.colors))
    return control + descriptor + _table(picture) * own_colors + compressed


def _bounds(changed: Cells) -> Box:
    rows, columns = np.flatnonzero(changed.max(axis=1)), np.flatnonzero(changed.max(axis=0))
    if not len(rows):
        return Box(0, 0, 1, 1)
    x, y = int(columns[0]), int(rows[0])
    return Box(x, y, int(columns[-1]) + 1 - x, int(rows[-1]) + 1 - y)


def _table(picture: Picture) -> bytes:
    return picture.colors.ljust(3 * 256, b"\0")


def _compressed(picture: Picture) -> bytes:
    """The image data of a one-frame GIF. Pillow frees the interpreter only for a real file."""
    with TemporaryFile() as file:
        picture.image().save(file, "GIF", interlace=False, optimize=False)
        file.seek(0)
        still = file.read()
    table_length = 3 * 2 ** ((still[10] & _FULL_TABLE) + 1)
    return still[_SCREEN_LENGTH + table_length + _DESCRIPTOR_LENGTH : -1]
