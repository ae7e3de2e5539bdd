"""Keeps other web sites and accounts away from the viewer, and bounds what a request carries."""

import re
from secrets import compare_digest

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ...kernels import InputError
from ..sessions.catalog import MAX_UPLOAD_BYTES

# Any port, since an SSH tunnel may change it. A site that rebinds its DNS name still fails this.
_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost)(:\d{1,5})?", re.IGNORECASE)
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}
# An upload travels as base64, inside a little JSON.
_MAX_BODY_BYTES = MAX_UPLOAD_BYTES * 4 // 3 + 10_000


class TooLarge(InputError):
    def __init__(self) -> None:
        super().__init__(
            f"the viewer takes at most {MAX_UPLOAD_BYTES // 10**6} MB; "
            "open a larger pattern with lifereplay view --pattern FILE"
        )


class OwnPageOnly:
    """Passes on only those requests from the viewer's own page whose path begins with `secret`.

    A cookie would not do: browsers send it to every port of the host, whoever listens there.
    """

    def __init__(self, app: ASGIApp, secret: str) -> None:
        self._app, self._secret = app, secret

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        app = self._app
        if flaw := self._flaw(scope):
            text = f"refused {flaw}; open the whole address that lifereplay view printed"
            app = PlainTextResponse(text, 403)
        await app(scope, receive, send_guarded)

    def _flaw(self, scope: Scope) -> str | None:
        headers = Headers(scope=scope)
        if not _LOOPBACK.fullmatch(host := headers.get("host", "")):
            return "a foreign Host"
        if headers.get("origin") not in (None, f"http://{host}"):
            return "a foreign Origin"
        given = scope["path"].removeprefix("/").partition("/")[0]
        is_right = compare_digest(given.encode(), self._secret.encode())
        return None if is_right else "an address without this viewer's secret"


async def limited_body(request: Request) -> bytearray:
    if int(request.headers.get("content-length", 0)) > _MAX_BODY_BYTES:
        raise TooLarge
    body = bytearray()
    async for piece in request.stream():
        body += piece
        if len(body) > _MAX_BODY_BYTES:
            raise TooLarge
    return body
