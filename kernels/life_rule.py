"""B/S notation for two-state totalistic rules on the Moore neighborhood."""

import re
from typing import NamedTuple

from .errors import InputError

LIFE = "B3/S23"

# Each name is in lower case, with only its letters and digits.
_NAMED = {
    "life": LIFE,
    "conway": LIFE,
    "conwayslife": LIFE,
    "2x2": "B36/S125",
    "34life": "B34/S34",
    "amoeba": "B357/S1358",
    "anneal": "B4678/S35678",
    "assimilation": "B345/S4567",
    "coagulations": "B378/S235678",
    "coral": "B3/S45678",
    "dayandnight": "B3678/S34678",
    "daynight": "B3678/S34678",
    "diamoeba": "B35678/S5678",
    "dotlife": "B3/S023",
    "drylife": "B37/S23",
    "eightlife": "B3/S238",
    "flock": "B3/S12",
    "gnarl": "B1/S1",
    "highlife": "B36/S23",
    "honeylife": "B38/S238",
    "lifewithoutdeath": "B3/S012345678",
    "livefreeordie": "B2/S0",
    "longlife": "B345/S5",
    "maze": "B3/S12345",
    "mazectric": "B3/S1234",
    "morley": "B368/S245",
    "move": "B368/S245",
    "pedestrianlife": "B38/S23",
    "persianrug": "B234/S",
    "pseudolife": "B357/S238",
    "replicator": "B1357/S1357",
    "seeds": "B2/S",
    "serviettes": "B234/S",
    "stains": "B3678/S235678",
    "walledcities": "B45678/S2345",
}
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
    """Read `B3/S23`, `S23/B3`, `23/3`, `B234` or a name such as `Seeds`, in any letter case."""
    typed = "".join(text.split()).lower()
    typed = _NAMED.get(re.sub("[-_&'’]", "", typed), typed).lower()
    for notation in _NOTATIONS:
        if match := re.fullmatch(notation, typed):
            birth, survival = match["birth"], match["survival"] or ""
            return LifeRule(frozenset(map(int, birth)), frozenset(map(int, survival)))
    raise InputError(
        f"unsupported rule {text[:60]!r}",
        f"give a two-state totalistic rule on eight neighbors, such as {LIFE}",
    )
