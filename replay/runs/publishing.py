"""The life of a replay while it is recorded: staged, written, and published even if interrupted."""

import signal
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path

from ...kernels import World
from ...kernels.world import require_count
from ..errors import Interrupted
from ..files.control import held_signals
from ..files.output import quoted, staged_output
from ..format.chunks import FilePlan
from ..format.schema import MAX_STRIDE
from ..format.writer import writing
from .frame import Frame
from .reader import Replay
from .recorder import Recorder

Begin = Callable[[ExitStack, Path], Recorder]
"""Starts a recorder on the staged path, leaving on the stack whatever must be closed."""


def recording(
    world: World,
    path: str | Path,
    *,
    every: int = 1,
    force: bool = False,
    inputs: Iterable[str | Path] = (),
) -> AbstractContextManager[Recorder]:
    """Record Steps and edits one by one. The replay appears when the block ends, or on Ctrl-C."""
    every = require_count(every, "every", minimum=1, maximum=MAX_STRIDE)
    plan = FilePlan(world.family, world.grid, tuple(world.family.arrays), every, "recorded")

    def begin(stack: ExitStack, partial: Path) -> Recorder:
        return Recorder.opening(stack.enter_context(writing(partial, plan)), world)

    return publishing(Path(path), begin, inputs, force)


def branching(
    source: Replay, frame: Frame, path: str | Path, *, force: bool = False
) -> AbstractContextManager[Recorder]:
    """Like `recording`, for a new replay that begins as `source` does, up to `frame`."""

    def begin(stack: ExitStack, partial: Path) -> Recorder:
        writer = stack.enter_context(writing(partial, FilePlan.of(source.store)))
        return Recorder.continuing(writer, source, frame)

    return publishing(Path(path), begin, [source.path], force)


@contextmanager
def publishing(
    path: Path, begin: Begin, inputs: Iterable[str | Path], force: bool, extends: bool = False
) -> Iterator[Recorder]:
    received = []
    with ExitStack() as last, ExitStack() as stack:
        staged = staged_output(path, inputs=inputs, force=force, is_replay=True, extends=extends)
        recorder = begin(stack, stack.enter_context(staged))
        try:
            yield recorder
        except KeyboardInterrupt as interruption:
            received.append(getattr(interruption, "signal", signal.SIGINT))
        late = last.enter_context(held_signals())  # Until the file is in place.
        recorder.store_last()
    if signals := received + late:
        raise interrupted(path, recorder, signals[0])


def interrupted(path: Path, recorder: Recorder, signal: int) -> Interrupted:
    left = recorder.goal - recorder.generation
    advice = f"; go on with: lifereplay step {quoted(path)} -n {left}" if left else ""
    saved = f"interrupted: {path} is complete up to generation {recorder.generation}"
    return Interrupted(saved + advice, signal)
