"""Threads for hashing, deflating and NumPy, all of which release the interpreter."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache, partial
from typing import TypeVar

from ...kernels import Grid

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


# More would mostly wait for the interpreter, each holding a chunk.
WORKERS = min(usable_cores(), 4)
POOL_NAME = "lifereplay"
# Below this a frame's work is mostly Python, and threads would only wait for each other.
_MIN_CELLS_FOR_THREADS = 1 << 18


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """Kept, so that threads keep their machines; a forked `process` needs its own."""
    return ThreadPoolExecutor(WORKERS, POOL_NAME)


def submit(job: Callable[[], _Result]) -> Future[_Result]:
    return _pool(os.getpid()).submit(job)


def ordered_map(
    function: Callable[[_Item], _Result], items: Iterable[_Item], per_worker: int = 1
) -> Iterator[_Result]:
    """Like `map`, running `per_worker` items ahead. An error comes after the results before it."""
    pending: deque[Future[_Result]] = deque()
    for future in _futures(function, items):
        pending.append(future)
        if len(pending) > WORKERS * per_worker:
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()


def map_frames(
    function: Callable[[_Item], _Result], frames: Iterable[_Item], grid: Grid
) -> Iterator[_Result]:
    if grid.cells < _MIN_CELLS_FOR_THREADS:
        return map(function, frames)
    return ordered_map(function, frames)


def _futures(
    function: Callable[[_Item], _Result], items: Iterable[_Item]
) -> Iterator[Future[_Result]]:
    try:
        for item in items:
            yield submit(partial(function, item))
    except Exception as error:
        failure: Future[_Result] = Future()
        failure.set_exception(error)
        yield failure
