"""Settles a world's rule, size and topology between the user and the pattern files."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

from ...kernels import AnyFamily, Grid, InputError, World
from ...kernels.grid import parse_size, parse_topology
from ...kernels.life_rule import LIFE
from ...kernels.opening import DEFAULT_SEED
from ..files.sources import blaming
from ..patterns.golly import Overrides, is_emulated
from .placement import Placement, compose, grown_size, joined
from .toml_file import ScenarioFile

_T = TypeVar("_T")


def given(**options: object) -> dict[str, Any]:
    return {key: value for key, value in options.items() if value is not None}


def overrides_of(family: AnyFamily, chosen: ScenarioFile) -> Overrides:
    """What the pattern files have no say in."""
    has_rule = "rule" in (key.strip().lower() for key in chosen.rules)
    return Overrides(
        rule=has_rule or not takes_life_rule(family),
        size=None if chosen.size is None else parse_size(chosen.size),
        topology=None if chosen.topology is None else parse_topology(chosen.topology),
    )


def opening_world(
    family: AnyFamily, chosen: ScenarioFile, placements: Sequence[Placement], scenario_name: str
) -> World:
    seed = DEFAULT_SEED if chosen.seed is None else chosen.seed
    settings = given(seed=seed, density=chosen.density, rules=_rules(family, chosen, placements))
    if not placements:
        return World.create(family, **settings, **given(size=chosen.size, topology=chosen.topology))
    grid = Grid(*_size(family, chosen, placements), parse_topology(_topology(chosen, placements)))
    is_lone_source = len(placements) == 1 and placements[0].pattern.name != "cells"
    name = placements[0].pattern.name if is_lone_source else scenario_name
    cells = compose(joined(placements), grid)
    return World.create(family, **settings, topology=grid.topology, cells=cells, name=name)


def _rules(
    family: AnyFamily, chosen: ScenarioFile, placements: Sequence[Placement]
) -> Mapping[str, object]:
    if overrides_of(family, chosen).rule:
        return chosen.rules
    rule = _agreed("rule", ((each, each.pattern.rule) for each in placements))
    if rule and is_emulated(rule):
        label = next(each.label for each in placements if each.pattern.rule)
        raise InputError(
            f"{label}: {rule} is ambiguous, since Golly runs a rule with B0 with its background "
            f"kept dead, and so shows other cells; to run it literally, give --set rule={rule}"
        )
    return {**chosen.rules, **given(rule=rule)}


def _size(
    family: AnyFamily, chosen: ScenarioFile, placements: Sequence[Placement]
) -> tuple[int, int]:
    if chosen.size is not None:
        return parse_size(chosen.size)
    gridded = [(each, each.pattern.grid) for each in placements if each.pattern.grid]
    if not (size := _agreed("size", ((each, str(grid)) for each, grid in gridded))):
        return grown_size(joined(placements), family)
    first, grid = gridded[0]
    with blaming(f"{first.label} sets the size"):
        family.require_size(grid)
    return parse_size(size)


def _topology(chosen: ScenarioFile, placements: Sequence[Placement]) -> str:
    if chosen.topology is not None:
        return chosen.topology
    claims = ((each, each.pattern.grid.topology) for each in placements if each.pattern.grid)
    return _agreed("topology", claims) or "torus"


def _agreed(setting: str, claims: Iterable[tuple[Placement, _T | None]]) -> _T | None:
    """The one value that the pattern files give for a setting, if they give any."""
    stated = [(placement, value) for placement, value in claims if value is not None]
    for placement, value in stated[1:]:
        first, expected = stated[0]
        if value != expected:
            raise InputError(
                f"{placement.label} has {setting} {value}, but {first.pattern.name} has "
                f"{expected}; set the {setting} yourself"
            )
    return stated[0][1] if stated else None


def takes_life_rule(family: AnyFamily) -> bool:
    return "rule" in family.rules.__struct_fields__


def notes_on(family: AnyFamily, placements: Sequence[Placement]) -> Iterator[str]:
    for pattern in (each.pattern for each in placements):
        if pattern.rule not in (None, LIFE) and not takes_life_rule(family):
            yield (
                f"{pattern.name} names the rule {pattern.rule}; {family.title} takes its cells "
                "and not its rule"
            )
