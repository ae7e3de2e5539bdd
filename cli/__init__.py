"""The `lifereplay` command. Each command imports the API when it runs, so `--help` is instant."""

import io
import os
import sys
from collections.abc import Sequence
from copy import copy
from typing import Any

import typer

from ..replay.files.pipes import keeping_pipes
from .catalog import Load, Version, catalog
from .census import census
from .conform import conform
from .demo import demo
from .diff import diff
from .events import events
from .explain import explain
from .export import export
from .failures import CLOSED_PIPE, report_failure
from .git_diff import git_diff
from .importing import import_run
from .info import info
from .record import record
from .recover import recover
from .render import render
from .step import step
from .survey import survey
from .terminal import drop_unwritable_output
from .verify import verify
from .view import view

app = typer.Typer(
    help="Record, verify, compare and explain runs of Mutual Aid, Switchboard and Life.",
    epilog="Exit status: 0 success or equal, 1 a difference or a failed check, 2 trouble.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
app.command()(demo)
app.command()(record)
app.command()(step)
app.command()(info)
app.command()(verify)
app.command()(conform)
app.command()(diff)
app.command()(explain)
app.command()(events)
app.command()(census)
app.command()(render)
app.command()(view)
app.command()(survey)
app.command()(export)
app.command("import")(import_run)
app.command("git-diff")(git_diff)
app.command()(recover)
app.command("list")(catalog)


@app.callback()
def _options(load: Load = None, version: Version = False) -> None:
    """Holds the options that come before a command."""


def main() -> None:
    # No matrix is ever multiplied, so BLAS needs no threads.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # These would make HDF5 insist on locks, which we do not need and some filesystems lack.
    if os.environ.get("HDF5_USE_FILE_LOCKING") in ("TRUE", "1", "BEST_EFFORT"):
        del os.environ["HDF5_USE_FILE_LOCKING"]
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    status = run(sys.argv[1:])
    drop_unwritable_output()
    sys.exit(status)


def _command() -> Any:
    """`--load` is taken before a command's name, and also among its own options."""
    group: Any = typer.main.get_command(app)
    load = copy(next(each for each in group.params if each.name == "load"))
    load.expose_value = False
    for command in group.commands.values():
        command.params.append(load)
    return group


def run(arguments: Sequence[str]) -> int:
    """Run one command and return its exit status."""
    try:
        command = _command()
        with command.make_context("lifereplay", list(arguments or ["--help"])) as context:
            context.with_resource(keeping_pipes())
            command.invoke(context)
    except typer.Exit as finished:
        return finished.exit_code
    except BrokenPipeError:  # The reader has what it wanted.
        return CLOSED_PIPE
    except (Exception, KeyboardInterrupt) as error:
        return report_failure(error)
    return 0
