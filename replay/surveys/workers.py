"""Where a survey's runs happen: local threads or a Dask cluster, each behind an `Executor`."""

import os
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from typing import Any, NamedTuple

from ...kernels import InputError, LifeReplayError
from ...kernels.world import require_count

MAX_WORKERS = 1024
CONNECT_SECONDS, FIRST_WORKER_SECONDS = 3, 30


class Workers(NamedTuple):
    executor: Executor
    size: int
    abandoned: Callable[[], bool] | None = None
    """Lets a run that shares our memory notice that nobody waits for it any more."""


def choose_workers(count: int | None, scheduler: str | None) -> AbstractContextManager[Workers]:
    """Nothing starts or connects until the result is entered."""
    if scheduler is None:
        count = _usable_cores() if count is None else count
        return _threads(require_count(count, "workers", minimum=1, maximum=MAX_WORKERS))
    if count is not None:
        raise InputError("a cluster brings its own workers; give --workers or --scheduler")
    if not scheduler.strip():
        raise InputError("the scheduler's address is empty; give one such as tcp://HOST:8786")
    return _cluster(scheduler)


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def _threads(count: int) -> Iterator[Workers]:
    """The kernels release the interpreter, and a thread cannot outlive a killed survey."""
    executor, over = ThreadPoolExecutor(count, "lifereplay-survey"), threading.Event()
    try:
        yield Workers(executor, count, over.is_set)
    finally:
        over.set()
        executor.shutdown(cancel_futures=True)


@contextmanager
def _cluster(address: str) -> Iterator[Workers]:
    with _connect(address) as client:
        try:
            client.wait_for_workers(1, timeout=FIRST_WORKER_SECONDS)
        except TimeoutError:
            raise InputError(
                f"the scheduler at {address} has no workers; start some with dask worker {address}"
            ) from None
        try:
            yield Workers(client.get_executor(pure=False), sum(client.nthreads().values()))
        except TaskFailed as failure:
            cause = failure.__cause__
            raise LifeReplayError(
                f"the cluster at {address} failed ({type(cause).__name__}: {cause!s:.200}); check "
                "that it is up and that its workers have this lifereplay, then run the survey again"
            ) from cause


class TaskFailed(RuntimeError):
    """Marks its cause as a worker's error and not one in writing the table."""


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            "--scheduler needs Dask; install it with pip install 'lifereplay[cluster]'"
        ) from None
    connect: Callable[..., Any] = Client
    try:
        return connect(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError):
        raise InputError(
            f"no Dask scheduler answers at {address}; give the address that dask scheduler "
            "prints, such as tcp://HOST:8786"
        ) from None
