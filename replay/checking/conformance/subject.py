"""The implementation under test: a command or a Python function."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, TypeAlias

import msgspec

from ....kernels import InputError
from .process import Process, excerpt, started
from .protocol import Arrays, Case, Mistake, ProgramError, Skip, mistake_in, read_reply

Function: TypeAlias = Callable[[dict[str, Any]], Mapping[str, Any]]
Program: TypeAlias = Function | Sequence[str | os.PathLike[str]]
"""A function from a request to its reply, or a command as a list of words."""

_CELL_STEPS_PER_TIMEOUT = 100_000
_SPARE_BYTES = 1 << 20


class Subject:
    asked: Case | None = None
    """The latest case."""

    def ask(self, case: Case) -> Arrays | Skip:
        self.asked = case
        return read_reply(case, self._reply(case))

    def mistake(self, case: Case) -> Mistake | None:
        return mistake_in(case, self.ask(case))

    def stderr(self) -> list[str]:
        return []

    def finish(self) -> None:
        """Called after the last case of a run that went well."""

    def _reply(self, case: Case) -> object:
        raise NotImplementedError


class _Function(Subject):
    def __init__(self, function: Function) -> None:
        self._function = function

    def _reply(self, case: Case) -> object:
        return self._function(case.request())


class _Command(Subject):
    def __init__(self, process: Process, timeout: float) -> None:
        self._process, self._timeout = process, timeout

    def stderr(self) -> list[str]:
        return self._process.stderr()

    def finish(self) -> None:
        self._process.finish()

    def _reply(self, case: Case) -> object:
        self._process.send(msgspec.json.encode(case.request()))
        arrays = len(case.expected)  # Our answer is computed while the program works on its own.
        work = max(1, case.grid.cells * case.steps / _CELL_STEPS_PER_TIMEOUT)
        most_bytes = _SPARE_BYTES + 4 * arrays * case.grid.cells
        line = self._process.receive(self._timeout * work, most_bytes)
        try:
            reply = msgspec.json.decode(line.decode("utf-8-sig"))
        except (ValueError, RecursionError):
            raise ProgramError(
                f"the reply is not JSON: {excerpt(line)}; "
                "write one JSON object a line, and log to stderr"
            ) from None
        self._process.require_quiet()
        return reply


@contextmanager
def subject_of(program: Program, timeout: float) -> Iterator[Subject]:
    if callable(program):
        yield _Function(program)
        return
    if isinstance(program, str | os.PathLike) or not program:
        raise InputError("the program is not a command; give a list, such as ['node', 'port.js']")
    with started([os.fspath(word) for word in program]) as process:
        yield _Command(process, timeout)
