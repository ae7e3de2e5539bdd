"""Golly's conventions: rule strings such as `B3/S23:T80,60`, and an origin in the middle."""

import re
from typing import NamedTuple

from ...kernels.errors import InputError
from ...kernels.grid import MAX_SIDE, MIN_SIDE, Grid, Topology
from ...kernels.life_rule import parse_rule
from ..text import printable

_TOPOLOGIES: dict[str, Topology] = {"T": "torus", "P": "bounded"}
_OTHER_SURFACES = {"K": "a Klein bottle", "C": "a cross-surface", "S": "a sphere"}
_SIDE = r"([0-9]{1,9})\*?(?:[+-][0-9]{1,9})?"


class Overrides(NamedTuple):
    """What the user has set. A file's own setting is then accepted even if we cannot run it."""

    rule: bool = False
    size: tuple[int, int] | None = None
    topology: Topology | None = None


NO_OVERRIDES = Overrides()


class RuleString(NamedTuple):
    """What a rule string such as `LifeHistory:T80,60` says."""

    rule: str | None
    grid: Grid | None
    has_history: bool
    """Whether the cells have LifeHistory's states, of which the odd ones are alive."""


def centered(width: int, height: int) -> tuple[int, int]:
    """The top left of a box of this size around the origin. Every grid is such a box."""
    return -(width // 2), -(height // 2)


def grid_suffix(grid: Grid) -> str:
    return f":{'T' if grid.topology == 'torus' else 'P'}{grid.width},{grid.height}"


def is_emulated(rule: str) -> bool:
    """Whether Golly runs other rules in its place, as it does if empty space gives birth."""
    return parse_rule(rule).lives(0, 0)


def parse_rule_string(text: str, overrides: Overrides) -> RuleString:
    rule, _, suffix = (part.strip() for part in text.rstrip(", \t").partition(":"))
    grid = _parse_grid("".join(suffix.split()).upper(), overrides) if suffix else None
    history = re.fullmatch(r"(?i)(.+)history", rule)
    rule = history[1] if history else rule
    return RuleString(_parse_rule(rule, overrides) if rule else None, grid, bool(history))


def _parse_rule(text: str, overrides: Overrides) -> str:
    try:
        return str(parse_rule(text))
    except InputError as error:
        if overrides.rule:
            return printable(text[:60])
        raise InputError(error.cause, f"{error.remedy}, in the file or with --set rule=") from None


def _parse_grid(text: str, overrides: Overrides) -> Grid:
    """The grid after the colon, with the user's size or topology where we cannot run its own."""
    match = re.fullmatch(rf"[A-Z]{_SIDE}(?:,{_SIDE})?", text)
    sides = (int(match[1]), int(match[2] or match[1])) if match else ()
    can_hold = len(sides) == 2 and all(MIN_SIDE <= side <= MAX_SIDE for side in sides)
    size = sides if can_hold else overrides.size
    own_topology = None if re.search("[*+-]", text) else _TOPOLOGIES.get(text[0])
    topology = own_topology or overrides.topology
    if size and topology:
        return Grid(*size, topology)
    missing = " and ".join(["--size"] * (not size) + ["--topology"] * (not topology))
    raise InputError(
        f"unsupported grid {':' + text[:40]!r} ({_flaw(text, sides)}); choose your own with "
        f"{missing}, or write a torus such as :T80,60 or a bounded plane such as :P80,60"
    )


def _flaw(text: str, sides: tuple[int, ...]) -> str:
    if text[0] in _OTHER_SURFACES:
        return _OTHER_SURFACES[text[0]]
    if re.search("[+-]", text):
        return "shifted edges"
    if not sides or "*" in text or text[0] not in _TOPOLOGIES:
        return "an unknown form"
    return "a zero side, which is endless" if 0 in sides else f"sides are {MIN_SIDE} to {MAX_SIDE}"
