"""Rescues the committed frames of a replay whose writer was killed."""

import signal
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from ...kernels import InputError, LifeReplayError
from ...kernels.errors import cause_of
from ..errors import OutputError, UnreadableReplay
from ..files.control import Progress, no_progress
from ..files.output import PARTIAL, cannot_write, locked, staged_output
from ..format.chunks import FilePlan
from ..format.integrity import block_problems, earliest
from ..format.store import Store
from ..format.writer import writing
from .reader import Replay
from .recording import Recorded

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

# The largest frame is read in about a second; damage makes HDF5 retry without end.
STALL_SECONDS = 8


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
    partial = Path(path) if str(path).endswith(PARTIAL) else Path(f"{path}{PARTIAL}")
    if not partial.is_file():
        raise InputError(
            f"{partial} does not exist, so there is nothing to recover; check the path"
        )
    target = _free_name(partial.with_suffix("")) if output is None else Path(output)
    with ExitStack() as held:
        try:
            held.enter_context(locked(partial))
        except OSError as error:
            raise OutputError(cannot_write(partial, error)) from error
        sound, trouble = _scan_apart(partial, progress)
        if not sound:
            raise UnreadableReplay(
                f"{partial} holds no committed frame; delete it and record again"
            )
        # The output's usual partial name may be the very file that is being read.
        own = target.resolve() == partial.with_suffix("").resolve()
        with (
            Store(partial, unfinished=True) as store,
            staged_output(
                target,
                inputs=[partial],
                force=force,
                is_replay=True,
                suffix=".rescue" if own else PARTIAL,
            ) as staged,
            writing(staged, FilePlan.of(store)) as writer,
        ):
            for block in store.blocks(0, sound):
                writer.copy(block)
                progress(sound + writer.frames, 2 * sound)
            last = Replay(store)[sound - 1].world
        if trouble:
            return Recorded(
                target, sound, last, (f"{partial} is kept: after these frames, {trouble}",)
            )
        partial.unlink()
        return Recorded(
            target, sound, last, _comparison_note(partial.with_suffix(""), target, sound)
        )


def _comparison_note(earlier: Path, target: Path, frames: int) -> tuple[str, ...]:
    with suppress(LifeReplayError), Store(earlier) as store:
        if not earlier.samefile(target):
            return (
                f"{earlier} is untouched and has {store.frames:,} frames; {target} has {frames:,}",
            )
    return ()


def _free_name(name: Path) -> Path:
    return name.with_suffix(f".recovered{name.suffix}") if name.exists() else name


def _scan_apart(partial: Path, progress: Progress) -> tuple[int, str | None]:
    """How many leading frames are sound, and what is wrong after them.

    Another process reads first, so that it can be killed if HDF5 hangs.
    """
    import multiprocessing

    context = multiprocessing.get_context("fork")  # It keeps families that the caller registered.
    receiver, sender = context.Pipe(duplex=False)
    scanner = context.Process(target=_scan, args=(partial, sender), daemon=True)
    scanner.start()
    sender.close()
    sound = 0
    try:
        with suppress(EOFError):
            while receiver.poll(STALL_SECONDS):
                message = receiver.recv()
                if not isinstance(message, tuple):
                    return sound, message
                sound, committed = message
                progress(sound, 2 * committed)
        return sound, "it is too damaged to read"
    finally:
        scanner.kill()
        scanner.join()
        receiver.close()


def _scan(partial: Path, sender: "Connection") -> None:
    """Send the sound and committed counts as they grow, then what went wrong or None."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    try:
        signal.alarm(2 * STALL_SECONDS)  # Ends a hung scanner whose parent was killed.
        with Store(partial, unfinished=True) as store:
            for block in store.blocks():
                signal.alarm(2 * STALL_SECONDS)
                problems = earliest(block_problems(store, block))
                sound = problems[0].frame if problems else (block.start or 0) + len(block)
                sender.send((sound, store.frames))
                store.refuse(problems)
        sender.send(None)
    except LifeReplayError as error:
        sender.send(cause_of(error))
