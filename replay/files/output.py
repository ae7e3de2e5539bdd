"""Makes a file appear whole or not at all, and never over something that must be kept."""

import errno
import os
import shlex
import stat
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path

from ..errors import OutputError
from .kinds import is_hdf5, is_lfs_pointer, not_fetched
from .locks import is_at, locked
from .pipes import STANDARD_INPUT

PARTIAL = ".partial"
_REMEDIES = {
    errno.ENOSPC: "free some space",
    errno.EDQUOT: "free some space",
    errno.EFBIG: "write less or raise the file size limit",
    errno.ENAMETOOLONG: "choose a shorter name",
    errno.EIO: "check the disk or its server",
}
_CANNOT_SYNC = errno.EINVAL, errno.ENOSYS, errno.ENOTSUP


@contextmanager
def staged_output(
    path: str | Path,
    *,
    inputs: Iterable[str | Path] = (),
    force: bool = False,
    is_replay: bool = False,
    suffix: str = PARTIAL,
    like: Path | None = None,
) -> Iterator[Path]:
    """Yield the path to write, `NAME.partial`, and publish it as `path` when the block ends.

    No file in `inputs` is ever replaced. Without `force` no HDF5 file or Git LFS pointer is
    either, and a replay replaces nothing at all. The file gets the permissions of the one that
    it replaces, or else those of `like`.
    """
    path = Path(path)
    with explaining_failure(path):
        if path.exists() and not (is_replay or path.is_file() or path.is_dir()):
            yield path  # A pipe or device cannot be renamed over.
            return
        with drafting(path, inputs, force, is_replay, suffix=suffix, like=like) as partial:
            yield partial


@contextmanager
def drafting(
    path: Path,
    inputs: Iterable[str | Path],
    force: bool,
    is_replay: bool,
    *,
    extends: bool = False,
    suffix: str = PARTIAL,
    like: Path | None = None,
    keep: Callable[[], object] = lambda: False,
) -> Iterator[Path]:
    """`staged_output` for a regular file, leaving the block's own errors as they are.

    A replay that `extends` what is there may replace it. After a failure the partial file stays
    if `keep` says so.
    """

    def guard() -> None:
        if not (force or extends):
            _refuse_replacing(path, target, is_replay)

    with ExitStack() as stack:
        with explaining_failure(path):
            target, partial = _prepare(path, inputs, suffix)
            model = like if like and not target.exists() else target
            stack.enter_context(locked(partial))
            if not force and suffix == PARTIAL:
                _refuse_leftover(partial_of(path))
            guard()
            draft = stack.enter_context(_Draft(partial, model, keep))
        yield partial
        with explaining_failure(path):
            guard()  # Another program may have taken the name since.
            draft.publish(target)


class _Draft(AbstractContextManager["_Draft"]):
    """A new partial file, with the permissions of `model`, that is removed if writing fails.

    It is never an old one emptied, which a stalled writer may still hold.
    """

    def __init__(self, path: Path, model: Path, keep: Callable[[], object]) -> None:
        self._path, self._keep = path, keep
        self._model = model.stat() if model.exists() else None
        mode = (self._model.st_mode & 0o777 | 0o600) if self._model else 0o666
        path.unlink(missing_ok=True)
        self._file = open(path, "xb", opener=lambda name, flags: os.open(name, flags, mode))  # noqa: SIM115
        if self._model and hasattr(os, "chown"):
            with suppress(OSError):
                os.chown(path, -1, self._model.st_gid)

    def __exit__(self, failure: object, *_: object) -> None:
        is_ours = self._file.closed or is_at(self._file.fileno(), self._path)
        with suppress(OSError):  # It would only hide the first error.
            self._file.close()
        if failure and is_ours and not self._keep():
            with suppress(OSError):
                self._path.unlink()

    def publish(self, target: Path) -> None:
        _sync(self._file.fileno())
        if not is_at(self._file.fileno(), self._path):
            raise OutputError(
                f"{self._path} was removed or replaced while it was written", "write it again"
            )
        self._file.close()  # Windows renames no open file.
        if self._model:
            with suppress(OSError):  # Some shares keep no permissions.
                self._path.chmod(stat.S_IMODE(self._model.st_mode))
        self._path.replace(target)
        _sync_folder(target.parent)


def partial_of(path: Path, suffix: str = PARTIAL) -> Path:
    """Where `path` is written first: beside it, or beside the file that it is a link to."""
    return Path(f"{os.path.realpath(path) if os.path.islink(path) else path}{suffix}")


@contextmanager
def explaining_failure(path: Path) -> Iterator[None]:
    """Turn the system's refusal to write into an `OutputError` about `path`."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else str(error)
        remedy = _REMEDIES.get(error.errno or 0, "choose a folder that you can write to")
        raise OutputError(f"cannot write {path}: {cause}", remedy) from error


def quoted(path: Path) -> str:
    """`path` as it would be typed in a shell."""
    return shlex.quote(f"./{path}" if str(path).startswith("-") else str(path))


def sync_early(partial: Path) -> None:
    """Flush what `partial` holds so far, so that publishing it waits less.

    As much of the file that it replaces leaves the system's cache, to make room for the rest.
    """
    with suppress(OSError), partial.open("rb") as new:
        if hasattr(os, "posix_fadvise"):  # After the sync, the name may be the new file's.
            with suppress(OSError), partial.with_suffix("").open("rb") as old:
                os.posix_fadvise(old.fileno(), 0, new.seek(0, os.SEEK_END), os.POSIX_FADV_DONTNEED)
        # Publishing syncs through its own descriptor, which is told of any failure too.
        os.fsync(new.fileno())


def _prepare(path: Path, inputs: Iterable[str | Path], suffix: str) -> tuple[Path, Path]:
    """Make the folder. Return the file that `path` leads to, and its partial file."""
    if path.exists() and not path.is_file():
        raise OutputError(f"{path} is not a regular file", "give a file name")
    if path == STANDARD_INPUT:
        raise OutputError("- names standard input, not an output", "give a file name")
    if file := next((folder for folder in path.parents if folder.is_file()), None):
        raise OutputError(f"cannot write {path}: {file} is not a folder", "choose another path")
    target = Path(os.path.realpath(path))
    partial = partial_of(target, suffix)
    for source in map(Path, inputs):
        if source.exists() and any(f.exists() and f.samefile(source) for f in (target, partial)):
            raise OutputError(f"{path} would overwrite the input {source}", "choose another path")
    target.parent.mkdir(parents=True, exist_ok=True)
    return target, partial


def _refuse_leftover(partial: Path) -> None:
    if is_hdf5(partial):
        raise OutputError(
            f"{partial} is left from a run that failed or was killed",
            f"rescue it with lifereplay recover {quoted(partial)}, or delete it",
        )


def _refuse_replacing(path: Path, target: Path, is_replay: bool) -> None:
    if not target.exists():
        return
    remedy = "pass --force to replace it, or " * is_replay + "choose another output path"
    if is_replay or is_hdf5(target):
        raise OutputError(f"{path} exists", remedy)
    with target.open("rb") as file:
        if is_lfs_pointer(file.read(64)):
            cause, fetch = not_fetched(path)
            raise OutputError(cause, f"{fetch}, or {remedy}")


def _sync(descriptor: int) -> None:
    try:
        os.fsync(descriptor)
    except OSError as error:
        if error.errno not in _CANNOT_SYNC:
            raise


def _sync_folder(folder: Path) -> None:
    """Make a rename outlast a power cut, where the system lets us. The file is in place already."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
