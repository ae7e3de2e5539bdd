"""The TOML form of a scenario. Every mistake is reported with its key."""

from collections.abc import Container, Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, Literal, TypeAlias, get_args

import msgspec

from ...kernels import AnyFamily, Grid, InputError, family_named
from ...kernels.errors import unknown
from ...kernels.grid import Cell, Size, parse_size, parse_topology
from ...kernels.opening import Opening
from ...kernels.world import require_count
from ..files.sources import blaming

MAX_BYTES = 1_000_000
MAX_PATTERNS = 1000

Flip: TypeAlias = Literal["none", "horizontal", "vertical"]
# Each key's type, and the words that ask for it.
_Keys: TypeAlias = Mapping[str, tuple[Any, str]]

_WHOLE_NUMBER = (int, "a whole number")
_SCENARIO_KEYS: _Keys = {
    "family": (str, 'a name in quotes, such as "life"'),
    "description": (str, "text in quotes"),
    "size": (int | str | tuple[int, int], 'a side such as 120, or "160x80"'),
    "topology": (str, '"torus" or "bounded"'),
    "seed": _WHOLE_NUMBER,
    "density": (float, "a number from 0 to 1"),
    "steps": _WHOLE_NUMBER,
    "every": _WHOLE_NUMBER,
    "rules": (dict[str, Any], "a [rules] table"),
    "patterns": (list[dict[str, Any]], "a [[patterns]] table for each pattern"),
}
_PATTERN_KEYS: _Keys = {
    "source": (str, "a file or a built-in name, in quotes"),
    "cells": (str, "a picture in triple quotes"),
    "at": (tuple[int, int], "[x, y]"),
    "rotate": (Literal[0, 90, 180, 270, -90, -180, -270], "0, 90, 180 or 270"),
    "flip": (str, '"horizontal" or "vertical"'),
}


@dataclass(frozen=True)
class PatternEntry:
    source: str | None = None
    cells: str | None = None
    at: Cell | None = None
    rotate: int = 0
    flip: Flip = "none"


@dataclass(frozen=True)
class ScenarioFile:
    """What a file says; None where it leaves a setting open."""

    family: AnyFamily
    description: str = ""
    size: Size | None = None
    topology: str | None = None
    seed: int | None = None
    density: float | None = None
    steps: int | None = None
    every: int | None = None
    rules: Mapping[str, object] = field(default_factory=dict)
    patterns: tuple[PatternEntry, ...] = ()


def parse_scenario(data: bytes) -> ScenarioFile:
    table = _lowercased(_parse_toml(data))
    family = _family(table)
    _refuse_misplaced(table, family)
    values = _typed(table, _SCENARIO_KEYS)
    _check_ranges(values, family)
    values.update(family=family, patterns=_pattern_entries(values.get("patterns", [])))
    return ScenarioFile(**values)


def _parse_toml(data: bytes) -> dict[str, Any]:
    import tomllib

    if len(data) > MAX_BYTES:
        raise InputError("more than 1 MB is no scenario; keep large patterns in their own files")
    try:
        return tomllib.loads(data.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError("not UTF-8 text; give a scenario in TOML, saved as UTF-8") from None
    except (ValueError, RecursionError) as error:
        raise InputError(
            f'not TOML: {error}; write lines such as family = "life", with text in straight '
            "quotes (a pattern file goes with --pattern)"
        ) from None


def _lowercased(table: Mapping[str, Any]) -> dict[str, Any]:
    keys = [key.lower() for key in table]
    if len(set(keys)) < len(keys):
        keys.sort()
        repeated = next(key for key, following in pairwise(keys) if key == following)
        raise InputError(f"{repeated!r} is set twice; keep one")
    return dict(zip(keys, table.values(), strict=True))


def _family(table: Mapping[str, Any]) -> AnyFamily:
    if "family" not in table:
        from difflib import get_close_matches

        for misspelt in get_close_matches("family", table, n=1):
            raise unknown("key", misspelt, _SCENARIO_KEYS)
        raise InputError('family is missing; begin with a line such as family = "life"')
    with blaming("family"):
        return family_named(str(table["family"]))


def _refuse_misplaced(table: Mapping[str, Any], family: AnyFamily) -> None:
    for key in family.rules.__struct_fields__:
        if key in table:
            raise InputError(f"{key} is a rule; move it under a [rules] line")


def _typed(table: Mapping[str, Any], keys: _Keys) -> dict[str, Any]:
    _refuse_strays(table, keys)
    values = {}
    for key, value in _lowercased(table).items():
        if key not in keys:
            raise unknown("key", key, keys)
        kind, expected = keys[key]
        try:
            values[key] = msgspec.convert(value, kind, strict=False)
        except msgspec.ValidationError:
            raise InputError(f"{key} cannot be {value!r:.60}; use {expected}") from None
    return values


def _refuse_strays(table: Mapping[str, Any], own_keys: Container[str] = ()) -> None:
    """In TOML a line added at the end belongs to the last table, which surprises people."""
    for key in table:
        if key in _SCENARIO_KEYS and key not in own_keys:
            raise InputError(f"{key} does not belong here; move it above the first [table]")


def _check_ranges(values: Mapping[str, Any], family: AnyFamily) -> None:
    """Try each value alone, so that a message can name this file and not an option."""
    Opening(seed=values.get("seed"), density=values.get("density"))
    parse_topology(values.get("topology", "torus"))
    require_count(values.get("steps", 0), "steps")
    require_count(values.get("every", 1), "every", minimum=1)
    if "size" in values:
        family.require_size(Grid(*parse_size(values["size"])))
    with blaming("[rules]"):
        _refuse_strays(values.get("rules", {}))
        family.make_rules(values.get("rules"))


def _pattern_entries(tables: list[dict[str, Any]]) -> tuple[PatternEntry, ...]:
    if len(tables) > MAX_PATTERNS:
        raise InputError(f"more than {MAX_PATTERNS} patterns; join them in one pattern file")
    return tuple(_pattern_entry(table, number) for number, table in enumerate(tables, 1))


def _pattern_entry(table: Mapping[str, Any], number: int) -> PatternEntry:
    with blaming(pattern_label(number)):
        values = _typed(table, _PATTERN_KEYS)
        if ("source" in values) == ("cells" in values):
            raise InputError("give either source, a file or built-in name, or cells, a picture")
        flip = values.get("flip", "none").strip().lower()
        if flip not in get_args(Flip):
            raise unknown("flip", flip, get_args(Flip))
        return PatternEntry(**values | {"flip": flip})


def pattern_label(number: int) -> str:
    return f"[[patterns]] number {number}"
