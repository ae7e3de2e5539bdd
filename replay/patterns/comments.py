"""The `#` and `!` lines at the head of a pattern file."""

import re
from collections.abc import Iterable

_HEAD = re.compile(r"\s*+(?:[#!].*+\s*+)*+")


def split_comments(text: str) -> tuple[str, str]:
    """The leading comments and blank lines, and the rest from its first visible character."""
    head = _HEAD.match(text)
    end = head.end() if head else 0
    return text[:end], text[end:]


def tagged(comments: str, tag: str) -> str:
    """What follows `tag` on the first line that starts with it; empty if none does."""
    match = re.search(rf"(?m)^[^\S\n]*+{tag}\b(.*)", comments) if tag in comments else None
    return match[1].strip() if match else ""


def comment_lines(marker: str, comments: Iterable[str]) -> bytes:
    """The comments with `marker` before every line, so that none can start the pattern."""
    lines = (line for comment in comments for line in comment.splitlines())
    return "".join(f"{marker}{line}\n" for line in lines).encode(errors="replace")
