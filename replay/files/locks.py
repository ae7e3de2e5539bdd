"""Keeps a second writer away from a partial file, on any filesystem.

The lock is a hidden file beside it, which only one process can create. It names its holder, who
touches it every second. A lock that a killed process left behind is taken over.
"""

import os
import platform
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

from ...kernels.engine.threads import start_thread
from ..errors import OutputError

_TOUCH_SECONDS = 1
_ABANDONED_SECONDS = 10


class _Holder(msgspec.Struct):
    host: str
    process: int
    has_flock: bool


@contextmanager
def locked(partial: Path) -> Iterator[None]:
    """Hold `partial` against other writers, or raise `OutputError` if one holds it."""
    with _holding(_lock_of(partial)) as is_ours:
        # Release 0.1.0 makes no lock file, and takes `flock` on the partial file itself.
        if not is_ours or _can_flock(partial) is False:
            raise OutputError(
                f"another process is writing {partial.with_suffix('')}",
                "wait for it or choose another path",
            )
        yield


def is_being_written(partial: Path) -> bool:
    """Whether a living process holds the lock on `partial`."""
    return _is_held(_lock_of(partial))


def is_at(descriptor: int, path: Path) -> bool:
    """Whether `path` still names the file that is open as `descriptor`."""
    try:
        return os.path.samestat(os.fstat(descriptor), path.lstat())
    except OSError:
        return False


def _lock_of(partial: Path) -> Path:
    return partial.with_name(f".{partial.name}.lock")


@contextmanager
def _holding(lock: Path) -> Iterator[bool]:
    """Take `lock` for the block if it is free or abandoned, and yield whether it was."""
    descriptor = _create(lock)
    if descriptor is None and _clear_if_abandoned(lock):
        descriptor = _create(lock)
    if descriptor is None:
        yield False
        return
    released = threading.Event()
    try:
        _sign(descriptor)
        start_thread(lambda: _keep_touching(lock, released))
        yield True
    finally:
        released.set()
        is_ours = is_at(descriptor, lock)
        with suppress(OSError):  # A lock that stays behind is taken over by the next writer.
            os.close(descriptor)
            if is_ours:
                lock.unlink()


def _create(lock: Path) -> int | None:
    with suppress(FileExistsError):
        return os.open(lock, os.O_RDWR | os.O_CREAT | os.O_EXCL, 0o666)
    return None


def _sign(descriptor: int) -> None:
    holder = _Holder(platform.node(), os.getpid(), bool(_flock(descriptor, exclusive=True)))
    os.write(descriptor, msgspec.json.encode(holder))


def _keep_touching(lock: Path, released: threading.Event) -> None:
    while not released.wait(_TOUCH_SECONDS):
        with suppress(OSError):
            os.utime(lock)


def _clear_if_abandoned(lock: Path) -> bool:
    """Remove the lock if its holder is dead, and say whether to try for it again."""
    seen = _last_touch(lock)
    if _is_held(lock):
        return False
    # Of two who find it abandoned, the slower must not remove the lock that the quicker has made.
    with _holding(lock.with_name(f"{lock.name}2")) as is_ours:
        if is_ours and seen and _last_touch(lock) == seen:
            lock.unlink(missing_ok=True)
    return is_ours


def _is_held(lock: Path) -> bool:
    """Whether the lock's holder lives. If the system cannot tell, this waits for its next touch.

    The time of the last touch would not do, since hosts' clocks may differ.
    """
    seen, can_flock = _last_touch(lock), _can_flock(lock)
    if can_flock is False:
        return True
    if not seen or _holder_has_died(lock, bool(can_flock)):
        return False
    deadline = time.monotonic() + _ABANDONED_SECONDS
    while (latest := _last_touch(lock)) == seen and time.monotonic() < deadline:
        time.sleep(0.05)
    return latest not in (seen, None)


def _last_touch(lock: Path) -> tuple[int, int] | None:
    """The lock's inode and time of change, or None if it is gone."""
    with suppress(OSError):
        lock.open("rb").close()  # Makes NFS ask its server, not its cache.
    with suppress(OSError):
        status = lock.lstat()
        return status.st_ino, status.st_mtime_ns
    return None


def _holder_has_died(lock: Path, can_flock: bool) -> bool:
    """Whether the holder is known to be dead.

    Only its own host can know, since some clusters keep `flock` within each host.
    """
    with suppress(OSError, msgspec.DecodeError):
        holder = msgspec.json.decode(lock.read_bytes(), type=_Holder)
        if holder.host == platform.node():
            return (holder.has_flock and can_flock) or _is_gone(holder.process)
    return False


def _is_gone(process: int) -> bool:
    try:
        if os.name == "posix":  # On Windows, signal 0 is Ctrl-C.
            os.kill(process, 0)
    except ProcessLookupError:
        return True
    return False


def _can_flock(path: Path) -> bool | None:
    with suppress(OSError), path.open("rb") as file:
        return _flock(file.fileno(), exclusive=False)
    return None


def _flock(descriptor: int, exclusive: bool) -> bool | None:
    """Try to lock an open file: False if another has, None if the system has no such locks."""
    try:
        import fcntl

        fcntl.flock(descriptor, (fcntl.LOCK_EX if exclusive else fcntl.LOCK_SH) | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    except (ImportError, OSError):
        return None
    return True
