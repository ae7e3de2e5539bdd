"""Streams pictures into a GIF.

Pillow's animation writer holds every frame and merges equal ones, so Pillow compresses each
frame alone, on worker threads, and the blocks around them (GIF89a) are written here.
"""

import struct
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, pairwise
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple

import numpy as np

from ...kernels import Cells
from ...kernels.grid import live_box
from ...replay.files.threads import ordered_map
from ..drawing.canvas import Picture
from ..drawing.shapes import Box

MAX_FPS = 50
"""Delays are hundredths of a second, and browsers stretch a delay of one to ten."""

_HAS_TABLE, _FULL_TABLE = 0x80, 0x07
_KEEP_FRAME, _HAS_TRANSPARENCY = 0x04, 0x01
_LOOP_FOREVER = b"!\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"
_SCREEN_LENGTH, _DESCRIPTOR_LENGTH = 13, 10
_PIXELS_PER_JOB, _MAX_FRAMES_PER_JOB = 8 << 20, 16


class _Frame(NamedTuple):
    heading: bytes
    """The blocks that come before its image data."""
    picture: Picture


def write_gif(path: Path, pictures: Iterable[Picture], fps: float, loop: bool) -> None:
    pictures = iter(pictures)
    first = next(pictures)
    height, width = first.pixels.shape
    frames = _frames(chain([first], pictures), fps, first.colors)
    per_job = min(max(_PIXELS_PER_JOB // first.pixels.size, 1), _MAX_FRAMES_PER_JOB)
    jobs = iter(lambda: list(islice(frames, per_job)), [])
    with path.open("wb") as file:
        file.write(struct.pack("<6sHHBBB", b"GIF89a", width, height, 0xF0 | _FULL_TABLE, 0, 0))
        file.write(_table(first.colors) + _LOOP_FOREVER * loop)
        # A longer queue keeps the workers busy, but huge frames would fill the memory.
        file.writelines(ordered_map(_compressed, jobs, per_worker=min(per_job, 3)))
        file.write(b";")


def _frames(pictures: Iterable[Picture], fps: float, shared_colors: bytes) -> Iterator[_Frame]:
    previous = None
    for index, picture in enumerate(pictures):
        box, pixels = _changed_part(previous, picture)
        # Rounding each frame's end, not its length, keeps the total right at 30 fps.
        delay = round((index + 1) * 100 / fps) - round(index * 100 / fps)
        disposal = _KEEP_FRAME | _HAS_TRANSPARENCY * (previous is not None)
        own_table = picture.colors != shared_colors
        heading = (
            struct.pack("<3sBHBB", b"!\xf9\x04", disposal, delay, 0, 0)
            + struct.pack("<cHHHHB", b",", *box, (_HAS_TABLE | _FULL_TABLE) * own_table)
            + _table(picture.colors) * own_table
        )
        yield _Frame(heading, Picture(pixels, picture.colors))
        previous = picture


def _changed_part(previous: Picture | None, picture: Picture) -> tuple[Box, Cells]:
    """The box that changed, with index 0, transparent, for its pixels that did not."""
    if previous is None:
        return Box(0, 0, *picture.pixels.shape[::-1]), picture.pixels
    changed = picture.pixels != previous.pixels
    rows, columns = live_box(changed)
    x, y = columns.start, rows.start
    box = Box(x, y, max(columns.stop - x, 1), max(rows.stop - y, 1))  # A frame cannot be empty.
    return box, box.of(picture.pixels) * box.of(changed.view(np.uint8))


def _table(colors: bytes) -> bytes:
    return colors.ljust(3 * 256, b"\0")


def _compressed(frames: Sequence[_Frame]) -> bytes:
    """Pillow frees the interpreter only while it writes to a real file."""
    ends = [0]
    with TemporaryFile() as scratch:
        for frame in frames:
            frame.picture.image().save(scratch, "GIF", interlace=False, optimize=False)
            ends.append(scratch.tell())
        scratch.seek(0)
        stills = [scratch.read(stop - start) for start, stop in pairwise(ends)]
    pairs = zip(frames, stills, strict=True)
    return b"".join(frame.heading + _image_data(still) for frame, still in pairs)


def _image_data(still: bytes) -> bytes:
    """That of a one-frame GIF."""
    table_length = 3 * 2 ** ((still[10] & _FULL_TABLE) + 1)
    return still[_SCREEN_LENGTH + table_length + _DESCRIPTOR_LENGTH : -1]
