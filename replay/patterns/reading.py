"""From a name, a file or its bytes to a pattern. The content decides the format."""

import io
import os
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from ...kernels.errors import InputError, unknown
from ..files.sources import blaming, is_bare_name, read_limited
from .builtin import BUILTIN_PATTERNS, builtin_name
from .comments import split_comments, tagged
from .golly import NO_OVERRIDES, Overrides
from .life_1 import parse_life_105, parse_life_106
from .macrocell import parse_macrocell
from .pattern import Pattern
from .plaintext import ALIVE, DEAD, parse_plaintext
from .rle import HEADER_START, parse_rle

# The largest board takes 67 MB as a picture, and no more as RLE.
MAX_BYTES = 100_000_000

_FORMATS = "RLE, plaintext .cells, Life 1.05, Life 1.06 or macrocell"
_SIGNATURES = {
    r"#Life\s*1\.05": parse_life_105,
    r"#Life\s*1\.06": parse_life_106,
    r"\[M2\]": parse_macrocell,
}
# With no header to go by, a word such as "bob" must not pass: RLE has a count, a `$` or a `!`.
_BARE_RLE = re.compile(r"(?=[0-9b.$\s]*+[oA])(?=[boA.\s]*+[0-9$!])[0-9boA.$\s]*+(?:[!#]|\Z)")
_PICTURE_ROW = re.compile(rf"(?m)[{DEAD}{ALIVE}]++[^\S\n]*+$|\.[{DEAD}{ALIVE}#]")


def read_pattern(
    source: str | Path, folder: Path = Path(), overrides: Overrides = NO_OVERRIDES
) -> Pattern:
    """Read a pattern file, relative to `folder`, or else the built-in pattern of that name."""
    path = folder / source
    if not os.path.isfile(path):
        if name := builtin_name(str(source)):
            return parse_pattern(BUILTIN_PATTERNS[name].encode(), name)
        if is_bare_name(source):
            raise unknown("pattern", str(source), BUILTIN_PATTERNS)
    return parse_pattern(read_limited(path, MAX_BYTES), path.name, overrides)


def parse_pattern(
    data: bytes, name: str = "pattern", overrides: Overrides = NO_OVERRIDES
) -> Pattern:
    """Read the bytes of a pattern file, gzipped or not. Messages start with `name`."""
    with blaming(name):
        text = _text(_gunzip(data) if data.startswith(b"\x1f\x8b") else data)
        return replace(_parser_for(text)(text, overrides), name=name)


def _gunzip(data: bytes) -> bytes:
    import gzip
    import zlib

    try:
        with gzip.GzipFile(fileobj=io.BytesIO(data)) as file:
            return file.read(MAX_BYTES + 1)
    except (OSError, EOFError, zlib.error):
        raise InputError("the gzip data is damaged or cut short; fetch the file again") from None


def _text(data: bytes) -> str:
    if len(data) > MAX_BYTES:
        raise InputError(f"more than {MAX_BYTES // 10**6} MB of text; save the pattern as RLE")
    # Only comments hold anything but ASCII, so their encoding does not matter.
    return io.TextIOWrapper(io.BytesIO(data), encoding="utf-8-sig", errors="replace").read()


def _parser_for(text: str) -> Callable[[str, Overrides], Pattern]:
    comments, body = split_comments(text)
    if HEADER_START.match(body):
        return parse_rle
    for signature, parser in _SIGNATURES.items():
        if re.match(rf"\s*+{signature}", text, re.IGNORECASE):
            return parser
    if tagged(comments, "#MCell"):
        raise InputError("the MCell format is not supported; save the pattern as RLE")
    if _BARE_RLE.match(body) and not _is_picture_with_comment(body):
        return parse_rle
    if _PICTURE_ROW.match(body):
        return parse_life_105 if re.search(r"(?m)^#P\b", comments) else parse_plaintext
    raise _not_a_pattern(comments, body)


def _is_picture_with_comment(body: str) -> bool:
    """Whether the `!` after rows of `.` and `o` begins a comment line, not the end of RLE."""
    return bool(re.match(r"[.o\s]*+(?<=\n)[!#]", body))


def _not_a_pattern(comments: str, body: str) -> InputError:
    if not body:
        return InputError(f"no cells are drawn; give {_FORMATS}")
    if "\0" in body:
        return InputError(f"binary or UTF-16 data is not a pattern; give {_FORMATS}, in UTF-8")
    number, line = comments.count("\n") + 1, body[:40].partition("\n")[0]
    return InputError(f"line {number}: {line!r} does not begin a pattern; give {_FORMATS}")
