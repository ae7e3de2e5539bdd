"""A survey's workers on a Dask cluster, which may gain and lose some while it runs."""

import logging
import pickle
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import ExitStack, closing, contextmanager, suppress
from threading import Event, Thread
from typing import Any

from ...kernels import InputError, LifeReplayError
from ...kernels.engine.threads import fulfil
from .columns import Measured
from .edition import edition
from .measuring import run_seeds
from .trial import Trial
from .workers import Pending, Workers

CONNECT_SECONDS, FIRST_WORKER_SECONDS = 3, 30
_POLL_SECONDS = 0.25
_NOISY_LOGGERS = ("distributed.client", "distributed.batched", "distributed.cfexecutor")


@contextmanager
def cluster_workers(address: str) -> Iterator[Workers]:
    """When the block ends, the cluster drops the runs that are under way."""
    if edition() is None:
        raise LifeReplayError("lifereplay was changed after Python imported it", "restart Python")
    with ExitStack() as stack:
        # Dask's client logs tracebacks of the failures that we report in one line.
        for logger in map(logging.getLogger, _NOISY_LOGGERS):
            logger.addFilter(drop := lambda record: False)
            stack.callback(logger.removeFilter, drop)
        cluster = stack.enter_context(closing(_Cluster(_connect(address), address)))
        while not cluster.size():
            time.sleep(_POLL_SECONDS / 10)
        yield cluster


def run_on_worker(task: bytes) -> bytes:
    """Run a pickled trial and seeds, unless the survey stops wanting them."""
    from distributed import get_worker

    worker = get_worker()
    status = worker.state.tasks[worker.get_current_task()]

    def stop_if_cancelled(done: int, total: int) -> None:
        if status.state == "cancelled":
            raise CancelledError

    trial, seeds = pickle.loads(task)
    return pickle.dumps(run_seeds(trial, seeds, stop_if_cancelled))


def _guarded(expected: str | None) -> Callable[[bytes], bytes | str]:
    """`run_on_worker`, but a worker with other code gives its address in place of any run.

    A nested function travels as code, so it works whatever the worker has installed.
    """

    def survey_runs(task: bytes) -> bytes | str:
        from distributed import get_worker

        try:
            from lifereplay.replay.surveys import cluster
            from lifereplay.replay.surveys.edition import edition
        except ImportError:
            return str(get_worker().address)
        return cluster.run_on_worker(task) if edition() == expected else str(get_worker().address)

    return survey_runs


class _Cluster:
    def __init__(self, client: Any, address: str) -> None:
        self._client, self._address, self._run = client, address, _guarded(edition())
        self._size, self._has_worked, self._is_over = 0, False, Event()
        self._answered_at = self._staffed_at = time.monotonic()
        # A scheduler that hangs must not keep the survey from seeing Ctrl-C.
        Thread(target=self._count_workers, daemon=True).start()

    def size(self) -> int:
        now, address = time.monotonic(), self._address
        if self._size and now - self._answered_at > FIRST_WORKER_SECONDS:
            raise self._lost()
        if not self._size and now - self._staffed_at > FIRST_WORKER_SECONDS:
            raise InputError(
                f"the scheduler at {address} has no workers{' left' * self._has_worked}",
                f"start some with dask worker {address}, then run the survey again",
            )
        return self._size

    def submit(self, trial: Trial, seeds: list[int]) -> Pending:
        pending: Pending = Future()
        work = pickle.dumps((trial.portable, seeds))
        with self._explaining_failure():
            task = self._client.submit(self._run, work, pure=False)
            fetching = Thread(target=fulfil, args=(pending, lambda: self._fetch(task)), daemon=True)
            task.add_done_callback(lambda _: fetching.start())
        return pending

    def _fetch(self, task: Any) -> list[Measured]:
        """If the task's worker has died since it finished, this waits for another to run it."""
        with self._explaining_failure():
            answer = task.result()
        if isinstance(answer, str):
            raise LifeReplayError(
                f"the worker at {answer} does not run the same lifereplay as this machine",
                "install the same code there and restart it, then run the survey again",
            )
        runs: list[Measured] = pickle.loads(answer)
        return runs

    def close(self) -> None:
        self._is_over.set()
        with suppress(OSError, TimeoutError):
            self._client.close(timeout=CONNECT_SECONDS)

    def _count_workers(self) -> None:
        while not self._is_over.is_set():
            with suppress(Exception):  # `size` reports a silence that lasts.
                size, now = sum(self._client.nthreads().values()), time.monotonic()
                if size or self._size:
                    self._staffed_at, self._has_worked = now, True
                self._answered_at, self._size = now, size
            self._is_over.wait(_POLL_SECONDS)

    @contextmanager
    def _explaining_failure(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if self._client.status != "running":
                raise self._lost() from error
            raise LifeReplayError(
                f"the cluster at {self._address} failed ({type(error).__name__}: {error!s:.200})",
                "check that it is up, then run the survey again",
            ) from error

    def _lost(self) -> LifeReplayError:
        return LifeReplayError(
            f"the scheduler at {self._address} no longer answers",
            "run the survey again, there or elsewhere, to go on",
        )


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            "--scheduler needs Dask",
            "install the [cluster] extra, or pip install 'dask[distributed]'",
        ) from None
    connect: Callable[..., Any] = Client
    try:
        return connect(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError):
        raise InputError(
            f"no Dask scheduler answers at {address}",
            "give the address that dask scheduler prints, such as tcp://HOST:8786",
        ) from None
