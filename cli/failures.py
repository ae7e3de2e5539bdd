"""Turns an error into one line and an exit status."""

import signal
import traceback
from contextlib import suppress

import typer

from .terminal import tell

FAILED, TROUBLE = 1, 2
CLOSED_PIPE = 141  # What a shell reports after SIGPIPE.


def report_failure(error: BaseException) -> int:
    from ..replay import DamagedReplay, Interrupted, LifeReplayError

    notes = "".join(f"; {note}" for note in getattr(error, "__notes__", ()))
    match error:
        case Interrupted():
            tell(error)
            return 128 + error.signal
        case KeyboardInterrupt():
            tell("interrupted")
            return 128 + signal.SIGINT
        case LifeReplayError():
            tell(f"error: {error}{notes}")
            return FAILED if isinstance(error, DamagedReplay) else TROUBLE
        case typer.TyperException():
            command = getattr(getattr(error, "ctx", None), "command_path", "lifereplay")
            tell(f"error: {error.format_message().rstrip('.')}; see {command} --help")
        case OSError() if error.strerror:
            tell(f"error: {error.filename or 'the output'}: {error.strerror}{notes}")
        case OSError():
            tell(f"error: {error}{notes}")
        case MemoryError():
            tell(f"error: out of memory; use a smaller board or free some memory{notes}")
        case _:  # A bug of ours. Python's own status, 1, would read as "the runs differ".
            with suppress(OSError):
                traceback.print_exception(error)
    return TROUBLE
