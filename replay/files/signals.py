"""Holds back Ctrl-C and other signals until work can stop cleanly."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_holds: list[list[int]] = []


@contextmanager
def held_signals() -> Iterator[list[int]]:
    """Collect Ctrl-C, SIGTERM and SIGHUP in the yielded list, so that work can stop cleanly.

    A hold inside another shares its list.
    """
    if threading.current_thread() is not threading.main_thread():
        yield []
        return
    received = _holds[-1] if _holds else []
    handlers = {
        number: signal.signal(number, lambda number, _: received.append(number))
        for number in _stopping_signals()
    }
    _holds.append(received)
    try:
        yield received
    finally:
        _holds.pop()
        for number, handler in handlers.items():
            signal.signal(number, handler)


def _stopping_signals() -> list[int]:
    """The signals to hold: Ctrl-C, SIGTERM, and SIGHUP if it would kill the process.

    `nohup` ignores SIGHUP, and servers reload on it.
    """
    numbers: list[int] = [signal.SIGINT, signal.SIGTERM]
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) == signal.SIG_DFL:
        numbers.append(signal.SIGHUP)
    return [number for number in numbers if signal.getsignal(number) is not None]
