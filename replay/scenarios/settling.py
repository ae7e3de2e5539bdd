"""Settles a world's rule, size and topology between the user and the pattern files."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeVar

from ...kernels import AnyFamily, Grid, InputError, World
from ...kernels.grid import Topology, parse_size, parse_topology
from ...kernels.life_rule import LIFE
from ...kernels.rules import setting_key
from ..files.sources import blaming
from ..patterns.golly import Overrides, is_emulated
from .placement import Placement, compose, grown_size, joined
from .toml_file import ScenarioFile

_T = TypeVar("_T")


def given(**options: object) -> dict[str, Any]:
    """The options that are not None."""
    return {key: value for key, value in options.items() if value is not None}


def overrides_of(family: AnyFamily, chosen: ScenarioFile) -> Overrides:
    """The settings that the user has made, in which the pattern files then have no say."""
    return Overrides(
        rule="rule" in map(setting_key, chosen.rules) or not takes_life_rule(family),
        size=None if chosen.size is None else parse_size(chosen.size),
        topology=None if chosen.topology is None else parse_topology(chosen.topology),
    )


def opening_world(
    family: AnyFamily, chosen: ScenarioFile, placements: Sequence[Placement], scenario_name: str
) -> World:
    """Generation 0. What `chosen` leaves open comes from the patterns, or else is the default."""
    own = overrides_of(family, chosen)
    rules = chosen.rules if own.rule else chosen.rules | given(rule=_rule(placements))
    settings = given(seed=chosen.seed, density=chosen.density, rules=rules)
    if not placements:
        return World.create(family, **settings, **given(size=own.size, topology=own.topology))
    grid = Grid(*(own.size or _size(family, placements)), own.topology or _topology(placements))
    is_lone_source = len(placements) == 1 and placements[0].pattern.name != "cells"
    name = placements[0].pattern.name if is_lone_source else scenario_name
    cells = compose(joined(placements), grid)
    return World.create(family, **settings, topology=grid.topology, cells=cells, name=name)


def _rule(placements: Sequence[Placement]) -> str | None:
    rule = _agreed("rule", ((each, each.pattern.rule) for each in placements))
    if rule and is_emulated(rule):
        label = next(each.label for each in placements if each.pattern.rule)
        raise InputError(
            f"{label}: {rule} is ambiguous, since Golly runs a rule with B0 with its background "
            f"kept dead, and so shows other cells; to run it literally, give --set rule={rule}"
        )
    return rule


def _size(family: AnyFamily, placements: Sequence[Placement]) -> tuple[int, int]:
    gridded = [(each, each.pattern.grid) for each in placements if each.pattern.grid]
    if not _agreed("size", ((each, str(grid)) for each, grid in gridded)):
        return grown_size(joined(placements), family)
    first, grid = gridded[0]
    with blaming(f"{first.label} sets the size"):
        family.require_size(grid)
    return grid.width, grid.height


def _topology(placements: Sequence[Placement]) -> Topology:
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
    """A note for each pattern whose rule the family cannot take."""
    for pattern in (each.pattern for each in placements):
        if pattern.rule not in (None, LIFE) and not takes_life_rule(family):
            yield (
                f"{pattern.name} names the rule {pattern.rule}; {family.title} takes its cells "
                "and not its rule"
            )
