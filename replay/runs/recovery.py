"""Rescues the committed frames of a replay whose writer failed or was killed."""

import os
from contextlib import ExitStack, suppress
from pathlib import Path

from ...kernels import InputError, LifeReplayError, World
from ...kernels.progress import Progress, no_progress
from ..errors import DamagedReplay, ForeignFile, UnreadableReplay
from ..files.locks import locked
from ..files.output import PARTIAL, explaining_failure, partial_of, staged_output
from ..format.chunks import FilePlan
from ..format.store import Store
from ..format.writer import writing
from .publishing import Recorded
from .reader import Replay


def recover(
    path: str | Path,
    output: str | Path | None = None,
    *,
    force: bool = False,
    progress: Progress = no_progress,
) -> Recorded:
    """Turn `RUN.h5.partial` into `RUN.h5`, or into `RUN.recovered.h5` if that name is taken.

    The partial file is deleted once all that it committed is safe.
    """
    partial = Path(path) if str(path).endswith(PARTIAL) else partial_of(Path(path))
    if not os.path.isfile(partial):
        raise InputError(
            f"{partial} does not exist, so there is nothing to recover; check the path"
        )
    target = _free_name(partial.with_suffix("")) if output is None else Path(output)
    with ExitStack() as held:
        with explaining_failure(partial):
            held.enter_context(locked(partial))
        sound, trouble = _scan(partial, progress)
        if not sound:
            why = f" that can be read ({trouble})" if trouble else ""
            raise UnreadableReplay(
                f"{partial} holds no committed frame{why}", "delete it and record again"
            )
        last = _rewrite(partial, sound, target, force, progress)
        if trouble:
            notes: tuple[str, ...] = (f"{partial} is kept: after these frames, {trouble}",)
        else:
            partial.unlink()
            notes = _comparison_note(partial.with_suffix(""), target, sound)
    return Recorded(target, sound, last, notes)


def _rewrite(partial: Path, frames: int, target: Path, force: bool, progress: Progress) -> World:
    """Write the first `frames` frames as a finished replay, and return the last one's state."""
    # The output's usual partial name may be the very file that is being read.
    suffix = ".rescue" if target.resolve() == partial.with_suffix("").resolve() else PARTIAL
    with (
        Store(partial, unfinished=True) as store,
        staged_output(
            target, inputs=[partial], force=force, is_replay=True, suffix=suffix, like=partial
        ) as staged,
        writing(staged, FilePlan.of(store)) as writer,
    ):
        for block in store.blocks(0, frames):
            writer.copy(block)
            progress(frames + writer.frames, 2 * frames)
        return Replay(store)[frames - 1].world


def _comparison_note(earlier: Path, target: Path, frames: int) -> tuple[str, ...]:
    """Sets the rescued replay beside the one that the dead writer was to replace, if any."""
    with suppress(LifeReplayError), Store(earlier) as store:
        if not earlier.samefile(target):
            return (
                f"{earlier} is untouched and has {store.frames:,} frames; {target} has {frames:,}",
            )
    return ()


def _free_name(name: Path) -> Path:
    return name.with_suffix(f".recovered{name.suffix}") if name.exists() else name


def _scan(partial: Path, progress: Progress) -> tuple[int, str | None]:
    """How many leading frames are sound, and what is wrong after them."""
    sound = 0
    try:
        with Store(partial, unfinished=True) as store:
            for block in Replay(store).stored_blocks(0, store.frames):
                sound = block.indices.stop
                progress(sound, 2 * store.frames)
    except ForeignFile:
        raise
    except (DamagedReplay, UnreadableReplay) as error:
        return sound, error.cause
    return sound, None
