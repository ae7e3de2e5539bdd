"""The new worlds that the page's controls can lead to."""

from dataclasses import replace

from ...kernels import InputError, World
from ...kernels.errors import unknown
from ...kernels.opening import DEFAULT_DENSITY, DEFAULT_SEED, SOUP
from ...replay import Pattern, Scenario, bundled_scenarios, load_scenario, parse_pattern
from ...replay.patterns import BUILTIN_PATTERNS


def in_family(world: World, family: str) -> World:
    """The same opening, size and topology under another family's default rules."""
    opening = world.start.opening
    return World.create(
        family,
        size=(world.grid.width, world.grid.height),
        topology=world.grid.topology,
        seed=_seed(world),
        density=opening.density,
        cells=opening.cells,
        name=opening.name,
    )


def with_typed(world: World, key: str, text: str) -> World:
    """`world` with the seed or density that was typed."""
    if key == "density" and not text.strip() and world.start.opening.cells is not None:
        return world.with_opening(density=None)
    try:
        value = int(text) if key == "seed" else float(text)
    except ValueError:
        remedy = "a whole number, such as 7" if key == "seed" else "0 to 1, such as 0.3"
        raise InputError(f"{key} cannot be {text[:40]!r}; use {remedy}") from None
    return world.with_opening(**{"seed": _seed(world), key: value})


def chosen_opening(world: World, choice: str) -> Scenario:
    """`soup`, `scenario:NAME` or `pattern:NAME`. A name is never tried as a path."""
    kind, _, name = choice.partition(":")
    if kind == "pattern" and name in BUILTIN_PATTERNS:
        pattern = parse_pattern(BUILTIN_PATTERNS[name].encode(), name)
        return pattern_opening(world, replace(pattern, rule=None))
    if kind == "scenario" and name in (scenario.name for scenario in bundled_scenarios()):
        scenario = load_scenario(name)
        return replace(scenario, notes=(f"{name}: {scenario.description}.",))
    if choice != SOUP:
        raise unknown("opening", choice, (SOUP, "scenario:NAME", "pattern:NAME"))
    density = world.start.opening.density or DEFAULT_DENSITY
    soup = world.with_opening(name=SOUP, cells=None, seed=_seed(world), density=density)
    return Scenario(SOUP, "", soup.reset())


def pattern_opening(world: World, pattern: Pattern) -> Scenario:
    """The pattern under the world's settings, except where it names its own or needs more room."""
    (height, width), grid = pattern.cells.shape, world.grid
    fits = not pattern.grid and width <= grid.width and height <= grid.height
    rules = world.rules.as_dict()
    if pattern.rule:
        rules.pop("rule", None)
    return load_scenario(
        world.family.name,
        pattern=pattern,
        rules=rules,
        seed=_seed(world),
        size=(grid.width, grid.height) if fits else None,
        topology=None if pattern.grid else grid.topology,
    )


def _seed(world: World) -> int:
    seed = world.start.opening.seed
    return DEFAULT_SEED if seed is None else seed
