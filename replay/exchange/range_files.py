"""Writes a range of generations as NumPy arrays, JSON, text or raw bytes."""

import zipfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import IO, Any

import msgspec
import numpy as np
from numpy.typing import DTypeLike, NDArray

from ...kernels import Cells, World
from ...kernels.packing import OCCUPANCY
from ...kernels.progress import Progress
from ..patterns import format_cells
from ..runs.frame import Frame
from ..runs.reader import Replay
from .array_files import Shape, write_npy
from .text_boards import as_digits


@dataclass(frozen=True)
class Range:
    """Consecutive generations of an open replay."""

    run: Replay
    world: World
    """At the first of them."""
    last: int
    progress: Progress

    def __len__(self) -> int:
        return self.last - self.first + 1

    @property
    def first(self) -> int:
        return self.world.generation

    @property
    def shape(self) -> Shape:
        return len(self), *self.world.grid.shape

    def frames(self) -> Iterator[Frame]:
        """Each generation's last frame."""
        for done, frame in enumerate(self.run.frames(self.first, self.last, edits=False), 1):
            yield frame
            self.progress(done, len(self))

    def array(self, name: str = OCCUPANCY, sweep: int = 0, sweeps: int = 1) -> Iterator[Cells]:
        """One array of `frames`, in parts. Progress counts this as one of `sweeps` over them."""
        for generation, cells in self.run.array_parts(name, self.first, self.last):
            yield cells
            done = generation - self.first + len(cells)
            self.progress(sweep * len(self) + done, sweeps * len(self))


def _write_npz(file: IO[bytes], part: Range) -> None:
    """A zip holds one array after another, so the replay is read once for each."""
    stop = part.last + 1
    generations = (np.arange(at, min(at + 4096, stop)) for at in range(part.first, stop, 4096))
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:

        def add(name: str, dtype: DTypeLike, shape: Shape, parts: Iterable[NDArray[Any]]) -> None:
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                write_npy(member, dtype, shape, parts)

        for sweep, name in enumerate(part.run.arrays):
            add(name, np.uint8, part.shape, part.array(name, sweep, len(part.run.arrays)))
        add("generation", np.int64, (len(part),), generations)
        if matching := part.world.matching:
            add("matching", np.uint32, matching.partners.shape, [matching.partners])


def _write_npy(file: IO[bytes], part: Range) -> None:
    write_npy(file, np.uint8, part.shape, part.array())


def _write_raw(file: IO[bytes], part: Range) -> None:
    file.writelines(np.ascontiguousarray(boards).data for boards in part.array())


def _write_text(file: IO[bytes], part: Range) -> None:
    for generation, board in enumerate(chain.from_iterable(part.array()), part.first):
        file.writelines([format_cells(board, [f"generation {generation}"]), b"\n"])


def _write_json_lines(file: IO[bytes], part: Range) -> None:
    start = _open_object(part.world)
    for frame in part.frames():
        file.write(b"%s%s}\n" % (start, _members(frame, part.run.arrays[1:])))
        start = b"{"


def _write_json(file: IO[bytes], part: Range) -> None:
    start = _open_object(part.world) + b'"frames":[\n'
    for frame in part.frames():
        file.write(b"%s{%s}" % (start, _members(frame, part.run.arrays[1:])))
        start = b",\n"
    file.write(b"\n]}\n")


def _open_object(world: World) -> bytes:
    """The start of a JSON object, with the world's settings as its first members."""
    grid = world.grid
    settings: dict[str, Any] = {"family": world.family.name, "rules": world.rules.as_dict()}
    settings |= {"topology": grid.topology, "width": grid.width, "height": grid.height}
    settings |= {"matching": world.matching.partners.tolist()} if world.matching else {}
    return msgspec.json.encode(settings)[:-1] + b","


def _members(frame: Frame, names: Iterable[str]) -> bytes:
    """Digits need no escaping, so they are spliced in as they are."""
    text = b'"generation":%d,"board":"%s"' % (frame.generation, as_digits(frame.occupancy))
    evidence = b",".join(
        b'%s:"%s"' % (msgspec.json.encode(name), as_digits(frame.evidence[name])) for name in names
    )
    return text + (b',"evidence":{%s}' % evidence if evidence and frame.event != "opening" else b"")


WRITERS: dict[str, Callable[[IO[bytes], Range], None]] = {
    ".npz": _write_npz,
    ".npy": _write_npy,
    ".json": _write_json,
    ".jsonl": _write_json_lines,
    ".txt": _write_text,
    ".bin": _write_raw,
}
