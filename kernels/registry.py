"""The families that this process has the code of: built in, registered, or installed."""

import copyreg
import re
from functools import cache
from typing import TYPE_CHECKING, Any

import msgspec

from .accounts import outliner
from .errors import InputError, LifeReplayError, blaming_author, cause_of, unknown
from .families import BUILT_IN
from .family import AnyFamily, Family
from .portable.carrying import Carrier, carried_rule
from .portable.declaration import FAMILY_NAME, declaration_of
from .rules import Rules

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

ENTRY_POINTS = "lifereplay.families"
FAMILIES: dict[str, AnyFamily] = dict(BUILT_IN)
"""Those loaded so far. `all_families` loads the installed ones too."""
REGISTERED: list[AnyFamily] = []
"""Each that `register` has been given, in order."""


def register(family: AnyFamily) -> AnyFamily:
    """Check `family`, and make it known to every reader, command and picture in this process."""
    if not (isinstance(family, Family) and is_built_in(family)):
        _check(family)
    FAMILIES[family.name] = family
    REGISTERED.append(family)
    return family


def is_built_in(family: AnyFamily) -> bool:
    """Whether it is one of ours. Any other family that takes a built-in's name is refused."""
    if BUILT_IN.get(family.name, family) is not family:
        raise InputError(f"{family.name} is the name of a built-in family", "choose another name")
    return family.name in BUILT_IN


def family_key(name: str) -> str:
    """A family's own name, from one typed in any letter case, or with spaces or underscores."""
    return "-".join(name.lower().replace("_", " ").split())


def family_named(name: str) -> AnyFamily:
    """The family of that name. No name is run as a file, so a replay may supply one."""
    if family := find_family(name):
        return family
    if name.strip().lower().endswith(".py"):
        raise InputError(
            f"{name!r} is a file, and only a path that you type may run code",
            "give the family's name here, and add --load FILE.py",
        )
    raise unknown("family", name, family_names())


def find_family(name: str) -> AnyFamily | None:
    key = family_key(name)
    if key not in FAMILIES and key in _installed():
        _load(key, _installed()[key])
    return FAMILIES.get(key)


def family_names() -> list[str]:
    return list(FAMILIES | _installed())


def all_families() -> tuple[list[AnyFamily], list[str]]:
    """Every family, and why each package that fails to give its own does so."""
    troubles = []
    for name in family_names():
        try:
            find_family(name)
        except LifeReplayError as error:
            troubles.append(cause_of(error))
    return list(FAMILIES.values()), troubles


def without_code(family: AnyFamily, rules: Rules) -> tuple[AnyFamily, Rules]:
    """A family and rules that step alike, and can be pickled for a machine without the source."""
    if is_built_in(family):
        return family, rules
    rule = carried_rule(family, rules, explained=False)
    carrier = Carrier(rule.family, find_family)
    return carrier.family, carrier.learn(rules.as_dict(), rule)


@cache
def _installed() -> dict[str, "EntryPoint"]:
    from importlib.metadata import entry_points

    return {family_key(each.name): each for each in entry_points(group=ENTRY_POINTS)}


def _load(name: str, entry: "EntryPoint") -> None:
    try:
        with blaming_author():
            if isinstance(found := entry.load(), Family):
                register(found)
        if name not in FAMILIES:
            raise InputError("it gives no family of that name")
    except Exception as error:
        raise InputError(
            f"the installed family {name} ({entry.value}) cannot be loaded: {cause_of(error)}",
            "mend or uninstall its package",
        ) from error


def _check(family: AnyFamily) -> None:
    if not isinstance(family, Family):
        raise InputError(f"register takes a Family, not a {type(family).__name__}")
    if not re.match(FAMILY_NAME, family.name):
        remedy = f"use lower-case letters, digits and hyphens, such as {family_key(family.name)!r}"
        raise InputError(f"a family cannot be named {family.name!r}", remedy)
    if not (isinstance(family.rules, type) and issubclass(family.rules, Rules)):
        raise InputError(f"the rules of {family.name} are not a subclass of Rules")
    functions = family.facts if isinstance(family.facts, tuple | list) else [family.facts]
    if not all(map(callable, (family.step, outliner(family), *functions))):
        raise InputError(f"the step, facts and outlines of {family.name} must be functions")
    try:
        declaration_of(family)
    except (msgspec.ValidationError, TypeError, AttributeError) as error:
        raise InputError(f"family {family.name!r} is declared wrongly: {error}") from None
    carried_rule(family, family.rules(), explained=False)


def _pickled(family: AnyFamily) -> Any:
    """How to pickle a family: a built-in by name, and a carried one through its carrier."""
    if BUILT_IN.get(family.name) is family:
        return family_named, (family.name,)
    if isinstance(family.step, Carrier) and family.step.family is family:
        return getattr, (family.step, "family")
    return object.__reduce_ex__(family, 4)


copyreg.pickle(Family, _pickled)
