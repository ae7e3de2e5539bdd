"""Serves a session on loopback, from a background thread."""

import atexit
import errno
import secrets
import socket
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path

import uvicorn

from ...kernels import InputError
from ...kernels.world import require_count
from ...replay.files.signals import held_signals
from ...replay.text import printable
from ..sessions.session import Session
from .app import create_app
from .saving import rescue

HOST = "127.0.0.1"
_SIGNAL_CHECK_SECONDS = 0.1


def _tell(message: str) -> None:
    with suppress(OSError):  # The terminal may be what has gone.
        print(printable(message), file=sys.stderr)


class Viewer:
    """A running viewer. Close it, or use it in a `with` statement."""

    def __init__(self, session: Session, listener: socket.socket, resources: ExitStack) -> None:
        secret = secrets.token_hex(16)
        self.url = f"http://{HOST}:{listener.getsockname()[1]}/{secret}/"
        self.saved: Path | None = None
        """The replay that closing wrote the edits to, if there were any."""
        self.saved_earlier: list[Path] = []
        """The same for each downloaded run that a Reset or an earlier edit then replaced."""
        self._session, self._resources, self._stopping = session, resources, threading.Event()
        self._worker = resources.enter_context(ThreadPoolExecutor(1, "lifereplay-viewer"))
        config = uvicorn.Config(
            create_app(session, self._worker, secret, self._stopping),
            log_config=None,
            access_log=False,
            lifespan="off",
            ws="none",
            proxy_headers=False,
            timeout_graceful_shutdown=2,
        )
        self._server = uvicorn.Server(config)
        self._thread = threading.Thread(target=self._serve, args=(listener,), daemon=True)
        self._failure: Exception | None = None
        self._thread.start()
        atexit.register(self.close)

    def __enter__(self) -> "Viewer":
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Viewer {self.url}>"

    @property
    def unsaved_edits(self) -> int:
        """How many edits no downloaded replay holds."""
        return self._session.unsaved_edits

    def wait(
        self, announce: Callable[[str], None] = print, tell: Callable[[str], None] = _tell
    ) -> None:
        """Serve until Ctrl-C, SIGTERM or the end of the terminal, then close.

        `announce` is given the URL, once it is safe to send those signals.
        """
        with held_signals() as signals:
            announce(self.url)
            while self._thread.is_alive() and not signals:
                self._thread.join(_SIGNAL_CHECK_SECONDS)
            self.close(tell)

    def close(self, tell: Callable[[str], None] = _tell) -> None:
        """Stop serving. A run with edits is written to a new replay, whose name `tell` is given."""
        if self._stopping.is_set():
            return
        atexit.unregister(self.close)
        with held_signals(), self._resources:
            self._stopping.set()
            self._server.should_exit = True
            self._thread.join()
        if self.saved:
            tell(f"saved the edited run as {self.saved}")
        for path in self.saved_earlier:
            tell(f"saved an earlier edited run as {path}, in case its download was not kept")
        if self._failure:
            raise self._failure

    def _serve(self, listener: socket.socket) -> None:
        """Serve, then save. Both are off the main thread, where a second Ctrl-C cannot cut them."""
        try:
            self._server.run([listener])
            self._worker.shutdown()
            for journal in self._session.edited_runs():
                if journal is self._session.tapes[0].journal:
                    self.saved = rescue(journal)
                else:
                    self.saved_earlier.append(rescue(journal))
        except Exception as error:
            self._failure = error


def listen(port: int) -> socket.socket:
    """A socket on loopback that already queues connections. Port 0 is any free one."""
    port = require_count(port, "port", maximum=65535)
    # asyncio turns off Nagle's delay, 40 ms an answer, only where the protocol is spelled out.
    listener = socket.socket(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    try:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind((HOST, port))
        listener.listen()
    except OSError as error:
        listener.close()
        cause = "is in use" if error.errno == errno.EADDRINUSE else f"is refused: {error.strerror}"
        raise InputError(f"port {port} {cause}; choose another, or leave --port out") from None
    return listener
