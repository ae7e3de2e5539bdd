"""Who makes a survey's runs. On this machine threads do, since kernels let each other run."""

from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from functools import partial
from typing import Protocol, TypeAlias

from ..files.threads import Pool
from .columns import Measured
from .measuring import run_seeds
from .trial import Trial

MAX_WORKERS = 1024

Pending: TypeAlias = Future[list[Measured]]


class Workers(Protocol):
    def size(self) -> int:
        """How many tasks can run at once just now. Raises if the workers are gone for good."""

    def submit(self, trial: Trial, seeds: list[int]) -> Pending: ...


class LocalWorkers:
    """Threads that drop their runs when they are closed, or once `stop` says so."""

    def __init__(self, count: int, stop: Callable[[], bool]) -> None:
        self._pool, self._stop, self._is_closed = Pool(count), stop, False

    def size(self) -> int:
        return self._pool.size

    def submit(self, trial: Trial, seeds: list[int]) -> Pending:
        return self._pool.submit(partial(run_seeds, trial, seeds, self._stop_if_over))

    def close(self) -> None:
        self._is_closed = True
        self._pool.close()

    def _stop_if_over(self, done: int, total: int) -> None:
        if self._is_closed or self._stop():
            raise CancelledError
