"""Serves a session on loopback, from a background thread."""

import errno
import signal
import socket
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import uvicorn

from ...kernels import InputError
from ...kernels.world import require_count
from ...replay.files.control import held_signals
from .app import create_app
from .downloads import Downloads
from .session import Session

HOST = "127.0.0.1"
_SIGNAL_CHECK_SECONDS = 0.1


class Viewer:
    """A running viewer. Close it, or use it in a `with` statement."""

    def __init__(self, session: Session, listener: socket.socket, resources: ExitStack) -> None:
        self.url = f"http://{HOST}:{listener.getsockname()[1]}/"
        self._session, self._resources = session, resources
        self._worker = resources.enter_context(ThreadPoolExecutor(1, "lifereplay-viewer"))
        self._downloads = Downloads()
        config = uvicorn.Config(
            create_app(session, self._downloads, self._worker),
            log_config=None,
            access_log=False,
            lifespan="off",
            ws="none",
            proxy_headers=False,
            timeout_graceful_shutdown=5,
        )
        self._server = uvicorn.Server(config)
        self._thread = threading.Thread(target=self._server.run, args=([listener],), daemon=True)
        self._thread.start()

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
        self, announce: Callable[[str], None] = print, tell: Callable[[str], None] = print
    ) -> None:
        """Serve until Ctrl-C or SIGTERM. With unsaved edits, the first Ctrl-C only warns.

        `announce` is given the URL, once it is safe to send those signals.
        """
        with held_signals() as signals:
            announce(self.url)
            warned_of = 0
            while self._thread.is_alive():
                self._thread.join(_SIGNAL_CHECK_SECONDS)
                if not signals:
                    continue
                if signals.pop(0) != signal.SIGINT or self.unsaved_edits in (0, warned_of):
                    return
                warned_of = self.unsaved_edits
                tell(
                    f"the run has unsaved edits; download its replay from {self.url}, "
                    "or press Ctrl-C again to discard them"
                )

    def close(self) -> None:
        self._downloads.close()
        self._server.should_exit = True
        self._thread.join()
        self._resources.close()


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
