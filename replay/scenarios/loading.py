"""From a family's name, a bundled scenario, a TOML or Python file, and options, to a world."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import msgspec

from ...kernels import FAMILIES, AnyFamily, Family, InputError, World, family_named
from ...kernels.errors import unknown
from ...kernels.grid import Size
from ...kernels.progress import Progress, no_progress
from ...kernels.registry import family_key, family_names, find_family
from ...kernels.rules import setting_key
from ...kernels.world import require_count
from .. import patterns
from ..files.kinds import is_hdf5
from ..files.sources import blaming, is_bare_name, read_limited
from ..patterns import Pattern
from ..patterns.golly import Overrides
from .family_files import is_python, load_family
from .open_plane import has_open_plane, with_room
from .placement import Placement, oriented
from .settling import given, notes_on, opening_world, overrides_of
from .toml_file import MAX_BYTES, ScenarioFile, parse_scenario, pattern_label

DEFAULT_STEPS = 200
_SEEDS = Path(__file__).parents[2] / "seeds"


@dataclass(frozen=True)
class Scenario:
    """A world to run, with how long to run it and what is known of where it came from."""

    name: str
    description: str
    world: World
    """At generation 0."""
    steps: int = DEFAULT_STEPS
    every: int = 1
    notes: tuple[str, ...] = ()
    """What the user should be told about how the input was taken."""
    edgeless: bool = False
    """Whether the opening is only patterns that were drawn for a plane without edges."""
    files: tuple[Path, ...] = ()
    """The paths that it may have been read from, which no output may replace."""
    grows: bool = False
    """Whether its board stands in for the open plane, and so may be as large as a run needs."""
    from_patterns: frozenset[str] = frozenset()
    """Which of `rule`, `size` and `topology` were left for its patterns to decide."""

    def lasting(self, steps: int, progress: Progress = no_progress) -> "Scenario":
        """This scenario for `steps` Steps. If it `grows`, the run stays off the board's edge."""
        steps = require_count(steps, "steps")
        world = with_room(self.world, steps, progress) if self.grows else self.world
        return replace(self, steps=steps, world=world)


class BundledScenario(NamedTuple):
    name: str
    family: str
    description: str


class _Found(NamedTuple):
    """A source as it is written, before any option is applied."""

    name: str
    family: AnyFamily
    written: ScenarioFile
    path: Path

    @classmethod
    def of(cls, family: AnyFamily, path: Path) -> "_Found":
        return cls(family.name, family, ScenarioFile(family.name, family.summary), path)


def bundled_scenarios() -> list[BundledScenario]:
    files = {name: _read(path).written for name, path in _bundled_paths().items()}
    return [BundledScenario(name, f.family, f.description) for name, f in files.items()]


def load_scenario(
    source: str | Path | AnyFamily,
    *,
    steps: int | None = None,
    size: Size | None = None,
    seed: int | None = None,
    density: float | None = None,
    topology: str | None = None,
    pattern: str | Path | Pattern | None = None,
    rules: Mapping[str, object] | None = None,
    every: int | None = None,
    family: AnyFamily | None = None,
) -> Scenario:
    """The scenario of a family, bundled scenario, TOML file or Python file, with these options.

    Options come before the scenario's settings, and those before a pattern file's.
    None means that an option is not given. `pattern` replaces the scenario's patterns.
    Given `steps`, a `pattern` that nothing else gives a board gets one with room for them.
    `family` replaces the scenario's, and takes those of its rules that it has too.
    """
    name, own, written, path = _find(source)
    if (family := family or own) is not own:
        written = msgspec.structs.replace(written, rules=rules_for(family, written.rules))
    options = given(
        steps=steps, size=size, seed=seed, density=density, topology=topology, every=every
    )
    chosen = msgspec.structs.replace(written, **options, rules={**written.rules, **(rules or {})})
    overrides = overrides_of(family, chosen)
    if pattern is None:
        placements = _placements(written, path, overrides)
    else:
        placements = [_lone_placement(pattern, overrides)]
    world = opening_world(family, chosen, placements, name)
    left_open = frozenset(key for key, value in overrides._asdict().items() if not value)
    is_gridless = bool(placements) and not any(each.pattern.grid for each in placements)
    edgeless = is_gridless and not chosen.density and has_open_plane(world)
    scenario = Scenario(
        name=name,
        description=chosen.description,
        world=world,
        steps=require_count(DEFAULT_STEPS if chosen.steps is None else chosen.steps, "steps"),
        every=require_count(1 if chosen.every is None else chosen.every, "every", minimum=1),
        notes=tuple(dict.fromkeys(notes_on(world.family, placements))),
        edgeless=edgeless,
        files=_files_of(written, path, pattern),
        grows=edgeless and pattern is not None and {"size", "topology"} <= left_open,
        from_patterns=left_open if placements else frozenset(),
    )
    return scenario if steps is None else scenario.lasting(steps)


def rules_for(family: AnyFamily, rules: Mapping[str, object]) -> dict[str, object]:
    """Those of `rules` that `family` has."""
    known = family.rules.__struct_fields__
    return {key: value for key, value in rules.items() if setting_key(key) in known}


def family_of(source: str | Path) -> AnyFamily:
    return _find(source).family


def _find(source: str | Path | AnyFamily) -> _Found:
    """A family, a bundled scenario or a file, tried in that order. A Path to a file is the file."""
    if isinstance(source, Family):
        return _Found.of(source, Path(source.name))
    path, name = Path(source), family_key(str(source))
    if is_python(path):
        return _Found.of(load_family(path), path)
    if isinstance(source, Path) and os.path.isfile(path):
        return _read(path)
    if name in _bundled_paths() and name not in FAMILIES:
        return _read(_bundled_paths()[name])
    # Looking through the installed packages takes longer than a small run, so a path skips it.
    if is_bare_name(name) and (family := find_family(name)):
        return _Found.of(family, path)
    if is_bare_name(path) and not os.path.isfile(path):
        raise unknown("family or scenario", str(source), [*family_names(), *_bundled_paths()])
    return _read(path)


@cache
def _bundled_paths() -> dict[str, Path]:
    return dict(sorted((path.stem, path) for path in _SEEDS.glob("*.toml")))


def _read(path: Path) -> _Found:
    data = read_limited(path, MAX_BYTES)
    if is_hdf5(path):
        raise InputError(
            f"{path} is a replay, not a scenario", "go on from it with lifereplay step"
        )
    with blaming(str(path)):
        written = parse_scenario(data)
    return _Found(path.stem, family_named(written.family), written, path)


def _files_of(written: ScenarioFile, path: Path, pattern: object) -> tuple[Path, ...]:
    named = [path.parent / entry.source for entry in written.patterns if entry.source]
    return path, *named, *([Path(pattern)] if isinstance(pattern, str | Path) else [])


def _lone_placement(source: str | Path | Pattern, overrides: Overrides) -> Placement:
    pattern = (
        source if isinstance(source, Pattern) else patterns.read_pattern(source, Path(), overrides)
    )
    return Placement(pattern, pattern.name)


def _placements(written: ScenarioFile, path: Path, overrides: Overrides) -> list[Placement]:
    read_once = cache(lambda source: patterns.read_pattern(source, path.parent, overrides))
    placements = []
    for number, entry in enumerate(written.patterns, 1):
        label = f"{path}: {pattern_label(number)}"
        with blaming(label):
            if entry.cells is None:
                pattern = read_once(entry.source)
            else:
                pattern = patterns.parse_pattern(entry.cells.encode(), "cells", overrides)
        pattern = oriented(pattern, entry.flip, entry.rotate)
        placements.append(Placement(pattern, f"{label}: {pattern.name}", entry.at))
    return placements
