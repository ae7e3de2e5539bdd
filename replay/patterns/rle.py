"""Reading run-length encoded patterns, with Golly's extensions."""

import re

from ...kernels.errors import InputError
from ...kernels.grid import Grid
from .comments import split_comments, tagged
from .golly import Overrides, centered, parse_rule_string
from .pattern import Pattern
from .rle_runs import decode_runs

HEADER_START = re.compile(r"x\s*=", re.IGNORECASE)

_HEADER = re.compile(
    r"x\s*+=\s*+([0-9]{1,18})[\s,]*+y\s*+=\s*+([0-9]{1,18})[\s,]*+(?:rule\s*+=(.*))?", re.IGNORECASE
)
_POSITION = re.compile(r"Pos\s*=\s*([+-]?[0-9]{1,99})\s*,\s*([+-]?[0-9]{1,99})", re.IGNORECASE)
_DIGITS = b"0123456789"
# Dead and live runs become `b` and `o`. Collections of syntheses mark cells as x, y and z.
_PLAIN_TAGS = bytes.maketrans(b".Axyz", b"boooo")
_HISTORY_TAGS = bytes.maketrans(b".ABCDEF", b"bobobob")


def parse_rle(text: str, overrides: Overrides) -> Pattern:
    comments, body = split_comments(text)
    box, rule_text = (0, 0), ""
    if HEADER_START.match(body):
        first_line, _, body = body.partition("\n")
        box, rule_text = _parse_first_line(first_line)
    rule, grid, has_history = parse_rule_string(rule_text or tagged(comments, "#r"), overrides)
    body, end, _ = _without_comments(body).partition("!")
    cells = decode_runs(_plain_runs(body, _HISTORY_TAGS if has_history else _PLAIN_TAGS))
    if not end and len(cells) < box[1]:
        raise InputError(
            f"the file is cut short: it has {len(cells)} of {box[1]} rows and no closing !; fetch "
            "or save it again"
        )
    return Pattern(cells, rule=rule, grid=grid, position=_position(comments, box, grid))


def _without_comments(body: str) -> str:
    return re.sub(r"(?m)^[^\S\n]*+#.*", "", body) if "#" in body else body


def _parse_first_line(line: str) -> tuple[tuple[int, int], str]:
    if match := _HEADER.fullmatch(line):
        return (int(match[1]), int(match[2])), (match[3] or "").strip()
    raise InputError(
        f"cannot read the header {line[:60]!r}; write it as x = 3, y = 2, rule = B3/S23"
    )


def _position(comments: str, box: tuple[int, int], grid: Grid | None) -> tuple[int, int] | None:
    """Where Golly puts the top left: at `Pos`, or else with the header's box centred."""
    if match := _POSITION.search(tagged(comments, "#CXRLE")):
        return int(match[1]), int(match[2])
    if grid is None:
        return None
    width, height = box
    if 0 < width <= grid.width and 0 < height <= grid.height:
        return centered(width, height)
    return centered(grid.width, grid.height)


def _plain_runs(body: str, tags: bytes) -> bytes:
    """The runs as nothing but digits, `b`, `o` and `$`."""
    # Text copied from a web page brings no-break spaces.
    body = body.replace("\N{NO-BREAK SPACE}", "")
    runs = body.encode().translate(tags, delete=b" \t\n\f")
    if stray := runs.translate(None, delete=_DIGITS + b"bo$"):
        tag = stray[:4].decode(errors="replace")[0]
        cause = "a state above 1" if "B" <= tag <= "X" else "not RLE"
        raise InputError(
            f"{tag!r} is {cause}; write dead cells as b, live ones as o, $ after a row and ! at "
            "the end"
        )
    if runs[-1:].isdigit():
        raise InputError("the pattern ends in a count; check that the file is complete")
    return runs.rstrip(_DIGITS + b"b$")
