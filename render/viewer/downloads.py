"""Writes the run so far as a replay or a GIF, in a temporary folder, for the page to fetch."""

import secrets
import shutil
import tempfile
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

from ... import replay
from ...kernels import LifeReplayError
from ...replay import Recorder
from ...replay.format.schema import MAX_STRIDE
from .. import render
from .history import Edit, History
from .messages import Download

# Beyond this many cells in all, about 40,000 frames of 160x160, a replay is given a stride.
MAX_STORED_CELLS = 1 << 30
MAX_GIF_STEPS = 500
_MAX_GIF_CELLS = 1 << 29
_MAX_WAITING = 4


@dataclass(frozen=True)
class Prepared:
    path: Path
    """Alone in its folder, under the name that the browser is offered."""
    note: str
    edits: tuple[Edit, ...] = ()
    """Those that it preserves."""


class Downloads:
    def __init__(self) -> None:
        self._waiting: dict[str, Prepared] = {}
        self._closed = False

    def prepare(self, history: History, position: int, request: Download) -> tuple[str, Prepared]:
        """Write the file, and return the ticket that `find` wants for it."""
        folder = Path(tempfile.mkdtemp(prefix="lifereplay-"))
        try:
            if request.kind == "gif":
                prepared = self._gif(history, position, folder, request)
            else:
                prepared = self._replay(history, folder)
        except BaseException:
            shutil.rmtree(folder, ignore_errors=True)
            raise
        ticket = secrets.token_urlsafe(16)
        self._waiting[ticket] = prepared
        self._drop(keep=0 if self._closed else _MAX_WAITING)
        return ticket, prepared

    @property
    def sending(self) -> bool:
        return bool(self._waiting)

    def find(self, ticket: str) -> Prepared | None:
        return self._waiting.get(ticket)

    def delivered(self, ticket: str) -> None:
        if prepared := self.find(ticket):
            for edit in prepared.edits:
                edit.saved = True
        self._remove(ticket)

    def close(self) -> None:
        self._closed = True
        self._drop(keep=0)

    def _drop(self, keep: int) -> None:
        for ticket in list(self._waiting)[::-1][keep:]:
            self._remove(ticket)

    def _remove(self, ticket: str) -> None:
        if prepared := self._waiting.pop(ticket, None):
            shutil.rmtree(prepared.path.parent, ignore_errors=True)

    def _replay(self, history: History, folder: Path) -> Prepared:
        path = folder / f"{_stem(history, history.end)}.h5"
        every = self._record(history, 0, history.end, path)
        stride = f" The run is long, so it stores one generation in {every:,}." * (every > 1)
        return Prepared(path, f"Downloaded {path.name}.{stride}", tuple(history.edits.values()))

    def _gif(self, history: History, position: int, folder: Path, request: Download) -> Prepared:
        steps = min(MAX_GIF_STEPS, _MAX_GIF_CELLS // history.moment(0).world.grid.cells)
        stop = min(history.end, max(position, steps))
        start = max(0, stop - steps)
        first, last = history.ruler.locate(start)[0], history.ruler.locate(stop)[0]
        path, source = folder / f"{_stem(history, stop)}.gif", folder / "run.h5"
        if history.recording and stop <= history.given and not history.edits:
            source = history.recording.replay.path
        else:
            # One position earlier, so that the first picture has its evidence.
            self._record(history, max(0, start - 1), stop, source)
        color, deaths = request.sight.color, request.sight.deaths
        render(
            source, path, first=first, last=last, color=color, deaths=deaths, progress=self._go_on
        )
        return Prepared(path, f"Downloaded {path.name}: generations {first:,} to {last:,}.")

    def _record(self, history: History, start: int, stop: int, path: Path) -> int:
        """Write at least the positions `start` to `stop`, and return the stride chosen for it."""
        opened, position, every = _begin(history, start, stop, path)
        with opened as recorder:
            for at, edit in history.edits.items():
                if position < at <= stop:
                    recorder.step(at - 1 - position, self._go_on)
                    recorder.edit(edit.applied_to(recorder.world))
                    position = at
            recorder.step(stop - position, self._go_on)
        return every

    def _go_on(self, done: int, total: int) -> None:
        if self._closed:
            raise LifeReplayError("the viewer is stopping; start it again")


def _begin(
    history: History, start: int, stop: int, path: Path
) -> tuple[AbstractContextManager[Recorder], int, int]:
    """A recorder, the position that it stands at, and the stride if one was chosen here."""
    if history.recording and start <= history.given:
        branch = min(history.given, stop)
        frame = history.recording.frame(branch)
        return replay.branching(history.recording.replay, frame, path), branch, 1
    world = history.moment(start).world
    every = min((stop - start) * world.grid.cells // MAX_STORED_CELLS + 1, MAX_STRIDE)
    return replay.recording(world, path, every=every), start, every


def _stem(history: History, position: int) -> str:
    """Never the name of the replay that is open, which the download must not be saved over."""
    if history.recording:
        name = Path(history.recording.name).stem[:50]
    else:
        name = history.moment(0).world.family.name
    return f"{name}-{history.ruler.locate(position)[0]}"
