"""How long work reports its progress."""

from collections.abc import Callable
from typing import TypeAlias

Progress: TypeAlias = Callable[[int, int], None]
"""Called now and then with the work done and the work in all. It may raise to stop the work."""


def no_progress(done: int, total: int) -> None:
    """The `Progress` of a caller who is not watching."""
