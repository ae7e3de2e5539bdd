"""Results go to stdout; messages and progress go to stderr."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress

from ..replay.text import printable

_PATIENCE_SECONDS = 0.4


def show(*lines: object) -> None:
    """Print results. Each is one line, whatever text from a file it holds."""
    print("\n".join(map(printable, lines)), flush=True)


def tell(message: object) -> None:
    with suppress(OSError):  # The exit status must still get through.
        print(printable(message), file=sys.stderr)


def show_json(value: object) -> None:
    import json

    import msgspec

    print(json.dumps(msgspec.to_builtins(value), indent=2), flush=True)


def drop_unwritable_output() -> None:
    """Discard what could not be printed, or Python would retry at exit and change the status."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """A progress callback. Its bar appears on a terminal only, once the work proves long."""
    began = time.monotonic()
    update: Callable[[int, int], None] | None = None

    def report(done: int, total: int) -> None:
        nonlocal update
        if not update and time.monotonic() - began > _PATIENCE_SECONDS and sys.stderr.isatty():
            update = stack.enter_context(_bar(label))
        if update:
            update(done, total)

    with ExitStack() as stack:
        yield report


@contextmanager
def _bar(label: str) -> Iterator[Callable[[int, int], None]]:
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(label)
        yield lambda done, total: bar.update(task, completed=done, total=total)
