"""The seeds and swept values of a survey, from Python values or from text as people type it."""

import re
from collections.abc import Iterable, Mapping
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeAlias

from ...kernels import AnyFamily, Grid, InputError
from ...kernels.errors import unknown
from ...kernels.grid import MAX_SIDE, parse_size, parse_topology
from ...kernels.opening import MAX_SEED, Opening
from ...kernels.rules import setting_key
from ...kernels.world import require_count
from ..patterns import read_pattern
from ..patterns.golly import Overrides
from ..scenarios.family_files import load_family

MAX_RUNS, MAX_COMBINATIONS = 1_000_000, 10_000
WORLD_KEYS = ("family", "pattern", "size", "topology", "density")

Seeds: TypeAlias = str | int | Iterable[int]
Sweep: TypeAlias = Mapping[str, str | Iterable[object]]

# Whether a pattern's own rule and grid can be run depends on the rest of its combination.
_ANY_HEADER = Overrides(True, (MAX_SIDE, MAX_SIDE), "torus")
_RANGE = re.compile(r"(\d{1,20})\s*(?:-|–|\.\.)\s*(\d{1,20})")
_COMMA_OUTSIDE_BRACKETS = re.compile(r",(?![^\[\]]*\])")


def parse_seeds(seeds: Seeds) -> tuple[int, ...]:
    """The distinct seeds in rising order, from numbers or text such as `1-100,250`."""
    values = _listed(seeds if isinstance(seeds, Iterable) else [seeds], "seeds", MAX_RUNS)
    return tuple(sorted(set(map(_seed, values))))


def parse_sweep(sweep: Sweep, family: AnyFamily) -> dict[str, tuple[Any, ...]]:
    """Each setting's distinct values, in the order given. Each must be valid by itself."""
    listed: dict[str, list[object]] = {}
    for typed_key, values in sweep.items():
        key = setting_key(typed_key)
        if key in ("seed", "seeds"):
            raise InputError("seeds are not swept", "give them with --seeds")
        if key in listed:
            raise InputError(f"{key} is swept twice", "give all of its values at once")
        listed[key] = _listed(values, key, MAX_COMBINATIONS)
    families = _families(listed.get("family", [])) or [family]
    return {key: _axis(families, key, values) for key, values in listed.items()}


def _families(sources: list[object]) -> list[AnyFamily]:
    """A table tells them apart by name alone."""
    named: dict[str, AnyFamily] = {}
    for family in (load_family(str(source)) for source in sources):
        if named.setdefault(family.name, family) is not family:
            raise InputError(f"two swept families are named {family.name}", "rename one")
    return [*named.values()]


def _axis(families: list[AnyFamily], key: str, values: list[object]) -> tuple[Any, ...]:
    owners = {rule: each for each in families for rule in each.rules.__struct_fields__}
    if key not in (known := (*owners, *WORLD_KEYS)):
        raise unknown("setting", key, known)
    distinct = tuple(dict.fromkeys(_canonical(owners.get(key), key, value) for value in values))
    if key == "size" and len(families) == 1:
        for size in distinct:
            families[0].require_size(Grid(*parse_size(size)))
    return distinct


def _listed(values: str | Iterable[object], name: str, limit: int) -> list[object]:
    if isinstance(values, str):
        parts = (part.strip() for part in _COMMA_OUTSIDE_BRACKETS.split(values))
        values = chain.from_iterable(_expanded(part, name) for part in parts if part)
    elif not isinstance(values, Iterable):
        values = [values]
    listed = list(islice(values, limit + 1))
    if not 0 < len(listed) <= limit:
        count = "too many" if listed else "no"
        raise InputError(f"{name} has {count} values; give 1 to {limit:,}, separated by commas")
    return listed


def _expanded(text: str, name: str) -> Iterable[object]:
    if not (match := _RANGE.fullmatch(text)):
        return [text]
    first, last = int(match[1]), int(match[2])
    if first > last:
        raise InputError(f"the range {text} of {name} runs backward; swap its ends")
    return range(first, last + 1)


def _seed(value: object) -> int:
    if isinstance(value, str):
        if not re.fullmatch(r"\d{1,20}", value):
            raise InputError(f"{value[:60]!r} is not a seed or a range; give seeds as in 1-100,250")
        value = int(value)
    return require_count(value, "a seed", maximum=MAX_SEED)


def _canonical(owner: AnyFamily | None, key: str, value: Any) -> Any:
    """`owner` is a family that has the rule `key`, if it is a rule."""
    if owner:
        return getattr(owner.make_rules({key: value}), key)
    match key:
        case "family":
            return load_family(str(value)).name
        case "pattern":
            return _pattern(value)
        case "size":
            return str(Grid(*parse_size(value)))
        case "topology":
            return parse_topology(str(value))
    return Opening(density=_number(value)).density


def _pattern(value: object) -> str:
    """The name or path of a pattern that opens, spelled so that it cannot act as a formula."""
    if not isinstance(value, str | Path):
        raise InputError(f"a swept pattern cannot be {value!r:.60}", "give its name or its path")
    text = str(value)
    if not text.isprintable() or text != text.strip():
        raise InputError(f"a table cannot name the pattern {text!r:.60}", "rename its file")
    read_pattern(text, Path(), _ANY_HEADER)
    return f"./{text}" if text.startswith(("=", "+", "-", "@")) else text


def _number(value: Any) -> float:
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"density cannot be {value!r:.60}; use 0 to 1, such as 0.3") from None
