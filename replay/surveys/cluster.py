"""A survey's workers on a Dask cluster."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from ...kernels import InputError, LifeReplayError
from .trial import run_seeds
from .workers import TaskFailed, Workers

CONNECT_SECONDS, FIRST_WORKER_SECONDS = 3, 30


@contextmanager
def cluster_workers(address: str) -> Iterator[Workers]:
    with _connect(address) as client:
        try:
            client.wait_for_workers(1, timeout=FIRST_WORKER_SECONDS)
        except TimeoutError:
            raise InputError(
                f"the scheduler at {address} has no workers; start some with dask worker {address}"
            ) from None
        try:
            submit = partial(client.get_executor(pure=False).submit, run_seeds)
            yield Workers(submit, sum(client.nthreads().values()))
        except TaskFailed as failure:
            cause = failure.__cause__
            raise LifeReplayError(
                f"the cluster at {address} failed ({type(cause).__name__}: {cause!s:.200}); check "
                "that it is up and that its workers have this lifereplay, then run the survey again"
            ) from cause


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            "--scheduler needs Dask; install it with pip install 'dask[distributed]'"
        ) from None
    connect: Callable[..., Any] = Client
    try:
        return connect(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError):
        raise InputError(
            f"no Dask scheduler answers at {address}; give the address that dask scheduler "
            "prints, such as tcp://HOST:8786"
        ) from None
