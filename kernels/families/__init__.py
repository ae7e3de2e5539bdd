"""The built-in automata."""

from ..family import AnyFamily
from . import life, mutual_aid, switchboard

BUILT_IN: dict[str, AnyFamily] = {
    family.name: family for family in (mutual_aid.FAMILY, switchboard.FAMILY, life.FAMILY)
}
