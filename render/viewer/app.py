"""The routes between the page and a session."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import Executor
from functools import partial
from pathlib import Path
from threading import Event
from typing import TypeVar

import msgspec
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.types import ASGIApp

from ...kernels import InputError, LifeReplayError
from ...replay.text import printable
from ..sessions import messages
from ..sessions.catalog import catalog
from ..sessions.consent import UnsavedEdits
from ..sessions.session import Session
from ..sessions.workbench import Workbench
from .downloads import DownloadResponse
from .guard import OwnPageOnly, TooLarge, limited_body
from .saving import write_gif, write_replay

_STATIC = Path(__file__).parents[1] / "sessions" / "static"
# Stated here because some systems' own tables call JavaScript plain text, which modules refuse.
_MEDIA_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
_CHART_SECONDS = 0.25
_STATUS = {UnsavedEdits: 409, TooLarge: 413}

_T = TypeVar("_T")


def create_app(session: Session, worker: Executor, secret: str, stopping: Event) -> ASGIApp:
    """The page and its requests, under `/secret/`. Only `worker`'s one thread uses the session."""
    api = _Api(session, worker, stopping)
    routes = [
        _file_route("/", _STATIC / "index.html"),
        *(_file_route(f"/{f.name}", f) for f in _STATIC.iterdir() if f.suffix in _MEDIA_TYPES),
        Route("/api/catalog", api.catalog),
        Route("/api/act", api.act, methods=["POST"]),
        Route("/api/chart", api.chart, methods=["POST"]),
        Route("/api/revision", api.revision),
        Route("/api/download", api.download, methods=["POST"]),
    ]
    expected = (LifeReplayError, MemoryError, OSError, ClientDisconnect)
    app = Starlette(
        routes=[Mount(f"/{secret}", routes=routes)],
        exception_handlers=dict.fromkeys(expected, _refusal),
    )
    return OwnPageOnly(app, secret)


class _Api:
    def __init__(self, session: Session, worker: Executor, stopping: Event) -> None:
        self._session, self._worker, self._stopping = session, worker, stopping

    def catalog(self, request: Request) -> Response:
        return _json(catalog())

    async def act(self, request: Request) -> Response:
        wish = await _decoded(request, messages.Request)
        answer = await self._in_turn(lambda: self._answer(wish))
        return Response(answer, media_type="application/octet-stream")

    async def chart(self, request: Request) -> Response:
        # Slice by slice, so that the visitor's actions take their turns in between.
        deadline = time.monotonic() + _CHART_SECONDS
        while not await self._in_turn(self._session.extend_chart) and time.monotonic() < deadline:
            pass
        return _json(await self._in_turn(self._session.chart))

    async def revision(self, request: Request) -> Response:
        return _json(self._session.revision)

    async def download(self, request: Request) -> Response:
        wish = await _decoded(request, messages.Download)
        return await self._in_turn(lambda: self._download(wish))

    async def _in_turn(self, work: Callable[[], _T]) -> _T:
        return await asyncio.wrap_future(self._worker.submit(work))

    def _answer(self, wish: messages.Request) -> bytes:
        """The length of the JSON in four bytes, the JSON, then each pane's color codes."""
        effect = self._session.act(wish)
        state, panes = self._session.state(wish.sight)
        described = [pane.description for pane in panes]
        text = msgspec.json.encode(state | {"panes": described, "effect": effect})
        codes = (pane.codes.tobytes() for pane in panes)
        return b"".join([len(text).to_bytes(4), text, *codes])

    def _download(self, wish: messages.Download) -> Response:
        session = self._session
        if not isinstance(session, Workbench):
            raise InputError("a comparison has no download; use lifereplay diff --render")
        journal = session.tape.journal.snapshot()
        if wish.kind == "gif":
            draw = partial(write_gif, journal, session.position, wish.sight)
            return DownloadResponse(draw, None, self._stopping)
        return DownloadResponse(partial(write_replay, journal), session.receipt(), self._stopping)


async def _decoded(request: Request, kind: type[_T]) -> _T:
    body = await limited_body(request)
    try:
        return msgspec.json.decode(body, type=kind)
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"the request is invalid ({error}); reload the page") from None


def _file_route(url: str, path: Path) -> Route:
    content = Response(path.read_bytes(), media_type=_MEDIA_TYPES[path.suffix])
    return Route(url, content, methods=["GET"])


def _json(value: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value), status, media_type="application/json")


def _refusal(request: Request, error: Exception) -> Response:
    message = "out of memory; use a smaller board" if isinstance(error, MemoryError) else error
    return _json({"error": printable(message)}, _STATUS.get(type(error), 400))
