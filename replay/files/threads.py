"""A shared pool of threads for hashing, deflating and NumPy, which release the interpreter."""

import atexit
import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from functools import cache, partial
from queue import Queue
from typing import TypeVar

from ...kernels import Grid
from ...kernels.engine.threads import fulfil, start_thread, usable_cores

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

# More would mostly wait for the interpreter, each holding a chunk.
WORKERS = min(usable_cores(), 4)
# Below this a frame's work is mostly Python, and threads would only wait for each other.
_MIN_CELLS_FOR_THREADS = 1 << 18
_START_SECONDS = 1


class Pool:
    """As many of `count` threads as the system grants. While none runs, callers do their jobs."""

    def __init__(self, count: int) -> None:
        self._jobs: Queue[Callable[[], None] | None] = Queue()
        self._is_running = threading.Event()
        self.size = sum(start_thread(self._work) for _ in range(count))
        if self.size:
            self._is_running.wait(_START_SECONDS)

    def submit(self, job: Callable[[], _Result]) -> Future[_Result]:
        future: Future[_Result] = Future()
        if self._is_running.is_set():
            self._jobs.put(partial(fulfil, future, job))
        else:
            fulfil(future, job)
        return future

    def wait(self) -> None:
        self._jobs.join()

    def close(self) -> None:
        """Wait for the jobs, and let the threads end."""
        self.wait()
        for _ in range(self.size):
            self._jobs.put(None)

    def _work(self) -> None:
        self._is_running.set()
        while job := self._jobs.get():
            job()
            del job  # Its arrays may be large.
            self._jobs.task_done()


@cache
def _pool(process: int) -> Pool:
    """The threads of the process with this id. A forked process inherits none, and gets its own."""
    pool = Pool(WORKERS)
    # No job may be inside HDF5 or a kernel while Python takes them apart.
    atexit.register(lambda: pool.wait() if os.getpid() == process else None)
    return pool


def submit(job: Callable[[], _Result]) -> Future[_Result]:
    """Start `job` on the shared threads."""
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
    """`ordered_map` for a large board's frames, and plain `map` for a small one's."""
    if grid.cells < _MIN_CELLS_FOR_THREADS:
        return map(function, frames)
    return ordered_map(function, frames)


def _futures(
    function: Callable[[_Item], _Result], items: Iterable[_Item]
) -> Iterator[Future[_Result]]:
    """A started job for each item. An error in `items` itself becomes a last, failed one."""
    try:
        for item in items:
            yield submit(partial(function, item))
    except Exception as error:
        failure: Future[_Result] = Future()
        failure.set_exception(error)
        yield failure
