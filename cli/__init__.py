"""The `lifereplay` command. Each command imports the API when it runs, so `--help` is instant."""

import atexit
import gc
import io
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module

import typer

from . import catalog

# Each command's module and function, in the order of `--help`.
_COMMANDS = {
    "demo": ("demo", "demo"),
    "record": ("record", "record"),
    "step": ("step", "step"),
    "info": ("info", "info"),
    "verify": ("verify", "verify"),
    "diff": ("diff", "diff"),
    "explain": ("explain", "explain"),
    "render": ("render", "render"),
    "view": ("view", "view"),
    "survey": ("survey", "survey"),
    "export": ("export", "export"),
    "import": ("importing", "import_run"),
    "recover": ("recover", "recover"),
    "list": ("catalog", "catalog"),
}


def _app(first_argument: str) -> typer.Typer:
    """With only the command that is named, if one is: building the rest would slow every start."""
    app = typer.Typer(
        help="Record, verify, compare and explain runs of Mutual Aid, Switchboard and Life.",
        epilog="Exit status: 0 success or equal, 1 a difference or a failed check, 2 trouble.",
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    app.callback()(_options)
    for name in [first_argument] if first_argument in _COMMANDS else _COMMANDS:
        module, function = _COMMANDS[name]
        app.command(name)(getattr(import_module(f".{module}", __name__), function))
    return app


def _options(version: catalog.Version = False) -> None:
    """Holds the options that come before a command."""


def main() -> None:
    # No matrix is ever multiplied, and starting BLAS's threads is a fifth of NumPy's import.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports make many objects and no garbage; collecting among them costs a tenth of a start.
    gc.set_threshold(50_000)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    finished: list[int] = []
    atexit.register(_leave_at_once, finished)  # Runs after the hooks that the command adds.
    finished.append(run(sys.argv[1:]))
    sys.exit(finished[0])


def _leave_at_once(finished: list[int]) -> None:
    """Every file is closed by now, and taking the libraries apart is a tenth of a short command."""
    for status in finished:
        with suppress(OSError, AttributeError):
            sys.stdout.flush()
        os._exit(status)


def run(arguments: Sequence[str]) -> int:
    """Run one command and return its exit status."""
    from .failures import report_failure

    arguments = list(arguments or ["--help"])
    try:
        command = typer.main.get_command(_app(arguments[0]))
        with command.make_context("lifereplay", arguments) as context:
            try:
                command.invoke(context)
            finally:
                print(end="", flush=True)
    except typer.Exit as finished:
        return finished.exit_code
    except BrokenPipeError:
        # The reader has what it wanted. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 128 + signal.SIGPIPE
    except (Exception, KeyboardInterrupt) as error:
        return report_failure(error)
    return 0
