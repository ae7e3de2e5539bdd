"""A changed golden in words, for git to show in place of "Binary files differ"."""

import hashlib
import zlib
from collections.abc import Iterator
from itertools import count, takewhile
from pathlib import Path

import msgspec

from ...kernels import LifeReplayError
from ..diffing.comparison import diff
from ..diffing.report import describe
from ..runs.reader import Replay, open_replay


def describe_change(old: str | Path | None, new: str | Path | None) -> list[str]:
    """How a replay changed from the file `old` to `new`. None means that it is absent.

    A file that cannot be read is described too, so that git goes on to the next.
    """
    if old and new:
        try:
            difference = diff(old, new)
        except LifeReplayError:
            pass  # Its outline says why.
        else:
            return describe(msgspec.structs.replace(difference, a="before", b="after"))
    sides = [(sign, path) for sign, path in (("-", old), ("+", new)) if path]
    title = "not comparable" if old and new else "deleted" if old else "new"
    return [title, *(f"{sign} {line}" for sign, path in sides for line in outline(path))]


def outline(path: str | Path) -> list[str]:
    """A replay as a few lines that do not depend on its name, for a line-by-line diff."""
    try:
        with open_replay(path) as run:
            return [*_settings(run), *_boards(run), f"digest: {run.digest}"]
    except LifeReplayError as error:
        return [f"unreadable: {error}".replace(str(path), "the file"), *_fingerprint(Path(path))]


def _settings(run: Replay) -> Iterator[str]:
    world = run[0].world
    yield f"family: {run.family.name}"
    yield f"board: {world.grid} {world.grid.topology}"
    yield from (f"rule: {rule}" for rule in str(world.rules).split())
    yield f"opening: {world.settings.opening_text()}"
    if world.matching:
        yield f"matching: {world.matching.digest.hex()[:8]}"
    yield f"generations: {run.first_generation} to {run.last_generation}"
    yield f"frames: {len(run)}, stride {run.stride}, {run.origin}"


def _boards(run: Replay) -> Iterator[str]:
    """The stored frames 0, 1, 2, 5, 10, 20 and so on, and the last."""
    rounded = (lead * 10**power for power in count() for lead in (1, 2, 5))
    for index in sorted({0, *takewhile(lambda each: each < len(run), rounded), len(run) - 1}):
        frame = run[index]
        board = zlib.crc32(frame.occupancy.tobytes())
        yield f"generation {frame.generation}: population {frame.population}, board {board:08x}"


def _fingerprint(path: Path) -> list[str]:
    try:
        with path.open("rb") as file:
            return [f"sha256: {hashlib.file_digest(file, 'sha256').hexdigest()}"]
    except OSError:
        return []
