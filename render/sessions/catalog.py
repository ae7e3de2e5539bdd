"""What the page builds its controls from."""

from functools import lru_cache
from typing import Any

import msgspec

from ...kernels import AnyFamily, Counter
from ...kernels.grid import TOPOLOGIES
from ...kernels.registry import all_families
from ...replay import bundled_scenarios
from ...replay.patterns import BUILTIN_PATTERNS

PRESET_SIDES = (80, 120, 160)
MAX_UPLOAD_BYTES = 16_000_000


def catalog() -> dict[str, Any]:
    return {
        "families": {family.name: family.title for family in all_families()[0]},
        "scenarios": [scenario._asdict() for scenario in bundled_scenarios()],
        "patterns": list(BUILTIN_PATTERNS),
        "sizes": PRESET_SIDES,
        "topologies": TOPOLOGIES,
        "maxUpload": MAX_UPLOAD_BYTES,
    }


def _color(family: AnyFamily, event: Counter) -> str | None:
    """That of the event's cells on the board, if they have one of their own."""
    is_outcome = event.array == "outcome" and len(event.values) == 1
    return family.outcomes[event.values[0]].color if is_outcome else None


@lru_cache(maxsize=16)
def declaration(family: AnyFamily) -> dict[str, Any]:
    """What the page must know of a family, which may be a user's own and so not in the catalog."""
    schema = msgspec.json.schema(family.rules)
    return {
        "name": family.name,
        "title": family.title,
        "summary": family.summary,
        "matched": family.matched,
        "events": {kind: _color(family, each) for kind, each in family.events.items()},
        "optional": [outcome.label for outcome in family.outcomes if outcome.optional],
        "rules": schema["$defs"][schema["$ref"].rpartition("/")[2]]["properties"],
    }
