"""Results go to stdout; messages and progress go to stderr."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager

_PATIENCE_SECONDS = 0.4


def show(*lines: object) -> None:
    """Print results. Each is one line, whatever text from a file it holds."""
    from ..replay.text import printable

    print("\n".join(map(printable, lines)))


def tell(message: object) -> None:
    from ..replay.text import printable

    print(printable(message), file=sys.stderr)


def show_json(value: object) -> None:
    import json

    import msgspec

    print(json.dumps(msgspec.to_builtins(value), indent=2))


def aligned(rows: Iterable[Iterable[object]], indent: str = "") -> list[str]:
    """Rows as lines of left-aligned columns."""
    table = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    return [(indent + "  ".join(map(str.ljust, row, widths))).rstrip() for row in table]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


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
