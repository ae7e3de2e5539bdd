"""What can be wrong with a replay or with the place that it is written to."""

from pathlib import Path

import msgspec

from ..kernels import Cell
from ..kernels import InputError as InputError
from ..kernels import LifeReplayError as LifeReplayError


class Problem(msgspec.Struct, frozen=True):
    """Something in a replay that decodes but is wrong."""

    message: str
    generation: int | None = None
    frame: int | None = None
    array: str | None = None
    """The array, or `rules`, `topology` or `matching`."""
    cell: Cell | None = None

    def __str__(self) -> str:
        if self.generation is None:
            return self.message
        frame = f" (frame {self.frame})" if self.frame not in (None, self.generation) else ""
        return f"generation {self.generation}{frame}: {self.message}"


class UnreadableReplay(LifeReplayError):
    """The file cannot be decoded as a replay."""


class ForeignFile(UnreadableReplay):
    """The file may be sound, but it is another program's, a later release's or out of reach."""


class DamagedReplay(LifeReplayError):
    """The file decodes, but its content is wrong."""

    def __init__(self, path: Path, problem: Problem) -> None:
        super().__init__(f"{path} fails its checks: {problem}", "restore it or record it again")
        self.path, self.problem = path, problem

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.path, self.problem)


class OutputError(LifeReplayError):
    """The output cannot or may not be written."""


class Interrupted(KeyboardInterrupt):
    """A signal stopped the work, and what was finished is saved. The message says how to go on."""

    def __init__(self, message: str, signal: int) -> None:
        super().__init__(message)
        self.signal = signal

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (str(self), self.signal)
