"""Golly's conventions: rule strings such as `B3/S23:T80,60`, and an origin in the middle."""

import re

from ...kernels.errors import InputError
from ...kernels.grid import Grid
from ...kernels.life_rule import parse_rule
from ..files.sources import blaming

_OTHER_SURFACES = {"K": "a Klein bottle", "C": "a cross-surface", "S": "a sphere"}


def centered(width: int, height: int) -> tuple[int, int]:
    """The top left of a box of this size around the origin. Every grid is such a box."""
    return -(width // 2), -(height // 2)


def grid_suffix(grid: Grid) -> str:
    return f":{'T' if grid.topology == 'torus' else 'P'}{grid.width},{grid.height}"


def parse_rule_and_grid(text: str) -> tuple[str | None, Grid | None]:
    rule, _, suffix = (part.strip() for part in text.partition(":"))
    grid = _parse_grid("".join(suffix.split()).upper()) if suffix else None
    return str(parse_rule(rule)) if rule else None, grid


def _parse_grid(text: str) -> Grid:
    match = re.fullmatch(r"([TP])([0-9]{1,9})(?:,([0-9]{1,9}))?", text)
    if not match:
        kind = "shifted edges" if re.search("[+-]", text) else "an unknown form"
        raise _unsupported(text, _OTHER_SURFACES.get(text[0], kind))
    width, height = int(match[2]), int(match[3] or match[2])
    if not (width and height):
        raise _unsupported(text, "a zero side, which is endless")
    with blaming(f"grid :{text}"):
        return Grid(width, height, "torus" if match[1] == "T" else "bounded")


def _unsupported(text: str, kind: str) -> InputError:
    return InputError(
        f"unsupported grid {':' + text[:40]!r} ({kind}); use a torus such as :T80,60 or a bounded "
        "plane such as :P80,60"
    )
