"""Writes the run so far as a replay or a GIF."""

import tempfile
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

from ... import replay
from ...kernels import LifeReplayError
from ...kernels.progress import Progress, no_progress
from ...replay import DamagedReplay, OutputError, UnreadableReplay
from ...replay.format.schema import MAX_STRIDE
from .. import render
from ..sessions.journal import Journal
from ..sessions.messages import Sight

# Beyond this many cells in all, about 40,000 frames of 160x160, a replay is given a stride.
MAX_STORED_CELLS = 1 << 30
MAX_GIF_STEPS = 500
_MAX_GIF_CELLS = 1 << 29


class Written(NamedTuple):
    path: Path
    note: str
    """What the visitor is told once it is downloaded."""


def write_replay(journal: Journal, folder: Path, progress: Progress = no_progress) -> Written:
    """The whole run with its edits, under a name that is free in `folder`."""
    path = _free_path(folder, _stem(journal, journal.end))
    every = _record(journal, 0, journal.end, path, progress)
    stride = f" The run is long, so it stores one generation in {every:,}." * (every > 1)
    return Written(path, f"Downloaded {path.name}.{stride}")


def write_gif(
    journal: Journal, position: int, sight: Sight, folder: Path, progress: Progress = no_progress
) -> Written:
    """As many Steps as a GIF may have: the first, or else those that lead up to `position`."""
    steps = min(MAX_GIF_STEPS, _MAX_GIF_CELLS // journal.moment(0).world.grid.cells)
    stop = min(journal.end, max(position, steps))
    start = max(0, stop - steps)
    first, last = journal.ruler.locate(start)[0], journal.ruler.locate(stop)[0]
    path, source = folder / f"{_stem(journal, stop)}.gif", folder / "run.h5"
    as_opened = journal.recording if stop <= journal.given and not journal.edits else None
    if not as_opened:
        # One position earlier, so that the first picture has its evidence.
        _record(journal, max(0, start - 1), stop, source, progress)
    run, color, deaths = as_opened.replay if as_opened else source, sight.color, sight.deaths
    render(run, path, first=first, last=last, color=color, deaths=deaths, progress=progress)
    return Written(path, f"Downloaded {path.name}: generations {first:,} to {last:,}.")


def rescue(journal: Journal) -> Path:
    """Write the run in the first folder that takes it, for its owner alone to read."""
    for folder in _rescue_folders():
        try:
            path = _write_what_is_sound(journal, folder)
        except (LifeReplayError, OSError) as error:
            failure = error
            continue
        with suppress(OSError):  # Some shared filesystems have no modes.
            path.chmod(0o600)
        return path
    raise OutputError(f"the edits could not be saved: {failure}")


def _rescue_folders() -> Iterator[Path]:
    for find in (Path.cwd, Path.home, lambda: Path(tempfile.mkdtemp(prefix="lifereplay-"))):
        with suppress(OSError, RuntimeError):  # It was deleted, or the account has no home.
            yield find()


def _write_what_is_sound(journal: Journal, folder: Path) -> Path:
    """The whole run or, if the replay that it branches from is damaged, the branch alone."""
    try:
        return write_replay(journal, folder).path
    except (DamagedReplay, UnreadableReplay):
        path = _free_path(folder, _stem(journal, journal.end))
        _record(journal, journal.given, journal.end, path, no_progress, copying=False)
        return path


def _record(
    journal: Journal, start: int, stop: int, path: Path, progress: Progress, copying: bool = True
) -> int:
    """Write at least the positions `start` to `stop`, and return the stride chosen for it."""
    if copying and (source := journal.recording) and start <= journal.given:
        position, every = min(journal.given, stop), 1
        opened = replay.branching(source.replay, source.frame(position), path)
    else:
        position, world = journal.moment(start)
        every = min((stop - start) * world.grid.cells // MAX_STORED_CELLS + 1, MAX_STRIDE)
        opened = replay.recording(world, path, every=every)
    with opened as recorder:
        for at, edit in journal.edits.items():
            if position < at <= stop:
                recorder.step(at - 1 - position, progress)
                recorder.edit(edit.applied_to(recorder.world))
                position = at
        recorder.step(stop - position, progress)
    return every


def _free_path(folder: Path, stem: str) -> Path:
    names = (f"{stem}-{number}.h5" if number > 1 else f"{stem}.h5" for number in count(1))
    taken = {path.name.removesuffix(".partial") for path in folder.iterdir()}
    return folder / next(name for name in names if name not in taken)


def _stem(journal: Journal, position: int) -> str:
    """Never the name of the replay that is open, which the download must not be saved over."""
    if journal.recording:
        name = Path(journal.recording.name).stem[:50]
    else:
        name = journal.moment(0).world.family.name
    return f"{name}-{journal.ruler.locate(position)[0]}"
