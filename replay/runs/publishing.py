"""Takes a replay from its partial file to its name, and keeps its frames if that is cut short."""

import filecmp
import shutil
import signal
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path

from ...kernels import World
from ...kernels.world import require_count
from ..errors import Interrupted, OutputError
from ..files.control import held_signals
from ..files.kinds import is_file
from ..files.output import drafting, partial_of, quoted, staged_output
from ..format.chunks import FilePlan
from ..format.schema import MAX_STRIDE
from ..format.writer import Writer, writing
from .frame import Frame
from .reader import Replay
from .recorder import Recorder

Write = Callable[[FilePlan], Writer]
Begin = Callable[[ExitStack, Write], Recorder]
"""Starts a recorder on the writer that it asks for, leaving on the stack what must be closed."""


def recording(
    world: World,
    path: str | Path,
    *,
    every: int = 1,
    force: bool = False,
    inputs: Iterable[str | Path] = (),
    open_plane: bool = False,
) -> AbstractContextManager[Recorder]:
    """Record Steps and edits one by one. The replay appears when the block ends, or on Ctrl-C.

    After any other exception the frames stay in `NAME.partial`, for `recover`. With `open_plane`,
    a later `step` refuses to take the run to the board's edge.
    """
    every = require_count(every, "every", minimum=1, maximum=MAX_STRIDE)
    arrays = tuple(world.family.arrays)
    plan = FilePlan(world.family, world.grid, arrays, every, "recorded", open_plane)

    def begin(stack: ExitStack, write: Write) -> Recorder:
        return Recorder.opening(write(plan), world)

    return publishing(Path(path), begin, inputs, force)


def branching(
    source: Replay, frame: Frame, path: str | Path, *, force: bool = False
) -> AbstractContextManager[Recorder]:
    """Like `recording`, for a new replay that begins as `source` does, up to `frame`."""

    def begin(stack: ExitStack, write: Write) -> Recorder:
        return Recorder.continuing(write(FilePlan.of(source.store)), source, frame)

    return publishing(Path(path), begin, [source.path], force)


@contextmanager
def publishing(
    path: Path, begin: Begin, inputs: Iterable[str | Path], force: bool, extends: bool = False
) -> Iterator[Recorder]:
    """Yield the recorder that `begin` starts, and publish its frames as `path`."""
    attempt, received = _Attempt(path), []
    draft = drafting(path, inputs, force, is_replay=True, extends=extends, keep=attempt.has_gained)
    with attempt.advising(), ExitStack() as last, draft as partial, ExitStack() as stack:
        recorder = attempt.start(begin, stack, partial)
        first_generation = recorder.generation
        try:
            yield recorder
        except KeyboardInterrupt as interruption:
            received.append(getattr(interruption, "signal", signal.SIGINT))
        except BaseException:
            if recorder.generation > first_generation:
                with held_signals(), suppress(Exception):  # It would only hide the first error.
                    attempt.writer.commit_all()
            raise
        late = last.enter_context(held_signals())  # Until the file is in place.
        recorder.store_last()
    if signals := received + late:
        raise interrupted(path, recorder, signals[0])


class _Attempt:
    """What one recording has committed, and so what is left to rescue if it fails."""

    writer: Writer

    def __init__(self, path: Path) -> None:
        self._partial = partial_of(path)
        self._given_frames: int | None = None

    def start(self, begin: Begin, stack: ExitStack, partial: Path) -> Recorder:
        def write(plan: FilePlan) -> Writer:
            self.writer = stack.enter_context(writing(partial, plan))
            return self.writer

        recorder = begin(stack, write)
        self._given_frames = recorder.frames
        return recorder

    def has_gained(self) -> bool:
        """Whether more is committed than the opening, or the frames copied from another replay."""
        return self._given_frames is not None and self.writer.committed > self._given_frames

    @contextmanager
    def advising(self) -> Iterator[None]:
        """Add to any error how to rescue the frames."""
        partial = self._partial.absolute()
        try:
            yield
        except BaseException as error:
            if not (self.has_gained() and is_file(partial)):
                raise
            rescue = (
                f"rescue the first {self.writer.committed} frames with "
                f"lifereplay recover {quoted(self._partial)}, and go on with lifereplay step"
            )
            if isinstance(error, OutputError):
                raise OutputError(error.cause, f"{error.remedy}; {rescue}") from error
            error.add_note(rescue)
            raise


def keep_original(path: Path, generation: int) -> tuple[str, ...]:
    """Copy a replay that `step` would strip of others' additions, and return a note of it."""
    kept = path.with_suffix(f".at-{generation}{path.suffix}")
    if not kept.is_file():
        with staged_output(kept, is_replay=True, suffix=".copy", like=path) as partial:
            shutil.copyfile(path, partial)
    elif not filecmp.cmp(path, kept, shallow=False):
        raise OutputError(
            f"{path} holds data that lifereplay does not carry over, and {kept} exists",
            "move that away to make room for a backup, or give -o NEW.h5",
        )
    return (f"{path} held data that lifereplay does not carry over; the original is now {kept}",)


def interrupted(path: Path, recorder: Recorder, signal: int) -> Interrupted:
    left = recorder.goal - recorder.generation
    advice = f"; go on with: lifereplay step {quoted(path)} -n {left}" if left else ""
    saved = f"interrupted: {path} is complete up to generation {recorder.generation}"
    return Interrupted(saved + advice, signal)
