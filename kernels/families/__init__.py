"""The automata that lifereplay knows, by name."""

from ..errors import unknown
from ..family import AnyFamily
from . import life, mutual_aid, switchboard

FAMILIES: dict[str, AnyFamily] = {}


def register(family: AnyFamily) -> AnyFamily:
    """Make `family` known to every reader, command and picture in this process."""
    FAMILIES[family.name] = family
    return family


def family_named(name: str) -> AnyFamily:
    key = name.strip().lower().replace("_", "-").replace(" ", "-")
    if key not in FAMILIES:
        raise unknown("family", name, FAMILIES)
    return FAMILIES[key]


register(mutual_aid.FAMILY)
register(switchboard.FAMILY)
register(life.FAMILY)
