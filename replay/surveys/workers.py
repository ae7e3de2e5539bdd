"""A survey's workers on this machine: threads, since the kernels let each other run."""

from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event
from typing import NamedTuple

from .trial import Measured, Trial, run_seeds

MAX_WORKERS = 1024


class Workers(NamedTuple):
    submit: Callable[[Trial, list[int]], Future[list[Measured]]]
    size: int


class TaskFailed(RuntimeError):
    """Marks its cause as a worker's error and not one in writing the table."""


@contextmanager
def local_workers(count: int) -> Iterator[Workers]:
    """Threads that drop their runs when the block ends."""
    over, pool = Event(), ThreadPoolExecutor(count, "lifereplay-survey")

    def stop_if_over(done: int, total: int) -> None:
        if over.is_set():
            raise CancelledError

    try:
        yield Workers(
            lambda trial, seeds: pool.submit(run_seeds, trial, seeds, stop_if_over), count
        )
    finally:
        over.set()
        pool.shutdown(cancel_futures=True)
