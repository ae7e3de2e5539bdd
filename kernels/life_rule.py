"""B/S notation, as Golly writes it: by counts, by arrangements, and with V or H at the end."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from .arrangements import ARRANGEMENTS, LETTERS, arrangement_of, letters, points_of
from .errors import InputError
from .rule_names import LIFE as LIFE
from .rule_names import rule_named

_TERM = rf"([0-8])(-?)([{LETTERS}]*)"
_BIRTH, _SURVIVAL = (rf"(?P<{half}>(?:{_TERM})*)" for half in ("birth", "survival"))
_NOTATIONS = (
    rf"b{_BIRTH}(?:(?:[/_]?s|/){_SURVIVAL})?",
    rf"s{_SURVIVAL}[/_]?b{_BIRTH}",
    rf"{_SURVIVAL}/{_BIRTH}",
)
# The neighbors that count under each suffix. A hexagonal grid is drawn slanted.
_NEIGHBORHOODS = {
    "": arrangement_of("N NE E SE S SW W NW"),
    "V": arrangement_of("N E S W"),
    "H": arrangement_of("N E SE S W NW"),
}


class LifeRule(NamedTuple):
    """The arrangements of neighbors in which a dead cell is born and a live one survives."""

    birth: frozenset[int]
    survival: frozenset[int]
    suffix: str

    def __str__(self) -> str:
        birth, survival = (_written(half, self.suffix) for half in self[:2])
        return f"B{birth}/S{survival}{self.suffix}"

    @property
    def is_totalistic(self) -> bool:
        """Whether the count of all eight neighbors decides."""
        birth, survival = (_written(half, "") for half in self[:2])
        return not (self.suffix or re.search(r"\D", birth + survival))

    def counts(self, alive: int) -> frozenset[int]:
        """The counts of eight at which a cell in that state can live on or be born."""
        return frozenset(map(int.bit_count, self.survival if alive else self.birth))

    def lives(self, alive: int, arrangement: int) -> bool:
        return arrangement in (self.survival if alive else self.birth)

    def naming(self, arrangement: int) -> str:
        """What the rule sees in an arrangement: such as `2a (N, NE)`, or `1V (S)`."""
        seen = arrangement & _NEIGHBORHOODS[self.suffix]
        points = ", ".join(points_of(seen)) or "none"
        return f"{seen.bit_count()}{self.suffix or letters()[seen]} ({points})"


@lru_cache(maxsize=256)
def parse_rule(text: str) -> LifeRule:
    """Read `B3/S23`, `S23/B3`, `23/3`, `B2-a/S12`, `B2/S34H` or a name, in any letter case."""
    typed = "".join((rule_named(text) or text).split()).lower()
    for notation in _NOTATIONS:
        if match := re.fullmatch(f"{notation}(?P<suffix>[vh]?)", typed):
            suffix = match["suffix"].upper()
            halves = (match["birth"], match["survival"] or "")
            birth, survival = (_arrangements(half, suffix, text) for half in halves)
            return LifeRule(birth, survival, suffix)
    raise _unsupported(text, f"give a two-state rule such as {LIFE}, B2-a/S12, B2/S3V or B2/S34H")


def _arrangements(half: str, suffix: str, text: str) -> frozenset[int]:
    """Those that the birth or survival half of the rule `text` lists."""
    terms = dict.fromkeys(re.findall(_TERM, half))
    if len({count for count, _, _ in terms}) < len(terms):
        raise _unsupported(text, "give each count once, with all of its letters")
    found: set[int] = set()
    for count, minus, listed in terms:
        by_letter = _by_letter(int(count), suffix)
        if not by_letter:
            raise _unsupported(
                text, f"with {suffix}, use counts up to {_NEIGHBORHOODS[suffix].bit_count()}"
            )
        if not set(listed) <= by_letter.keys():
            valid = "".join(by_letter)
            remedy = (
                f"after {count}, choose from {valid}" if valid else f"put no letter after {count}"
            )
            raise _unsupported(text, remedy)
        chosen = by_letter.keys() - set(listed) if minus or not listed else listed
        found.update(*(by_letter[letter] for letter in chosen))
    return frozenset(found)


@lru_cache(maxsize=512)
def _written(arrangements: frozenset[int], suffix: str) -> str:
    """Each count with its letters, or with a minus and the others if that is shorter."""
    text = ""
    for count in range(9):
        by_letter = _by_letter(count, suffix)
        listed = [letter for letter, each in by_letter.items() if each <= arrangements]
        others = [letter for letter in by_letter if letter not in listed]
        if listed:
            shorter = ["-", *others] if len(others) + 1 < len(listed) else listed
            text += str(count) + ("".join(shorter) if others else "")
    return text


@cache
def _by_letter(count: int, suffix: str) -> dict[str, set[int]]:
    """The arrangements with that count, in the order of their letters. V and H have no letters."""
    groups: dict[str, set[int]] = {}
    for each in ARRANGEMENTS:
        if (each & _NEIGHBORHOODS[suffix]).bit_count() == count:
            groups.setdefault("" if suffix else letters()[each], set()).add(each)
    return dict(sorted(groups.items()))


def _unsupported(text: str, remedy: str) -> InputError:
    return InputError(f"unsupported rule {text[:60]!r}", remedy)
