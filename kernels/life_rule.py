"""B/S notation for two-state totalistic rules on the Moore neighborhood."""

import re
from typing import NamedTuple

from .errors import InputError

LIFE = "B3/S23"

_ALIASES = {"life": LIFE, "conway": LIFE, "highlife": "B36/S23"}
_NOTATIONS = (
    r"b(?P<birth>[0-8]*)(?:/?s(?P<survival>[0-8]*)|/)?",
    r"s(?P<survival>[0-8]*)/?b(?P<birth>[0-8]*)",
    r"(?P<survival>[0-8]*)/(?P<birth>[0-8]*)",
)


class LifeRule(NamedTuple):
    """The neighbor counts at which a dead cell is born and a live cell survives."""

    birth: frozenset[int]
    survival: frozenset[int]

    def __str__(self) -> str:
        birth, survival = ("".join(map(str, sorted(counts))) for counts in self)
        return f"B{birth}/S{survival}"


def parse_rule(text: str) -> LifeRule:
    """Read `B3/S23`, `S23/B3`, `23/3`, `B234` or `Life`, in any letter case."""
    typed = "".join(text.split()).lower()
    for notation in _NOTATIONS:
        if match := re.fullmatch(notation, _ALIASES.get(typed, typed).lower()):
            birth, survival = match["birth"], match["survival"] or ""
            return LifeRule(frozenset(map(int, birth)), frozenset(map(int, survival)))
    raise InputError(
        f"unsupported rule {text[:60]!r}",
        f"give a two-state totalistic rule on eight neighbors, such as {LIFE}",
    )
