"""The new worlds that the page's controls can lead to."""

from dataclasses import replace

from ...kernels import InputError, World
from ...kernels.errors import unknown
from ...kernels.grid import parse_size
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


class Opener:
    """Opens patterns under the visitor's own settings, never under an earlier pattern's."""

    def __init__(self, source: Scenario | None = None) -> None:
        self._lent: dict[tuple[str, str], str | None] = {}
        """For each setting and value that a pattern made, the visitor's own that it replaced."""
        if source:
            self._note_loans(source, {})

    def chosen(self, world: World, choice: str) -> Scenario:
        """`soup`, `scenario:NAME` or `pattern:NAME`. A name is never tried as a path."""
        kind, _, name = choice.partition(":")
        if kind == "pattern" and name in BUILTIN_PATTERNS:
            return self.pattern(world, parse_pattern(BUILTIN_PATTERNS[name].encode(), name))
        if kind == "scenario" and name in (scenario.name for scenario in bundled_scenarios()):
            scenario, self._lent = load_scenario(name), {}
            return replace(scenario, notes=(f"{name}: {scenario.description}.",))
        if choice != SOUP:
            raise unknown("opening", choice, (SOUP, "scenario:NAME", "pattern:NAME"))
        density = world.start.opening.density or DEFAULT_DENSITY
        soup = world.with_opening(name=SOUP, cells=None, seed=_seed(world), density=density)
        return Scenario(SOUP, "", soup.reset())

    def pattern(self, world: World, pattern: Pattern) -> Scenario:
        """The pattern under those settings, except where it names its own or needs more room."""
        own = self._own_settings(world)
        kept = {key: value for key, value in own.items() if not _decides(pattern, key, value)}
        rules = {key: value for key, value in world.rules.as_dict().items() if key != "rule"}
        scenario = load_scenario(
            world.family,
            pattern=pattern,
            rules=rules | ({"rule": kept["rule"]} if "rule" in kept else {}),
            seed=_seed(world),
            size=kept.get("size"),
            topology=kept.get("topology"),
        )
        self._note_loans(scenario, own)
        return scenario

    def _own_settings(self, world: World) -> dict[str, str]:
        """Those in force, with each that a pattern set put back as it was, or left out."""
        own = {key: self._lent.get((key, now), now) for key, now in _file_settings(world).items()}
        return {key: value for key, value in own.items() if value}

    def _note_loans(self, scenario: Scenario, own: dict[str, str]) -> None:
        settings = _file_settings(scenario.world)
        lent = scenario.from_patterns & settings.keys()
        self._lent = {(key, settings[key]): own.get(key) for key in lent}


def _file_settings(world: World) -> dict[str, str]:
    """The settings that a pattern file can name."""
    settings = world.settings.dynamics()
    return {key: settings[key] for key in ("rule", "size", "topology") if key in settings}


def _decides(pattern: Pattern, key: str, own: str) -> bool:
    """Whether the pattern has its way over the visitor's `own` value of a setting."""
    if key == "rule":
        return pattern.rule not in (None, own)
    if key == "size" and not pattern.grid:
        (height, width), (columns, rows) = pattern.cells.shape, parse_size(own)
        return bool(width > columns or height > rows)
    return bool(pattern.grid)


def _seed(world: World) -> int:
    seed = world.start.opening.seed
    return DEFAULT_SEED if seed is None else seed
