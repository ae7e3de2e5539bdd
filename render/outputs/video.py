"""Streams pictures into an H.264 MP4, through imageio and the ffmpeg of the `video` extra."""

from collections.abc import Iterable
from contextlib import closing
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from ...kernels import InputError
from ..drawing.canvas import Picture

MAX_FPS = 240
# Untagged, a large video is taken for BT.709 and its colors shift.
_FFMPEG_OPTIONS = ["-crf", "16", "-colorspace", "smpte170m", "-movflags", "+faststart"]


def require_ffmpeg() -> None:
    if find_spec("imageio_ffmpeg") is None:
        raise InputError("MP4 needs ffmpeg; run pip install imageio-ffmpeg, or write a .gif")


def write_mp4(path: Path, pictures: Iterable[Picture], fps: float) -> None:
    import imageio.v2

    options: dict[str, Any] = {
        "format": "FFMPEG",
        "fps": fps,
        "quality": None,
        "macro_block_size": 1,
        "output_params": _FFMPEG_OPTIONS,
        "ffmpeg_log_level": "quiet",
    }
    written = 0
    try:
        # After an error imageio's own `with` leaves ffmpeg running, to create the file again.
        with closing(imageio.v2.get_writer(path, **options)) as writer:
            for picture in pictures:
                writer.append_data(np.asarray(_with_even_sides(picture).image().convert("RGB")))
                written += 1
        complete = path.is_file() and _frames_in(path) == written
    except (OSError, RuntimeError):
        complete = False
    if not complete:
        raise OSError("ffmpeg did not finish the video, perhaps for lack of space")


def _with_even_sides(picture: Picture) -> Picture:
    """Players want 4:2:0 color, which comes in blocks of two pixels by two."""
    padding = [(0, side % 2) for side in picture.pixels.shape]
    return picture._replace(pixels=np.pad(picture.pixels, padding, "edge"))


def _frames_in(path: Path) -> int:
    """imageio ignores ffmpeg's exit status, so a cut-off file would pass for a whole one."""
    from imageio_ffmpeg import count_frames_and_secs

    return int(count_frames_and_secs(str(path))[0])
