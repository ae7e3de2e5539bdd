"""Results go to stdout; messages and progress go to stderr."""

import errno
import os
import stat
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress

from ..replay.text import printable

_PATIENCE_SECONDS = 0.4
_REDRAW_SECONDS = 0.1


def show(*lines: object) -> None:
    """Print results. Each is one line, whatever text from a file it holds."""
    _print("\n".join(map(printable, lines)))


def tell(message: object) -> None:
    with suppress(OSError):  # The exit status must still get through.
        if sys.stderr:
            print(printable(message), file=sys.stderr)


def tell_notes(notes: Iterable[str]) -> None:
    for note in notes:
        tell(f"note: {note}")


def show_json(value: object) -> None:
    import json

    import msgspec

    _print(json.dumps(msgspec.to_builtins(value), indent=2))


def _print(text: str) -> None:
    """Print to stdout. If its terminal was closed, drop the text and keep the exit status."""
    try:
        print(text, flush=True)
    except OSError as error:
        if error.errno != errno.EIO or not stat.S_ISCHR(os.fstat(sys.stdout.fileno()).st_mode):
            raise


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
    due = time.monotonic() + _PATIENCE_SECONDS
    update: Callable[[int, int], None] | None = None

    def report(done: int, total: int) -> None:
        nonlocal due, update
        if time.monotonic() > due and sys.stderr and sys.stderr.isatty():
            due = time.monotonic() + _REDRAW_SECONDS
            with suppress(OSError):  # The work outlives its terminal.
                update = update or stack.enter_context(_bar(label))
                update(done, total)

    with ExitStack() as stack:
        yield report


@contextmanager
def _bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """Show a progress bar, and yield the function that redraws it. It needs no thread."""
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    bar = Progress(console=console, auto_refresh=False, transient=True, redirect_stdout=False)
    task = bar.add_task(label)
    try:
        bar.start()
        yield lambda done, total: bar.update(task, completed=done, total=total, refresh=True)
    finally:
        with suppress(OSError):
            bar.stop()
