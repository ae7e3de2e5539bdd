"""A survey's workers on this machine, behind the `Executor` interface that a cluster has too."""

import mmap
import multiprocessing
import os
import signal
import sys
import threading
import warnings
from collections.abc import Iterator
from concurrent.futures import (
    BrokenExecutor,
    CancelledError,
    Executor,
    ProcessPoolExecutor,
    ThreadPoolExecutor,
)
from contextlib import contextmanager, nullcontext
from typing import NamedTuple

from ...kernels import LifeReplayError
from ..files.threads import POOL_NAME

MAX_WORKERS = 1024

_this_worker = threading.local()


class Workers(NamedTuple):
    executor: Executor
    size: int


class TaskFailed(RuntimeError):
    """Marks its cause as a worker's error and not one in writing the table."""


@contextmanager
def local_workers(count: int, is_long: bool) -> Iterator[Workers]:
    """Forked processes inherit the loaded kernels and share no interpreter.

    Threads serve where forking is unsafe, is forbidden or would take longer than the job.
    """
    over = _SharedFlag()
    executor = (
        ProcessPoolExecutor(count, multiprocessing.get_context("fork"), _enlist_process, (over,))
        if is_long and may_fork()
        else ThreadPoolExecutor(count, "lifereplay-survey", _enlist, (over,))
    )
    try:
        with _no_fork_warning() if isinstance(executor, ProcessPoolExecutor) else nullcontext():
            yield Workers(executor, count)
    except TaskFailed as failure:
        if isinstance(failure.__cause__, BrokenExecutor | OSError):
            raise LifeReplayError(
                "a worker was killed or could not start, perhaps for lack of memory; "
                "run the survey again with fewer --workers"
            ) from failure.__cause__
        raise
    finally:
        over.set()
        executor.shutdown(cancel_futures=True)


def may_fork() -> bool:
    """Not beside another thread: a lock that it holds would stay locked in the child for good.

    The pool that reads and writes replays is no danger, as a survey needs none of its locks.
    """
    others = set(threading.enumerate()) - {threading.current_thread()}
    is_alone = all(thread.name.startswith(f"{POOL_NAME}_") for thread in others)
    return is_alone and sys.platform == "linux" and not multiprocessing.current_process().daemon


@contextmanager
def _no_fork_warning() -> Iterator[None]:
    """From 3.12, Python warns even of the threads that `may_fork` has allowed."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".* is multi-threaded, use of fork", DeprecationWarning)
        yield


def stop_if_abandoned(done: int, total: int) -> None:
    """Ends a local worker's run once its survey is over."""
    if (over := getattr(_this_worker, "over", None)) and over.is_set():
        raise CancelledError


class _SharedFlag:
    """Seen by forked processes. Unlike an `Event`, it has no lock for a killed one to keep."""

    def __init__(self) -> None:
        self._memory = mmap.mmap(-1, 1)

    def set(self) -> None:
        self._memory[0] = 1

    def is_set(self) -> bool:
        return bool(self._memory[0])


def _enlist(over: _SharedFlag) -> None:
    _this_worker.over = over


def _enlist_process(over: _SharedFlag) -> None:
    _enlist(over)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches all; the parent answers it.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
