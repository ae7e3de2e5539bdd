"""`list` and `--version`: what this installation offers."""

from typing import Annotated, TypeAlias

from typer import Exit, Option

from ..replay.text import aligned
from .terminal import show


def catalog() -> None:
    """List the families, scenarios and named patterns."""
    from .. import replay
    from ..kernels import FAMILIES
    from ..replay.patterns import BUILTIN_PATTERNS

    families = [
        row
        for family in FAMILIES.values()
        for row in ((family.name, family.summary), ("", family.rules()))
    ]
    scenarios = [(each.name, each.description) for each in replay.bundled_scenarios()]
    show("Families, with their default rules", *aligned(families, "  "))
    show("", "Scenarios", *aligned(scenarios, "  "))
    show("", "Patterns", "  " + ", ".join(BUILTIN_PATTERNS))


def _show_version(asked: bool) -> None:
    if asked:
        from ..replay.version import VERSION

        show(f"lifereplay {VERSION}")
        raise Exit


Version: TypeAlias = Annotated[
    bool, Option("--version", callback=_show_version, is_eager=True, help="Print the version.")
]
