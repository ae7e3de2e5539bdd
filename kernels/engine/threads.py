"""Threads for work that must also get done when the system grants none."""

import _thread
import os
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from contextlib import suppress
from typing import TypeVar

_Result = TypeVar("_Result")


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def start_thread(job: Callable[[], object]) -> bool:
    """Run `job` on a new thread if the system grants one, and say whether it did.

    `Thread.start` would wait for ever for a thread that runs out of memory as it begins.
    """
    try:
        _thread.start_new_thread(job, ())
    except (RuntimeError, MemoryError):
        return False
    return True


def fulfil(future: Future[_Result], job: Callable[[], _Result]) -> None:
    """Do `job`, unless `future` was cancelled, and give `future` its result or its error."""
    try:
        if future.set_running_or_notify_cancel():
            future.set_result(job())
    except BaseException as error:
        future.set_exception(error)


def run_together(jobs: Sequence[Callable[[], object]]) -> None:
    """Do the jobs on all cores. The caller does any that no other thread has taken."""
    futures: list[Future[object]] = [Future() for _ in jobs]
    waiting = deque(zip(futures, jobs, strict=True))

    def work() -> None:
        with suppress(IndexError):
            while True:
                fulfil(*waiting.popleft())

    for _ in jobs[1 : usable_cores()]:
        start_thread(work)
    work()
    try:
        for future in futures:
            future.result()
    finally:
        wait(futures)
