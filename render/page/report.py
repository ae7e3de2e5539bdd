"""Many checks on one page, with each failure ready to inspect."""

from collections.abc import Iterable, Iterator, Sequence
from html import escape
from pathlib import Path

import msgspec

from ...kernels import LifeReplayError
from ...replay import Check
from ...replay.checking.goldens import failures_first, files_behind, status_totals
from ...replay.text import printable
from .document import write_html
from .failures import failure_page
from .shell import FRONT_END, PAYLOAD_MARK, STATIC, icon, policy, shell

MAX_PAGES, MAX_BYTES = 50, 50_000_000

_DOCUMENT = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
{policy}
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="dark">
<title>{title}</title>
<link rel="icon" href="{icon}">
<style>{style}</style>
<h1>{title}</h1>
{entries}
<script id="shell" type="application/json">{shell}</script>
<script type="module">{script}</script>
</html>
"""


def write_report(
    checks: Sequence[Check], path: str | Path, inputs: Iterable[str | Path] = ()
) -> None:
    """Write a page that leads with the failures. No file in or under `inputs` is replaced."""
    script, inner = (STATIC / "report.js").read_text("utf-8"), shell()
    sheets = FRONT_END / "base.css", STATIC / "report.css"
    style = "".join(sheet.read_text("utf-8") for sheet in sheets)
    framed = msgspec.json.encode({"page": inner.html, "mark": PAYLOAD_MARK}).decode()
    html = _DOCUMENT.format(
        # A frame is bound by its parent's policy too.
        policy=policy([script, inner.script], [style, inner.style]),
        title=f"lifereplay verify: {status_totals(checks)}",
        icon=icon(),
        style=style,
        entries="\n".join(_entries(checks)),
        shell=framed.replace("<", r"\u003c"),
        script=script,
    )
    write_html(html, path, files_behind(checks, inputs))


def _entries(checks: Sequence[Check]) -> Iterator[str]:
    pages = size = 0
    for check in failures_first(checks):
        payload, lack = _payload(check, has_room=pages < MAX_PAGES and size < MAX_BYTES)
        status = f'<strong class="{"good" if check.ok else "bad"}">{check.status}</strong>'
        line = f'{status} <b>{_text(check.path)}</b> <span class="summary">'
        line += f"{_text(check.summary)}</span>"
        frame = f'title="{_text(check.path)}" sandbox="allow-scripts" data-payload="{payload}"'
        details = "\n".join(map(_text, check.details()))
        parts = (
            payload and f"<iframe {frame}></iframe>",
            lack and f"<p>No page: {_text(lack)}.</p>",
            details and f"<pre>{details}</pre>",
        )
        if any(parts):
            opening = "<details open>" if payload and not pages else "<details>"
            yield f"{opening}<summary>{line}</summary>{''.join(parts)}</details>"
        else:
            yield f'<div class="entry">{line}</div>'
        pages, size = pages + bool(payload), size + len(payload)


def _payload(check: Check, has_room: bool) -> tuple[str, str]:
    """That of the failure's page, or else why it has none, if it might have had one."""
    if check.status == "failed" and not has_room:
        return "", f"a report holds {MAX_PAGES} of them, in {MAX_BYTES // 10**6} MB"
    try:
        page = failure_page(check)
    except LifeReplayError as error:
        return "", str(error)
    return page.payload if page else "", ""


def _text(text: str) -> str:
    return escape(printable(text))
