"""Who makes a survey's runs. On this machine threads do, since kernels let each other run."""

from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future, wait
from contextlib import contextmanager
from functools import partial
from queue import SimpleQueue
from threading import Event
from typing import Protocol, TypeAlias

from ...kernels.engine.threads import fulfil, start_thread
from .measuring import Measured, run_seeds
from .trial import Trial

MAX_WORKERS = 1024
_START_SECONDS = 1

Pending: TypeAlias = Future[list[Measured]]


class Workers(Protocol):
    def size(self) -> int:
        """How many tasks can run at once just now. Raises if the workers are gone for good."""

    def submit(self, trial: Trial, seeds: list[int]) -> Pending: ...

    def result(self, finished: Pending) -> list[Measured]: ...


@contextmanager
def local_workers(count: int, stop: Callable[[], bool]) -> Iterator[Workers]:
    """Threads that drop their runs when the block ends, or once `stop` says so."""
    threads = _Threads(count, stop)
    try:
        yield threads
    finally:
        threads.close()


class _Threads:
    """As many of `count` as the system grants. While none runs, the caller makes each run."""

    def __init__(self, count: int, stop: Callable[[], bool]) -> None:
        self._stop, self._is_over, self._is_running = stop, Event(), Event()
        self._jobs: SimpleQueue[Callable[[], None] | None] = SimpleQueue()
        self._unfinished: set[Pending] = set()
        self._count = sum(start_thread(self._work) for _ in range(count))
        if self._count:
            self._is_running.wait(_START_SECONDS)

    def size(self) -> int:
        return self._count if self._is_running.is_set() else 0

    def submit(self, trial: Trial, seeds: list[int]) -> Pending:
        future: Pending = Future()
        job = partial(fulfil, future, partial(run_seeds, trial, seeds, self._stop_if_over))
        if self._is_running.is_set():
            self._unfinished = {future, *(each for each in self._unfinished if not each.done())}
            self._jobs.put(job)
        else:
            job()
        return future

    def result(self, finished: Pending) -> list[Measured]:
        return finished.result()

    def close(self) -> None:
        self._is_over.set()
        wait([each for each in self._unfinished if not each.cancel()])
        for _ in range(self._count):
            self._jobs.put(None)

    def _work(self) -> None:
        self._is_running.set()
        while job := self._jobs.get():
            job()

    def _stop_if_over(self, done: int, total: int) -> None:
        if self._is_over.is_set() or self._stop():
            raise CancelledError
