"""The errors that lifereplay raises on purpose."""

from collections.abc import Iterable


class LifeReplayError(Exception):
    """The base of them all. The message is one line: the cause, then the remedy."""

    def __init__(self, cause: str, remedy: str = "") -> None:
        super().__init__(f"{cause}; {remedy}" if remedy else cause)
        self.cause, self.remedy = cause, remedy


class InputError(LifeReplayError, ValueError):
    """A setting, argument or input file that cannot be used."""


def cause_of(error: Exception) -> str:
    """An error's message without its remedy, for a report that gives another."""
    return error.cause if isinstance(error, LifeReplayError) else str(error)


def unknown(kind: str, name: str, valid: Iterable[str]) -> InputError:
    """The error for a name that is not among `valid`, with the nearest one suggested."""
    from difflib import get_close_matches

    choices = list(valid)
    nearest = get_close_matches(name.lower(), choices, n=1)
    hint = f"did you mean {nearest[0]!r}? Choose" if nearest else "choose"
    return InputError(f"unknown {kind} {name!r}", f"{hint} from {', '.join(choices)}")
