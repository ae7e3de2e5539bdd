"""Who makes a survey's runs. On this machine threads do, since kernels let each other run."""

from collections.abc import Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event
from typing import Protocol, TypeAlias

from ...kernels import LifeReplayError
from .measuring import Measured, run_seeds
from .trial import Trial

MAX_WORKERS = 1024

Pending: TypeAlias = Future[list[Measured]]


class Workers(Protocol):
    def size(self) -> int:
        """How many tasks can run at once just now. Raises if the workers are gone for good."""

    def submit(self, trial: Trial, seeds: list[int]) -> Pending: ...

    def result(self, finished: Pending) -> list[Measured]: ...


@contextmanager
def local_workers(count: int) -> Iterator[Workers]:
    """Threads that drop their runs when the block ends."""
    threads = _Threads(count)
    try:
        yield threads
    finally:
        threads.close()


class _Threads:
    def __init__(self, count: int) -> None:
        self._count, self._is_over = count, Event()
        self._pool = ThreadPoolExecutor(count, "lifereplay-survey")

    def size(self) -> int:
        return self._count

    def submit(self, trial: Trial, seeds: list[int]) -> Pending:
        try:
            return self._pool.submit(run_seeds, trial, seeds, self._stop_if_over)
        except RuntimeError as error:
            raise LifeReplayError(
                "a worker could not start, perhaps for lack of memory",
                "run the survey again with fewer --workers",
            ) from error

    def result(self, finished: Pending) -> list[Measured]:
        return finished.result()

    def close(self) -> None:
        self._is_over.set()
        self._pool.shutdown(cancel_futures=True)

    def _stop_if_over(self, done: int, total: int) -> None:
        if self._is_over.is_set():
            raise CancelledError
