"""The viewer's front end as one document that may make no request, with a place for a payload."""

import hashlib
import re
from base64 import b64encode
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from .bundle import bundle

STATIC = Path(__file__).resolve().with_name("static")
FRONT_END = STATIC.parents[1] / "sessions" / "static"
PAYLOAD_MARK = "@payload@"

_STYLESHEET = re.compile(r'\s*<link rel="stylesheet" href="([\w.-]+)">')
_SCRIPT = re.compile(r'<script type="module" src="([\w.-]+)"></script>')


class Shell(NamedTuple):
    html: str
    script: str
    style: str


@cache
def shell() -> Shell:
    html = (FRONT_END / "index.html").read_text("utf-8")
    style = "".join((FRONT_END / name).read_text("utf-8") for name in _STYLESHEET.findall(html))
    head, entry, body = _SCRIPT.split(_STYLESHEET.sub("", html))
    script = bundle(FRONT_END / entry, {FRONT_END / "server.js": STATIC / "server.js"})
    html = f"{head}{policy([script], [style])}\n<style>{style}</style>{body}"
    # The script comes first, so that a file that is cut short can still say so.
    payload = f'<script id="payload" type="text/plain">{PAYLOAD_MARK}</script>'
    ending = f'<script type="module">{script}</script>\n{payload}\n</body>'
    return Shell(html.replace("icon.svg", icon()).replace("</body>", ending), script, style)


def icon() -> str:
    return f"data:image/svg+xml;base64,{b64encode((FRONT_END / 'icon.svg').read_bytes()).decode()}"


def policy(scripts: Sequence[str], styles: Sequence[str]) -> str:
    """The element that lets a page run these scripts and styles, and load nothing."""
    allowed = f"script-src {_hashes(scripts)}; style-src {_hashes(styles)}; img-src data:"
    rules = f"default-src 'none'; base-uri 'none'; form-action 'none'; {allowed}"
    return f'<meta http-equiv="Content-Security-Policy" content="{rules}">'


def _hashes(texts: Sequence[str]) -> str:
    digests = (hashlib.sha256(text.encode()).digest() for text in texts)
    return " ".join(f"'sha256-{b64encode(digest).decode()}'" for digest in digests)
