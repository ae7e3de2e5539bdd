"""The seeds and swept values of a survey, from Python values or from text as people type it."""

import re
from collections.abc import Iterable, Mapping
from itertools import chain, islice
from typing import Any, TypeAlias

from ...kernels import AnyFamily, Grid, InputError
from ...kernels.errors import unknown
from ...kernels.grid import parse_size, parse_topology
from ...kernels.opening import MAX_SEED, Opening
from ...kernels.rules import setting_key
from ...kernels.world import require_count

MAX_RUNS, MAX_COMBINATIONS = 1_000_000, 10_000
WORLD_KEYS = ("size", "topology", "density")

Seeds: TypeAlias = str | int | Iterable[int]
Sweep: TypeAlias = Mapping[str, str | Iterable[object]]

_RANGE = re.compile(r"(\d{1,20})\s*(?:-|–|\.\.)\s*(\d{1,20})")
_COMMA_OUTSIDE_BRACKETS = re.compile(r",(?![^\[\]]*\])")


def parse_seeds(seeds: Seeds) -> tuple[int, ...]:
    """The distinct seeds in rising order, from numbers or text such as `1-100,250`."""
    values = _listed(seeds if isinstance(seeds, Iterable) else [seeds], "seeds", MAX_RUNS)
    return tuple(sorted(set(map(_seed, values))))


def parse_sweep(sweep: Sweep, family: AnyFamily) -> dict[str, tuple[Any, ...]]:
    """Each setting's distinct values, in the order given. Each must be valid by itself."""
    axes = {}
    for typed_key, values in sweep.items():
        key = setting_key(typed_key)
        if key in ("seed", "seeds"):
            raise InputError("seeds are not swept; give them with --seeds")
        if key not in (known := (*family.rules.__struct_fields__, *WORLD_KEYS)):
            raise unknown("setting", typed_key, known)
        if key in axes:
            raise InputError(f"{key} is swept twice; give all of its values at once")
        listed = _listed(values, key, MAX_COMBINATIONS)
        axes[key] = tuple(dict.fromkeys(_canonical(family, key, value) for value in listed))
    return axes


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


def _canonical(family: AnyFamily, key: str, value: Any) -> object:
    match key:
        case "size":
            grid = Grid(*parse_size(value))
            family.require_size(grid)
            return str(grid)
        case "topology":
            return parse_topology(str(value))
        case "density":
            return Opening(density=_number(value)).density
    return getattr(family.make_rules({key: value}), key)


def _number(value: Any) -> float:
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"density cannot be {value!r:.60}; use 0 to 1, such as 0.3") from None
