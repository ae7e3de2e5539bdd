"""The `lifereplay` command. Each command imports the API when it runs, so `--help` is instant."""

import gc
import io
import os
import signal
import sys
from collections.abc import Sequence

import typer

from . import (
    catalog,
    demo,
    diff,
    explain,
    export,
    importing,
    info,
    record,
    recover,
    render,
    step,
    survey,
    verify,
    view,
)

app = typer.Typer(
    help="Record, verify, compare and explain runs of Mutual Aid, Switchboard and Life.",
    epilog="Exit status: 0 success or equal, 1 a difference or a failed check, 2 trouble.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
app.command("demo")(demo.demo)
app.command("record")(record.record)
app.command("step")(step.step)
app.command("info")(info.info)
app.command("verify")(verify.verify)
app.command("diff")(diff.diff)
app.command("explain")(explain.explain)
app.command("render")(render.render)
app.command("view")(view.view)
app.command("survey")(survey.survey)
app.command("export")(export.export)
app.command("import")(importing.import_run)
app.command("recover")(recover.recover)
app.command("list")(catalog.catalog)


@app.callback()
def _options(version: catalog.Version = False) -> None:
    """Holds the options that come before a command."""


def main() -> None:
    # No matrix is ever multiplied, and starting BLAS's threads is a fifth of NumPy's import.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports make many objects and no garbage; collecting among them costs a tenth of a start.
    gc.set_threshold(50_000)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    status = run(sys.argv[1:])
    gc.freeze()
    sys.exit(status)


def run(arguments: Sequence[str]) -> int:
    """Run one command and return its exit status."""
    from .failures import report_failure

    try:
        command = typer.main.get_command(app)
        with command.make_context("lifereplay", list(arguments or ["--help"])) as context:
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
