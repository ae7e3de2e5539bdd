"""How long work reports its progress and is asked to stop."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeAlias

Progress: TypeAlias = Callable[[int, int], None]
"""Called now and then with the work done and the work in all."""

_holds: list[list[int]] = []


def no_progress(done: int, total: int) -> None:
    """The `Progress` of a caller who is not watching."""


@contextmanager
def held_signals() -> Iterator[list[int]]:
    """Collect Ctrl-C and SIGTERM in the yielded list, so that work can stop at a clean point.

    A hold inside another shares its list.
    """
    on_main_thread = threading.current_thread() is threading.main_thread()
    received = _holds[-1] if on_main_thread and _holds else []
    handlers = {
        number: signal.signal(number, lambda number, _: received.append(number))
        for number in (signal.SIGINT, signal.SIGTERM)
        if on_main_thread and signal.getsignal(number) is not None
    }
    if on_main_thread:
        _holds.append(received)
    try:
        yield received
    finally:
        if on_main_thread:
            _holds.pop()
        for number, handler in handlers.items():
            signal.signal(number, handler)
