"""A child process that is spoken to a line at a time, and never waited for without limit."""

import os
import selectors
import signal
import subprocess
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress

from ...errors import Interrupted
from .protocol import ProgramError

_STDERR_BYTES, _STDERR_LINES, _READ_BYTES = 4096, 20, 1 << 20
_SECONDS_TO_EXIT, _SECONDS_PER_LOOK = 2.0, 0.2


@contextmanager
def started(command: Sequence[str]) -> Iterator["Process"]:
    """Run `command` without a shell. It and its own children are gone when the block ends."""
    with _signals_raising(), ExitStack() as stack:
        pipe = subprocess.PIPE
        try:
            child = subprocess.Popen(
                command, bufsize=0, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
            )
        except OSError as error:
            remedy = (
                "give a program and its arguments as separate words, since no shell reads them"
                if isinstance(error, FileNotFoundError)
                else "make it executable, or name its interpreter first, as in node port.js"
            )
            raise ProgramError(f"cannot start {command[0]!r}: {error.strerror}", remedy) from None
        stack.enter_context(child)
        stack.callback(_kill_group, child.pid)
        yield Process(child, stack.enter_context(selectors.DefaultSelector()))


def _kill_group(leader: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(leader, signal.SIGKILL)


@contextmanager
def _signals_raising() -> Iterator[None]:
    """Turn the signals that would end us at once, and so orphan the child, into exceptions."""

    def stop(number: int, _: object) -> None:
        raise Interrupted("interrupted", number)

    with ExitStack() as stack:
        on_main_thread = threading.current_thread() is threading.main_thread()
        for number in (signal.SIGTERM, signal.SIGHUP):
            if on_main_thread and signal.getsignal(number) == signal.SIG_DFL:
                stack.callback(signal.signal, number, signal.signal(number, stop))
        yield


class Process:
    def __init__(self, child: "subprocess.Popen[bytes]", selector: selectors.BaseSelector) -> None:
        assert child.stdin and child.stdout and child.stderr
        self._child, self._selector = child, selector
        self._stdin, self._stdout = child.stdin, child.stdout
        self._unsent, self._output, self._errors = memoryview(b""), bytearray(), bytearray()
        os.set_blocking(child.stdin.fileno(), False)
        selector.register(child.stdout, selectors.EVENT_READ, self._output)
        selector.register(child.stderr, selectors.EVENT_READ, self._errors)

    def stderr(self) -> list[str]:
        """The last lines that it wrote there."""
        self._transfer(0)
        return self._errors.decode(errors="replace").splitlines()[-_STDERR_LINES:]

    def send(self, line: bytes) -> None:
        self._unsent = memoryview(line + b"\n")
        self._selector.register(self._stdin, selectors.EVENT_WRITE)
        self._write()

    def receive(self, seconds: float, most_bytes: int) -> bytes:
        """The next line that is not blank."""
        if self._await_line(seconds, most_bytes):
            line, _, rest = bytes(self._output).lstrip().partition(b"\n")
            self._output[:] = rest
            return line
        raise ProgramError(self._ending() if self._has_ended() else self._silence(seconds))

    def require_quiet(self) -> None:
        """Refuse output that no request asked for."""
        self._transfer(0)
        if extra := bytes(self._output).strip():
            raise ProgramError(
                f"the program wrote more than was asked for: {excerpt(extra)}; "
                "write one line for each request, and log to stderr"
            )

    def finish(self) -> None:
        """Close its input, and give it a moment to end by itself."""
        self._stop_writing()
        self._stdin.close()
        deadline = time.monotonic() + _SECONDS_TO_EXIT
        while self._child.poll() is None and len(self._output) < _READ_BYTES:
            if time.monotonic() > deadline:
                break
            self._transfer(0.005)
        self._transfer(0)

    def _await_line(self, seconds: float, most_bytes: int) -> bool:
        deadline = time.monotonic() + seconds
        while self._unsent or b"\n" not in self._output.lstrip():
            if len(self._output) > most_bytes:
                raise ProgramError(
                    f"the program flooded its output with over {most_bytes:,} bytes: "
                    f"{excerpt(self._output)}; write one line for each request"
                )
            ended = self._has_ended()
            busy = self._transfer(0 if ended else _SECONDS_PER_LOOK)
            if (ended and not busy) or time.monotonic() > deadline:
                return b"\n" in self._output.lstrip() and not self._stop_writing()
        return True

    def _has_ended(self) -> bool:
        return self._stdout not in self._selector.get_map() or self._child.poll() is not None

    def _transfer(self, seconds: float) -> bool:
        """Move what the pipes are ready for, and say whether any was."""
        ready = self._selector.select(seconds)
        for key, _ in ready:
            if key.data is None:
                self._write()
            elif chunk := os.read(key.fd, _READ_BYTES):
                key.data.extend(chunk)
            else:
                self._selector.unregister(key.fileobj)
        del self._errors[:-_STDERR_BYTES]
        return bool(ready)

    def _write(self) -> None:
        try:
            self._unsent = self._unsent[os.write(self._stdin.fileno(), self._unsent) :]
        except BlockingIOError:
            return
        except BrokenPipeError:  # Its end is noticed when no reply comes.
            self._stop_writing()
        if not self._unsent:
            self._stop_writing()

    def _stop_writing(self) -> bool:
        """Drop the rest of the request, and say whether there was any."""
        unsent, self._unsent = bool(self._unsent), memoryview(b"")
        with suppress(KeyError, ValueError):
            self._selector.unregister(self._stdin)
        return unsent

    def _ending(self) -> str:
        self.finish()
        status = self._child.poll()
        how = "closed its output" if status is None else f"exited with status {status}"
        if status and status < 0:
            how = f"was killed by signal {-status} ({signal.strsignal(-status)})"
        return f"the program {how} before it replied; it must answer every line of its input"

    def _silence(self, seconds: float) -> str:
        if self._output.strip():
            return (
                f"the program did not end its reply within {seconds:.3g} s: "
                f"{excerpt(self._output)}; end each reply with a newline, and flush"
            )
        self.finish()
        if self._output.lstrip().startswith(b"{"):
            return (
                "the program replied only once its input was closed; "
                "flush standard output after each reply, and read a line at a time"
            )
        return (
            f"the program gave no reply within {seconds:.3g} s; if it is only slow, raise --timeout"
        )


def excerpt(output: bytes | bytearray) -> str:
    return repr(output[:60].decode(errors="replace") + "..." * (len(output) > 60))
