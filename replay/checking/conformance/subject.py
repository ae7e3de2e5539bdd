"""The implementation under test: a command or a Python function."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeAlias

import msgspec

from ....kernels import InputError
from .process import Process, excerpt, started
from .protocol import Ask, Case, ProgramError, Reply, read_reply

Function: TypeAlias = Callable[[dict[str, Any]], Mapping[str, Any]]
Program: TypeAlias = Function | Sequence[str | os.PathLike[str]]
"""A function from a request to its reply, or a command as a list of words."""

_CELL_STEPS_PER_TIMEOUT = 100_000
_SPARE_BYTES = 1 << 20


@contextmanager
def asking(program: Program, timeout: float) -> Iterator[Ask]:
    """Start the program, if it is a command, and yield the way to put cases to it."""
    if callable(program):
        yield partial(_asked, lambda case: program(case.request()))
        return
    if isinstance(program, str | os.PathLike) or not program:
        raise InputError("the program is not a command; give a list, such as ['node', 'port.js']")
    with started([os.fspath(word) for word in program]) as process:
        yield partial(_asked, partial(_decoded_answer, process, timeout))


def _asked(answer: Callable[[Case], object], case: Case) -> Reply:
    try:
        return read_reply(case, answer(case))
    except ProgramError as error:
        error.request = case.request()
        raise


def _decoded_answer(process: Process, timeout: float, case: Case) -> object:
    process.send(msgspec.json.encode(case.request()))
    arrays = len(case.expected)  # Our answer is computed while the program works on its own.
    work = max(1, case.grid.cells * case.steps / _CELL_STEPS_PER_TIMEOUT)
    line = process.receive(timeout * work, _SPARE_BYTES + 4 * arrays * case.grid.cells)
    try:
        answer = msgspec.json.decode(line.decode("utf-8-sig"))
    except (ValueError, RecursionError):
        raise ProgramError(
            f"the reply is not JSON: {excerpt(line)}",
            "write one JSON object a line, and log to stderr",
        ) from None
    process.require_quiet()
    return answer
