"""Takes a replay from its partial file to its name, and keeps its frames if that is cut short."""

import os
import signal
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from ...kernels import World
from ...kernels.world import require_count
from ..errors import Interrupted, OutputError
from ..files.output import drafting, partial_of, quoted
from ..files.signals import held_signals
from ..format.chunks import FilePlan
from ..format.schema import MAX_STRIDE
from ..format.writer import writing
from .frame import Frame
from .reader import Replay
from .recorder import Recorder


@dataclass(frozen=True)
class Recorded:
    """A replay that was just written. It can be given wherever a path can."""

    path: Path
    frames: int
    world: World
    """The last frame's state."""
    notes: tuple[str, ...] = ()
    """What the user should be told, such as when a pattern first reached the edge."""

    def __fspath__(self) -> str:
        return str(self.path)


@contextmanager
def recording(
    world: World,
    path: str | Path,
    *,
    every: int = 1,
    force: bool = False,
    inputs: Iterable[str | Path] = (),
    open_plane: bool = False,
) -> Iterator[Recorder]:
    """Record Steps and edits one by one. The replay appears when the block ends, or on Ctrl-C.

    After any other exception the frames stay in `NAME.partial`, for `recover`. With `open_plane`,
    a later `step` refuses to take the run to the board's edge.
    """
    every = require_count(every, "every", minimum=1, maximum=MAX_STRIDE)
    arrays = tuple(world.family.arrays)
    plan = FilePlan(world.family, world.grid, arrays, every, "recorded", open_plane)
    with publishing(Path(path), inputs, force) as publication:
        yield publication.opening(plan, world)


@contextmanager
def branching(
    source: Replay, frame: Frame, path: str | Path, *, force: bool = False
) -> Iterator[Recorder]:
    """Like `recording`, for a new replay that begins as `source` does, up to `frame`."""
    with publishing(Path(path), [source.path], force) as publication:
        yield publication.continuing(FilePlan.of(source.store), source, frame)


class Publication(ExitStack):
    """A replay in the making. What is entered on it is closed before the file takes its name."""

    partial: Path
    recorder: Recorder | None = None

    def opening(self, plan: FilePlan, world: World) -> Recorder:
        """Begin with `world` as the first frame."""
        writer = self.enter_context(writing(self.partial, plan))
        return self._begin(Recorder.opening(writer, world))

    def continuing(self, plan: FilePlan, source: Replay, frame: Frame) -> Recorder:
        """Begin with a copy of `source` as far as `frame`."""
        writer = self.enter_context(writing(self.partial, plan))
        return self._begin(Recorder.continuing(writer, source, frame))

    def commit_new_steps(self) -> None:
        """Store in the partial file whatever can still be stored after an error."""
        if self.recorder and self.recorder.generation > self._given_generation:
            with held_signals(), suppress(Exception):  # It would only hide the first error.
                self.recorder.commit_all()

    def frames_to_rescue(self) -> int:
        """The committed frames, or 0 if they are only an opening or copies of another replay's."""
        committed = self.recorder.committed if self.recorder else 0
        return committed if committed and committed > self._given_frames else 0

    def _begin(self, recorder: Recorder) -> Recorder:
        """From here on, what `recorder` adds is new work, and is kept if anything goes wrong."""
        self.recorder = recorder
        self._given_frames, self._given_generation = recorder.frames, recorder.generation
        return recorder


@contextmanager
def publishing(
    path: Path, inputs: Iterable[str | Path], force: bool, extends: bool = False
) -> Iterator[Publication]:
    """Publish as `path` what the block records, even if a signal ends the block early."""
    publication, received = Publication(), []
    keep = publication.frames_to_rescue
    with (
        _advising_rescue(partial_of(path), keep),
        ExitStack() as last,
        drafting(path, inputs, force, is_replay=True, extends=extends, keep=keep) as partial,
        publication,
    ):
        publication.partial = partial
        try:
            yield publication
        except BaseException as error:
            if not (publication.recorder and isinstance(error, KeyboardInterrupt)):
                publication.commit_new_steps()
                raise
            received.append(getattr(error, "signal", signal.SIGINT))
        late = last.enter_context(held_signals())  # Until the file is in place.
        assert publication.recorder, "the block must call `opening` or `continuing`"
        publication.recorder.store_last()
    if signals := received + late:
        raise interrupted(path, publication.recorder, signals[0])


@contextmanager
def _advising_rescue(partial: Path, frames: Callable[[], int]) -> Iterator[None]:
    """Add to any error how to rescue the frames that are left in `partial`."""
    absolute = partial.absolute()
    try:
        yield
    except BaseException as error:
        if not (frames() and os.path.isfile(absolute)):
            raise
        rescue = (
            f"rescue the first {frames()} frames with "
            f"lifereplay recover {quoted(partial)}, and go on with lifereplay step"
        )
        if isinstance(error, OutputError):
            raise OutputError(error.cause, f"{error.remedy}; {rescue}") from error
        error.add_note(rescue)
        raise


def interrupted(path: Path, recorder: Recorder, signal: int) -> Interrupted:
    """The error that says how far `path` is complete, and how to go on."""
    left = recorder.goal - recorder.generation
    advice = f"; go on with: lifereplay step {quoted(path)} -n {left}" if left else ""
    saved = f"interrupted: {path} is complete up to generation {recorder.generation}"
    return Interrupted(saved + advice, signal)
