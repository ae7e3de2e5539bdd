"""Where pictures go: one PNG, a folder of them, a GIF or an MP4."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from ...kernels import InputError, LifeReplayError
from ...replay import Progress
from ...replay.files.output import PARTIAL, staged_output
from ...replay.files.threads import ordered_map
from ..drawing.canvas import Picture
from . import gif, video

DEFAULT_FPS = 10
MIN_FPS = 0.01
_FOLDER = ""
_MAX_FPS = {".gif": gif.MAX_FPS, ".mp4": video.MAX_FPS}


class Rendered(NamedTuple):
    path: Path
    generations: range
    """One picture shows each."""
    size: tuple[int, int]
    """Width and height in pixels."""

    def __fspath__(self) -> str:
        return str(self.path)


@dataclass(frozen=True)
class Destination:
    path: Path
    kind: str
    fps: float
    loop: bool

    @classmethod
    def of(cls, output: str | Path, fps: float, loop: bool) -> "Destination":
        path = Path(output)
        kind = path.suffix.lower()
        if kind not in (".png", *_MAX_FPS) and (path.is_dir() or str(output).endswith(os.sep)):
            kind = _FOLDER
        if kind not in (".png", _FOLDER, *_MAX_FPS):
            raise InputError(
                f"cannot draw a {kind} file; use .png, .gif, .mp4 or a folder for numbered PNGs"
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
        return self.kind == ".png"

    def write(
        self,
        pictures: Iterable[Picture],
        generations: range,
        inputs: Sequence[Path],
        progress: Progress,
    ) -> Rendered:
        size = 0, 0

        def watched() -> Iterator[Picture]:
            nonlocal size
            for done, picture in enumerate(pictures, 1):
                size = picture.pixels.shape[1], picture.pixels.shape[0]
                yield picture
                progress(done, len(generations))

        if self.kind == _FOLDER:
            _write_folder(self.path, watched(), generations, inputs)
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
            else:
                (picture,) = pictures
                partial.write_bytes(png_bytes(picture))


def png_bytes(picture: Picture) -> bytes:
    buffer = BytesIO()
    picture.image().save(buffer, "PNG")
    return buffer.getvalue()


def _write_folder(
    folder: Path, pictures: Iterable[Picture], generations: range, inputs: Sequence[Path]
) -> None:
    digits, is_new, written = max(len(str(generations[-1])), 6), not os.path.lexists(folder), 0

    def path_of(generation: int) -> Path:
        return folder / f"{generation:0{digits}}.png"

    try:
        for generation, png in zip(generations, ordered_map(png_bytes, pictures), strict=True):
            with staged_output(path_of(generation), inputs=inputs) as partial:
                partial.write_bytes(png)
            written += 1
    except LifeReplayError:
        # Half a run would pass for a whole one. Files in an older folder are not ours to remove.
        if is_new:
            with suppress(OSError):
                for generation in generations[:written]:
                    path_of(generation).unlink()
                folder.rmdir()
        raise
