"""The answer to a download: a file that is written, sent and deleted within one request."""

import asyncio
import json
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event

from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect
from starlette.responses import FileResponse, Response
from starlette.types import Receive, Scope, Send

from ...kernels import LifeReplayError
from ...kernels.progress import Progress
from .saving import Written


class DownloadResponse(Response):
    """`write` makes the file in a folder. It is cut short if the page leaves or on `stopping`."""

    def __init__(
        self, write: Callable[[Path, Progress], Written], receipt: int | None, stopping: Event
    ) -> None:
        super().__init__()
        self._write, self._receipt, self._stopping = write, receipt, stopping

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with TemporaryDirectory(prefix="lifereplay-") as folder:
            path, note = await self._written(Path(folder), receive)
            about = json.dumps({"name": path.name, "note": note, "receipt": self._receipt})
            await FileResponse(path, headers={"X-Download": about})(scope, receive, send)

    async def _written(self, folder: Path, receive: Receive) -> Written:
        page_left = asyncio.ensure_future(receive())  # The body is read, so nothing else can come.

        def go_on(done: int, total: int) -> None:
            if page_left.done():
                raise ClientDisconnect
            if self._stopping.is_set():
                raise LifeReplayError("the viewer is stopping; start it again")

        try:
            return await run_in_threadpool(self._write, folder, go_on)
        finally:
            page_left.cancel()
