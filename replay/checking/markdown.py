"""Checks as Markdown, for a CI job's summary page."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from ..files.output import staged_output
from ..text import printable
from .goldens import Check, failures_first, files_behind, status_totals

_MOST_DETAILED = 50  # GitHub drops a summary of more than a megabyte.


def write_markdown(
    checks: Sequence[Check], path: str | Path, inputs: Iterable[str | Path] = ()
) -> None:
    """Write a report that leads with the failures. No file in or under `inputs` is replaced."""
    with staged_output(path, inputs=files_behind(checks, inputs)) as partial:
        partial.write_text("\n".join(_lines(checks)) + "\n", encoding="utf-8")


def _lines(checks: Sequence[Check]) -> Iterator[str]:
    """Users' text goes only in code, where no markup, link, mention or emoji is made of it."""
    yield f"## lifereplay verify: {status_totals(checks)}\n"
    for number, check in enumerate(failures_first(checks)):
        status = check.status if check.ok else f"**{check.status.upper()}**"
        yield f"- {status} {_span(check.path)}: {_span(check.summary)}"
        if number < _MOST_DETAILED and (details := check.details()):
            lines = [printable(line) for line in details]
            fence = _ticks("\n".join(lines), least=3)
            yield from (f"  {line}".rstrip() for line in (f"{fence}text", *lines, fence))


def _span(text: str) -> str:
    ticks = _ticks(text, least=1)
    pad = " " * ("`" in text or text != text.strip())
    return f"{ticks}{pad}{printable(text)}{pad}{ticks}"


def _ticks(text: str, least: int) -> str:
    """More backticks than `text` has in a row."""
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])
