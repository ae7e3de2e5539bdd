"""From a family's name, a bundled scenario or a TOML file, plus options, to a world to run."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from msgspec.structs import replace

from ...kernels import FAMILIES, AnyFamily, Grid, InputError, World, family_named
from ...kernels.errors import unknown
from ...kernels.grid import Size, parse_size, parse_topology
from ...kernels.life_rule import LIFE
from ...kernels.opening import DEFAULT_SEED
from ...kernels.world import require_count
from ..files.sources import blaming, is_bare_name, is_file, read_limited
from ..patterns import Pattern, parse_pattern, read_pattern
from .placement import Placement, compose, grown_size, oriented
from .toml_file import MAX_BYTES, ScenarioFile, parse_scenario, pattern_label

DEFAULT_STEPS = 200

_T = TypeVar("_T")


@dataclass(frozen=True)
class Scenario:
    name: str
    description: str
    world: World
    """At generation 0."""
    steps: int = DEFAULT_STEPS
    every: int = 1
    notes: tuple[str, ...] = ()
    """What the user should be told about how the input was taken."""
    open_plane: bool = False
    """Whether the opening is only patterns that were drawn for a plane without edges."""
    files: tuple[Path, ...] = ()
    """The paths that it may have been read from, which no output may replace."""


class BundledScenario(NamedTuple):
    name: str
    family: str
    description: str


def bundled_scenarios() -> list[BundledScenario]:
    files = {name: _read_file(path) for name, path in _bundled_paths().items()}
    return [BundledScenario(name, f.family, f.description) for name, f in files.items()]


def load_scenario(
    source: str | Path,
    *,
    steps: int | None = None,
    size: Size | None = None,
    seed: int | None = None,
    density: float | None = None,
    topology: str | None = None,
    pattern: str | Path | Pattern | None = None,
    rules: Mapping[str, object] | None = None,
    every: int | None = None,
) -> Scenario:
    """Options come before the scenario's settings, and those before a pattern file's.

    None means that an option is not given. `pattern` replaces the scenario's patterns.
    """
    name, written, path = _find(source)
    options = _given(
        steps=steps, size=size, seed=seed, density=density, topology=topology, every=every
    )
    chosen = replace(written, **options, rules={**written.rules, **(rules or {})})
    placements = _placements(written, path) if pattern is None else [_lone_placement(pattern)]
    for_the_plane = bool(placements) and not any(each.pattern.grid for each in placements)
    return Scenario(
        name=name,
        description=chosen.description,
        world=_world(chosen, placements, name),
        steps=require_count(DEFAULT_STEPS if chosen.steps is None else chosen.steps, "steps"),
        every=require_count(1 if chosen.every is None else chosen.every, "every", minimum=1),
        notes=tuple(dict.fromkeys(_notes(family_named(chosen.family), placements))),
        open_plane=for_the_plane and not chosen.density,
        files=(
            path,
            *(path.parent / entry.source for entry in written.patterns if entry.source),
            *([Path(pattern)] if isinstance(pattern, str | Path) else []),
        ),
    )


def family_of(source: str | Path) -> AnyFamily:
    return family_named(_find(source)[1].family)


def _given(**options: object) -> dict[str, Any]:
    return {key: value for key, value in options.items() if value is not None}


def _find(source: str | Path) -> tuple[str, ScenarioFile, Path]:
    """The scenario's name, its settings and its file. A Path to a file is never a name."""
    path, name = Path(source), "-".join(str(source).lower().replace("_", " ").split())
    if not (isinstance(source, Path) and is_file(path)):
        if name in FAMILIES:
            return name, ScenarioFile(name, FAMILIES[name].summary), path
        path = _bundled_paths().get(name, path)
        if is_bare_name(path) and not is_file(path):
            raise unknown("family or scenario", str(source), [*FAMILIES, *_bundled_paths()])
    return path.stem, _read_file(path), path


@cache
def _bundled_paths() -> dict[str, Path]:
    from importlib.resources import files

    entries = files("lifereplay.seeds").iterdir()
    paths = [Path(str(entry)) for entry in entries if entry.name.endswith(".toml")]
    return dict(sorted((path.stem, path) for path in paths))


def _read_file(path: Path) -> ScenarioFile:
    data = read_limited(path, MAX_BYTES)
    with blaming(str(path)):
        return parse_scenario(data)


def _lone_placement(source: str | Path | Pattern) -> Placement:
    pattern = source if isinstance(source, Pattern) else read_pattern(source)
    return Placement(pattern, pattern.name)


def _placements(written: ScenarioFile, path: Path) -> list[Placement]:
    read_once = cache(lambda source: read_pattern(source, path.parent))
    placements = []
    for number, entry in enumerate(written.patterns, 1):
        label = f"{path}: {pattern_label(number)}"
        with blaming(label):
            if entry.cells is None:
                pattern = read_once(entry.source)
            else:
                pattern = parse_pattern(entry.cells.encode(), "cells")
        pattern = oriented(pattern, entry.flip, entry.rotate)
        placements.append(Placement(pattern, f"{label}: {pattern.name}", entry.at))
    return placements


def _world(chosen: ScenarioFile, placements: Sequence[Placement], scenario_name: str) -> World:
    seed = DEFAULT_SEED if chosen.seed is None else chosen.seed
    settings = _given(seed=seed, density=chosen.density, rules=_rules(chosen, placements))
    if not placements:
        return World.create(
            chosen.family, **settings, **_given(size=chosen.size, topology=chosen.topology)
        )
    grid = Grid(*_size(chosen, placements), parse_topology(_topology(chosen, placements)))
    is_lone_source = len(placements) == 1 and placements[0].pattern.name != "cells"
    name = placements[0].pattern.name if is_lone_source else scenario_name
    cells = compose(placements, grid)
    return World.create(chosen.family, **settings, topology=grid.topology, cells=cells, name=name)


def _rules(chosen: ScenarioFile, placements: Sequence[Placement]) -> Mapping[str, object]:
    if not _takes_life_rule(family_named(chosen.family)) or "rule" in (
        key.strip().lower() for key in chosen.rules
    ):
        return chosen.rules
    rule = _agreed("rule", ((each, each.pattern.rule) for each in placements))
    return {**chosen.rules, **_given(rule=rule)}


def _size(chosen: ScenarioFile, placements: Sequence[Placement]) -> tuple[int, int]:
    if chosen.size is not None:
        return parse_size(chosen.size)
    gridded = [(each, each.pattern.grid) for each in placements if each.pattern.grid]
    if not (size := _agreed("size", ((each, str(grid)) for each, grid in gridded))):
        return grown_size(placements, family_named(chosen.family))
    first, grid = gridded[0]
    with blaming(f"{first.label} sets the size"):
        family_named(chosen.family).require_size(grid)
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


def _takes_life_rule(family: AnyFamily) -> bool:
    return "rule" in family.rules.__struct_fields__


def _notes(family: AnyFamily, placements: Sequence[Placement]) -> Iterator[str]:
    for pattern in (each.pattern for each in placements):
        if pattern.rule not in (None, LIFE) and not _takes_life_rule(family):
            yield (
                f"{pattern.name} names the rule {pattern.rule}; {family.title} takes its cells "
                "and not its rule"
            )
