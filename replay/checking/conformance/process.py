"""A child process that is spoken to a line at a time, and never waited for without limit."""

import os
import select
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
        process = Process(child)
        try:
            yield process
        except ProgramError as error:
            error.stderr = process.stderr()
            raise
        process.finish()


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
    def __init__(self, child: "subprocess.Popen[bytes]") -> None:
        assert child.stdin and child.stdout and child.stderr
        self._child, self._stdin, self._stdout = child, child.stdin, child.stdout.fileno()
        self._unsent, self._output, self._errors = memoryview(b""), bytearray(), bytearray()
        self._open_pipes = {self._stdout: self._output, child.stderr.fileno(): self._errors}
        os.set_blocking(child.stdin.fileno(), False)

    def stderr(self) -> tuple[str, ...]:
        """The last lines that it wrote there."""
        self._transfer(0)
        return tuple(self._errors.decode(errors="replace").splitlines()[-_STDERR_LINES:])

    def send(self, line: bytes) -> None:
        self._unsent = memoryview(line + b"\n")
        self._transfer(0)

    def receive(self, seconds: float, most_bytes: int) -> bytes:
        """The next line that is not blank."""
        deadline, is_over = time.monotonic() + seconds, False
        while self._unsent or b"\n" not in self._output.lstrip():
            ended = self._stdout not in self._open_pipes or self._child.poll() is not None
            if is_over:
                raise ProgramError(self._ending() if ended else self._silence(seconds))
            if len(self._output) > most_bytes:
                raise ProgramError(
                    f"the program flooded its output with over {most_bytes:,} bytes: "
                    f"{excerpt(self._output)}; write one line for each request"
                )
            busy = self._transfer(0 if ended else _SECONDS_PER_LOOK)
            is_over = (ended and not busy) or time.monotonic() > deadline
        line, _, self._output[:] = bytes(self._output).lstrip().partition(b"\n")
        return line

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
        self._unsent = memoryview(b"")
        self._stdin.close()
        deadline = time.monotonic() + _SECONDS_TO_EXIT
        while self._child.poll() is None and len(self._output) < _READ_BYTES:
            if time.monotonic() > deadline:
                break
            self._transfer(0.005)
        self._transfer(0)

    def _transfer(self, seconds: float) -> bool:
        """Move what the pipes are ready for, and say whether any was."""
        poll = select.poll()
        for pipe in self._open_pipes:
            poll.register(pipe, select.POLLIN)
        if self._unsent:
            poll.register(self._stdin, select.POLLOUT)
        for pipe, _ in (ready := poll.poll(seconds * 1000)):
            if pipe not in self._open_pipes:
                self._write()
            elif chunk := os.read(pipe, _READ_BYTES):
                self._open_pipes[pipe] += chunk
            else:
                del self._open_pipes[pipe]
        del self._errors[:-_STDERR_BYTES]
        return bool(ready)

    def _write(self) -> None:
        try:
            self._unsent = self._unsent[self._stdin.write(self._unsent) or 0 :]
        except BrokenPipeError:  # Its end is noticed when no reply comes.
            self._unsent = memoryview(b"")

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
