"""`list`, `--load` and `--version`: what this installation offers."""

from typing import Annotated, TypeAlias

from typer import Exit, Option

from ..replay.text import aligned
from .terminal import show, tell_notes


def catalog() -> None:
    """List the families, scenarios and named patterns."""
    from .. import replay
    from ..kernels.registry import all_families
    from ..replay.patterns import BUILTIN_PATTERNS

    loaded, troubles = all_families()
    tell_notes(troubles)
    families = [
        row for family in loaded for row in ((family.name, family.summary), ("", family.rules()))
    ]
    scenarios = [(each.name, each.description) for each in replay.bundled_scenarios()]
    show("Families, with their default rules", *aligned(families, "  "))
    show("", "Scenarios", *aligned(scenarios, "  "))
    show("", "Patterns", "  " + ", ".join(BUILTIN_PATTERNS))


def _load(paths: list[str] | None) -> None:
    for path in paths or ():
        from ..replay.scenarios.family_files import load_families

        load_families(path)


Load: TypeAlias = Annotated[
    list[str] | None,
    Option("--load", metavar="RULE.py", callback=_load, help="Run a file that registers families."),
]


def _show_version(asked: bool) -> None:
    if asked:
        from ..replay.version import VERSION

        show(f"lifereplay {VERSION}")
        raise Exit


Version: TypeAlias = Annotated[
    bool, Option("--version", callback=_show_version, is_eager=True, help="Print the version.")
]
