"""Makes a file appear whole or not at all, and never over something that must be kept."""

import errno
import fcntl
import os
import shlex
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ..errors import OutputError

PARTIAL = ".partial"
_HDF5_SIGNATURE = b"\x89HDF\r\n\x1a\n"
_REMEDIES = {
    errno.ENOSPC: "free some space",
    errno.EDQUOT: "free some space",
    errno.EFBIG: "write less or raise the file size limit",
}


class Salvageable(OutputError):
    """A failed write whose partial file holds committed frames, and so is kept."""


@contextmanager
def staged_output(
    path: str | Path,
    *,
    inputs: Iterable[str | Path] = (),
    force: bool = False,
    is_replay: bool = False,
    extends: bool = False,
    suffix: str = PARTIAL,
) -> Iterator[Path]:
    """Yield the path to write, `NAME.partial`, and publish it as `path` when the block ends.

    No file in `inputs` is ever replaced. Without `force` no HDF5 file is either, and a replay
    replaces nothing at all, unless it `extends` what is there.
    """
    path = Path(path)
    try:
        if path.exists() and not path.is_file():
            if is_replay or path.is_dir():
                raise OutputError(f"{path} is not a regular file; give a file name")
            yield path  # A pipe or device cannot be renamed over.
            return
        target = Path(os.path.realpath(path))
        partial = target.with_name(target.name + suffix)
        _refuse_inputs(inputs, path, partial)
        target.parent.mkdir(parents=True, exist_ok=True)
        with locked(partial, create=True) as descriptor:
            if not force and is_hdf5(partial):
                raise OutputError(
                    f"{partial} is left from a run that was killed; "
                    f"rescue it with lifereplay recover {quoted(partial)}, or delete it"
                )
            try:
                if not (force or extends) and target.exists() and (is_replay or is_hdf5(target)):
                    remedy = "pass --force to replace it, or choose" if is_replay else "choose"
                    raise OutputError(f"{path} exists; {remedy} another output path")
                os.ftruncate(descriptor, 0)
                yield partial
                _publish(descriptor, partial, target)
            except BaseException as error:
                if not isinstance(error, Salvageable):
                    partial.unlink(missing_ok=True)
                raise
    except BrokenPipeError:
        raise
    except OSError as error:
        raise OutputError(cannot_write(path, error)) from error


@contextmanager
def locked(partial: Path, create: bool = False) -> Iterator[int]:
    """Hold a partial file against other writers. The lock ends with its process."""
    descriptor = os.open(partial, os.O_RDWR | os.O_NOFOLLOW | os.O_CREAT * create, 0o666)
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            # Its last holder may have published it between our open and our lock.
            ours = os.path.samestat(os.fstat(descriptor), partial.stat())
        except (BlockingIOError, FileNotFoundError):
            ours = False
        if not ours:
            raise OutputError(
                f"another process is writing {partial.with_suffix('')}; "
                "wait for it or choose another path"
            )
        yield descriptor
    finally:
        os.close(descriptor)


def cannot_write(path: Path, error: OSError) -> str:
    cause = os.strerror(error.errno) if error.errno else str(error)
    remedy = _REMEDIES.get(error.errno or 0, "choose a folder that you can write to")
    return f"cannot write {path}: {cause}; {remedy}"


def refusal_to_grow(path: Path) -> OSError | None:
    """What the system says if a file of this size, in this folder, may not take another MiB."""
    from tempfile import TemporaryFile

    try:
        with TemporaryFile(dir=path.parent) as trial:
            trial.seek(path.stat().st_size)
            trial.write(os.urandom(1 << 20))  # Zeros could be stored in no space.
            trial.flush()
            os.fsync(trial.fileno())
    except OSError as error:
        return error
    return None


def quoted(path: Path) -> str:
    """`path` as it would be typed in a shell."""
    return shlex.quote(str(path))


def is_hdf5(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(_HDF5_SIGNATURE)) == _HDF5_SIGNATURE


def _refuse_inputs(inputs: Iterable[str | Path], *outputs: Path) -> None:
    for source in map(Path, inputs):
        if source.exists() and any(out.exists() and out.samefile(source) for out in outputs):
            raise OutputError(
                f"{outputs[0]} would overwrite the input {source}; choose another path"
            )


def _publish(descriptor: int, partial: Path, target: Path) -> None:
    with suppress(FileNotFoundError):
        os.fchmod(descriptor, stat.S_IMODE(target.stat().st_mode))
    os.fsync(descriptor)
    fcntl.flock(descriptor, fcntl.LOCK_SH)  # Lets readers in, and still no other writer.
    partial.replace(target)
    folder = os.open(target.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)
