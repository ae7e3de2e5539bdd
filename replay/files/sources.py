"""Reading a file that a user names, and naming it in what goes wrong."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ...kernels.errors import InputError
from .kinds import is_lfs_pointer, not_fetched


@contextmanager
def blaming(culprit: str) -> Iterator[None]:
    """Start the message of any `InputError` inside with `culprit`: a file, a key or a pattern."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{culprit}: {error.cause}", error.remedy) from None


def read_limited(path: Path, limit: int) -> bytes:
    """The file's bytes, stopping one past `limit` so that the caller can refuse it."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise InputError(f"cannot read {path}: {cause}; check the path") from None
    if is_lfs_pointer(data):
        raise InputError(*not_fetched(path))
    return data


def is_bare_name(source: str | Path) -> bool:
    """Whether it has neither folder nor extension, and so may be a misspelt built-in."""
    return not any(mark in str(source) for mark in "./\\")
