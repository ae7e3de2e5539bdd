"""Which settings of a family's rules to try, from the types that it declares."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations, product
from typing import Any, NamedTuple, TypeAlias

from msgspec import inspect

from ....kernels import AnyFamily, LifeReplayError, Rules
from ....kernels.engine.tracing import circuit_of

Values: TypeAlias = dict[str, Any]

_FEW_SETTINGS, _FEW_VALUES, _ANY_MODE = 1_200, 16, -1
_COUNTS, _SPANS = (*range(10), 256), (0, 1, 2, 3, 7, 256, 65_537)
"""Samples for a number that may count neighbors, and for one that is declared to go far beyond."""


class Choices(NamedTuple):
    """The values to try for one setting."""

    values: tuple[Any, ...]
    complete: bool
    """Whether it can take no others."""
    selects: bool = False
    """Whether they are names, such as modes, each of which may put other settings to use."""


def choices(family: AnyFamily) -> dict[str, Choices]:
    """For each setting, with its default first."""
    declared, defaults = inspect.type_info(family.rules), family.rules().as_dict()
    assert isinstance(declared, inspect.StructType)
    found = {field.name: _choices(field.type, defaults[field.name]) for field in declared.fields}
    return {
        name: each._replace(values=tuple(dict.fromkeys([defaults[name], *each.values])))
        for name, each in found.items()
    }


def _choices(kind: inspect.Type, default: Any) -> Choices:
    match kind:
        case inspect.Metadata():
            inner = _choices(kind.type, default)
            examples = (kind.extra_json_schema or {}).get("examples", ())
            samples = (tuple(each) if isinstance(each, list) else each for each in examples)
            return inner._replace(values=(*samples, *inner.values))
        case inspect.BoolType():
            return Choices((False, True), True)
        case inspect.NoneType():
            return Choices((None,), True)
        case inspect.LiteralType():
            return Choices(kind.values, True, selects=True)
        case inspect.EnumType():
            return Choices(tuple(kind.cls), True, selects=True)
        case inspect.IntType():
            return _whole_numbers(kind, default if isinstance(default, int) else 0)
        case inspect.FloatType():
            near = (default / 2, default * 2) if isinstance(default, float) else ()
            return Choices(tuple(v for v in (kind.ge, kind.le, *near) if v is not None), False)
        case inspect.VarTupleType() | inspect.FrozenSetType():
            return _subsets(_choices(kind.item_type, None).values)
        case inspect.UnionType():
            parts = [_choices(each, default) for each in kind.types]
            return Choices(sum((p.values for p in parts), ()), all(p.complete for p in parts))
    return Choices((), False)


def _whole_numbers(kind: inspect.IntType, default: int) -> Choices:
    low = kind.ge if kind.gt is None else kind.gt + 1
    high = kind.le if kind.lt is None else kind.lt - 1
    if low is not None and high is not None and high - low < _FEW_VALUES:
        return Choices(tuple(range(low, high + 1)), True)
    numbers = {
        *(_SPANS if high and high > _COUNTS[-1] else _COUNTS),
        default - 1,
        default + 1,
        *(end for end in (low, high) if end is not None),
    }
    least, most = min(0, default) if low is None else low, math.inf if high is None else high
    return Choices(tuple(sorted(n for n in numbers if least <= n <= most)), False)


def _subsets(items: tuple[Any, ...]) -> Choices:
    several = items[2:4], (*items[:1], *items[1:][-1:]), items[::2], items[1::2], items
    return Choices((*((item,) for item in items), (), *several), False)


def valid_rules(family: AnyFamily, values: Mapping[str, object]) -> Rules | None:
    try:
        rules: Rules = family.make_rules(values)
    except (LifeReplayError, ValueError):
        return None
    return rules


class SettingsToTry(NamedTuple):
    """The rules to try, in three groups that are ever further from `base`."""

    main: list[Rules]
    """The base, then each other mode."""
    near: list[Rules]
    """One setting away from one of `main`."""
    far: list[Rules]
    complete: bool
    """Whether they are all that the free settings allow."""


def settings_to_try(family: AnyFamily, base: Rules, free: Mapping[str, Choices]) -> SettingsToTry:
    seen: set[Rules] = set()

    def new(rows: Iterable[Values]) -> list[Rules]:
        made = dict.fromkeys(valid_rules(family, base.as_dict() | row) for row in rows)
        fresh = [rules for rules in made if rules is not None and rules not in seen]
        seen.update(fresh)
        return fresh

    modes = [{}, *({n: v} for n, each in free.items() if each.selects for v in each.values[1:])]
    main = new(modes)
    near = new({name: v} | mode for mode in modes for name in free for v in free[name].values)
    few = math.prod(len(each.values) for each in free.values()) <= _FEW_SETTINGS
    rows = (
        [dict(zip(free, row, strict=True)) for row in product(*(c.values for c in free.values()))]
        if few
        else _pairwise(family, main, free)
    )
    far = sorted(new(rows), key=lambda rules: len(rules.changes()))
    return SettingsToTry(main, near, far, few and all(each.complete for each in free.values()))


def _pairwise(
    family: AnyFamily, modes: list[Rules], free: Mapping[str, Choices]
) -> Iterator[Values]:
    """Rows in which each two settings take each two values: in each mode that uses both, if any."""
    names = [name for name in free if not free[name].selects]
    used = [{name for name in names if _matters(family, mode, name, free[name])} for mode in modes]
    unmet = dict.fromkeys(
        (at, (a, x), (b, y))
        for a, b in combinations(names, 2)
        for at in [at for at in range(len(modes)) if {a, b} <= used[at]] or [_ANY_MODE]
        for x, y in product(free[a].values, free[b].values)
    )

    def pairs(row: Values, mode: int) -> list[Any]:
        both = combinations([(name, row[name]) for name in names], 2)
        return [(at, *pair) for pair in both for at in (mode, _ANY_MODE)]

    while unmet:
        # Pairs that need a mode go first, and take the others along.
        wanted = next((pair for pair in unmet if pair[0] != _ANY_MODE), None) or next(iter(unmet))
        mode, given = max(wanted[0], 0), dict(wanted[1:])
        row = modes[mode].as_dict() | given
        for name in (name for name in names if name not in given):
            options = [row | {name: value} for value in free[name].values]
            options.sort(key=lambda option: -sum(each in unmet for each in pairs(option, mode)))
            row = _first_valid(family, options) or row
        del unmet[wanted]
        if valid_rules(family, row) is not None:
            yield row
            for each in pairs(row, mode):
                unmet.pop(each, None)


def _matters(family: AnyFamily, mode: Rules, name: str, choices: Choices) -> bool:
    """Whether some value of a setting changes the rule's circuit."""
    own = circuit_of(family, mode, fold_switches=True)
    others = (valid_rules(family, mode.as_dict() | {name: value}) for value in choices.values)
    circuits = (circuit_of(family, each, fold_switches=True) for each in others if each)
    return any((c.wiring, c.parameters) != (own.wiring, own.parameters) for c in circuits)


def _first_valid(family: AnyFamily, rows: Sequence[Values]) -> Values | None:
    return next((row for row in rows if valid_rules(family, row) is not None), None)
