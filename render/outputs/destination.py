"""Where pictures go: one PNG, SVG or PDF, a folder of PNGs, a GIF or an MP4."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from ...kernels import InputError, LifeReplayError
from ...kernels.progress import Progress
from ...replay.files.output import PARTIAL, staged_output
from ...replay.files.threads import ordered_map
from ..drawing.canvas import Picture
from . import gif, video

DEFAULT_FPS = 10
MIN_FPS = 0.01
_FOLDER = ""
_STILLS = ".png", ".svg", ".pdf"
_MAX_FPS = {".gif": gif.MAX_FPS, ".mp4": video.MAX_FPS}


class Rendered(NamedTuple):
    path: Path
    generations: range
    """Those that are shown: one a picture, or all in a heat map."""
    size: tuple[int, int]
    """Width and height in pixels; for a page, in cells."""

    def __fspath__(self) -> str:
        return str(self.path)


def is_page(output: str | Path) -> bool:
    return Path(output).suffix.lower() in (".html", ".htm")


def refuse_for_page(
    stride: int, fps: float, loop: bool, scale: object, crop: object, **others: bool
) -> None:
    """Refuses each option that only a picture has. `others` tell whether they were given."""
    given = {"stride": stride != 1, "fps": fps != DEFAULT_FPS, "once": not loop, **others}
    given |= {"scale": scale is not None, "crop": crop is not None}
    if option := next((name for name in given if given[name]), None):
        raise InputError(f"--{option} is for pictures, and a page has its own controls", "drop it")


@dataclass(frozen=True)
class Destination:
    path: Path
    kind: str
    fps: float
    loop: bool

    @classmethod
    def of(cls, output: str | Path, fps: float, loop: bool, pages: bool = True) -> "Destination":
        """`pages` tells whether the caller would have taken `.html`, for the advice in an error."""
        path = Path(output)
        kind = path.suffix.lower()
        if kind not in (*_STILLS, *_MAX_FPS) and (path.is_dir() or str(output).endswith(os.sep)):
            kind = _FOLDER
        if kind not in (*_STILLS, _FOLDER, *_MAX_FPS):
            files = ".png, .svg, .pdf, .gif, .mp4" + ", .html" * pages
            raise InputError(
                f"cannot draw a {kind} file", f"use {files} or a folder for numbered PNGs"
            )
        if kind in _MAX_FPS and not MIN_FPS <= fps <= _MAX_FPS[kind]:
            raise InputError(
                f"{kind[1:].upper()} cannot play at {fps:g} fps; use {MIN_FPS} to "
                f"{_MAX_FPS[kind]}, and --stride{' or .mp4' * (kind == '.gif')} to go faster"
            )
        if kind == ".mp4":
            video.require_ffmpeg()
        return cls(path, kind, fps, loop)

    @property
    def is_still(self) -> bool:
        return self.kind in _STILLS

    @property
    def is_animation(self) -> bool:
        return self.kind in _MAX_FPS

    def write(
        self,
        pictures: Iterable[Picture],
        generations: range,
        inputs: Sequence[Path],
        progress: Progress,
        numbers: range | None = None,
    ) -> Rendered:
        """`numbers` has one for each picture, to name it by; by default, its generation."""
        size, numbers = (0, 0), numbers or generations

        def watched() -> Iterator[Picture]:
            nonlocal size
            for done, picture in enumerate(pictures, 1):
                size = picture.pixels.shape[1], picture.pixels.shape[0]
                yield picture
                progress(done, len(numbers))

        if self.kind == _FOLDER:
            _write_folder(self.path, watched(), numbers, inputs)
        else:
            self._write_file(watched(), inputs)
        return Rendered(self.path, generations, size)

    def _write_file(self, pictures: Iterator[Picture], inputs: Sequence[Path]) -> None:
        # ffmpeg takes the format from the name.
        suffix = PARTIAL + self.kind * (self.kind == ".mp4")
        with staged_output(self.path, inputs=inputs, suffix=suffix) as partial:
            if self.kind == ".gif":
                gif.write_gif(partial, pictures, self.fps, self.loop)
            elif self.kind == ".mp4":
                video.write_mp4(partial, pictures, self.fps)
            elif self.kind == ".png":
                partial.write_bytes(png_bytes(*pictures))
            else:
                from .vector import write_vector  # matplotlib takes a third of a second to import.

                (picture,) = pictures
                write_vector(partial, picture, self.kind[1:])


def png_bytes(picture: Picture) -> bytes:
    buffer = BytesIO()
    picture.image().save(buffer, "PNG")
    return buffer.getvalue()


def _write_folder(
    folder: Path, pictures: Iterable[Picture], numbers: range, inputs: Sequence[Path]
) -> None:
    digits, is_new, written = max(len(str(numbers[-1])), 6), not os.path.lexists(folder), 0

    def path_of(number: int) -> Path:
        return folder / f"{number:0{digits}}.png"

    try:
        for number, png in zip(numbers, ordered_map(png_bytes, pictures), strict=True):
            with staged_output(path_of(number), inputs=inputs) as partial:
                partial.write_bytes(png)
            written += 1
    except LifeReplayError:
        # Half a run would pass for a whole one. Files in an older folder are not ours to remove.
        if is_new:
            with suppress(OSError):
                for number in numbers[:written]:
                    path_of(number).unlink()
                folder.rmdir()
        raise
