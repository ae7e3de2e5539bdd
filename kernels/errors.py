"""The errors that lifereplay raises on purpose."""

import sysconfig
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path


class LifeReplayError(Exception):
    """The base of them all. The message is one line: the cause, then the remedy."""

    def __init__(self, cause: str, remedy: str = "") -> None:
        super().__init__(f"{cause}; {remedy}" if remedy else cause)
        self.cause, self.remedy = cause, remedy


class InputError(LifeReplayError, ValueError):
    """A setting, argument or input file that cannot be used."""


class AuthorError(InputError):
    """A mistake in a family's own code. The message begins with its file and line."""


def cause_of(error: Exception) -> str:
    """An error's message without its remedy, for a report that gives another."""
    return error.cause if isinstance(error, LifeReplayError) else str(error)


@contextmanager
def blaming_author() -> Iterator[None]:
    """Turns an exception in a family's own code into an error that names its file and line."""
    try:
        yield
    except LifeReplayError:
        raise
    except Exception as error:
        if not (line := authors_line(error)):
            raise
        raise AuthorError(f"{line}: {type(error).__name__}: {error}") from error


def authors_line(error: BaseException) -> str | None:
    """Such as `vote.py, line 12`: the last place outside Python and lifereplay that it passed."""
    library, packages = (sysconfig.get_path(name) for name in ("stdlib", "purelib"))
    for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
        file, module = frame.f_code.co_filename, frame.f_globals.get("__name__", "")
        is_python = file.startswith((library, "<frozen")) and not file.startswith(packages)
        if not is_python and module.partition(".")[0] not in ("lifereplay", "numpy", "msgspec"):
            return f"{Path(file).name}, line {line}"
    return None


def unknown(kind: str, name: str, valid: Iterable[str]) -> InputError:
    """The error for a name that is not among `valid`, with the nearest one suggested."""
    from difflib import get_close_matches

    choices = list(valid)
    nearest = get_close_matches(name.lower(), choices, n=1)
    hint = f"did you mean {nearest[0]!r}? Choose" if nearest else "choose"
    return InputError(f"unknown {kind} {name!r}", f"{hint} from {', '.join(choices)}")
