from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING, Annotated

from typer import Option

from . import options
from .terminal import show, tell

if TYPE_CHECKING:
    from ..replay import Event

_LINES_AT_ONCE = 2000


def events(
    run: options.Run,
    kind: Annotated[
        list[str] | None, Option("--kind", metavar="KIND", help="Such as support, drain or swap.")
    ] = None,
    first: options.First = None,
    last: options.Last = None,
    as_json: options.Json = False,
) -> None:
    """List each support, drain or swap, with its generation and cell."""
    from .. import replay

    found = replay.events(run, kind, first=first, last=last)
    lines, is_empty = _json_lines(found) if as_json else map(_line, found), True
    while some := list(islice(lines, _LINES_AT_ONCE)):
        show(*some)
        is_empty = False
    if is_empty:
        tell("no events")


def _line(event: "Event") -> str:
    text = f"generation {event.generation}: {event.kind} at {event.cell[0]},{event.cell[1]}"
    return text + (" with {},{}".format(*event.counterpart) if event.counterpart else "")


def _json_lines(found: Iterator["Event"]) -> Iterator[str]:
    """One document with an event on each line, so that it can be printed as it is read."""
    from msgspec.json import encode

    held = '{"events": ['
    for number, event in enumerate(found):
        yield held + "," * (number > 0)
        held = encode(event).decode()
    yield from (held, "]}")
