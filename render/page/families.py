"""What a page must know of a family to draw and count as the viewer does."""

from itertools import product
from typing import Any

from ...kernels import AnyFamily, World
from ...kernels.explanation import SELECTED, state
from ...kernels.explanation import WORDS as EXPLANATION_WORDS
from ...kernels.rules import setting_text
from ...kernels.world import EDITED, NO_STEP_YET
from ..drawing.palette import ALIVE, UNKNOWN, Palette
from ..figures.closeup import CLOSEUP_RADIUS
from ..sessions.catalog import declaration
from ..sessions.panes import caption_counters, color_key
from ..sessions.words import WORDS as SESSION_WORDS

WORDS = {
    **EXPLANATION_WORDS,
    **SESSION_WORDS,
    "alive": state(True),
    "dead": state(False),
    "edited": EDITED,
    "no_step_yet": NO_STEP_YET,
    "selected": SELECTED,
    "left": "You have left the recording. What follows is computed here, and is not saved.",
    "branched": "You have left the recording of {name}",
    "past_the_end": "You are past the end of {name}",
    "disagrees": "What this page rebuilt for generation {generation:,} does not match the "
    "replay’s checksum, so do not trust it. Open the replay with lifereplay view.",
}


def family_data(family: AnyFamily) -> dict[str, Any]:
    palettes = [Palette(family, *switches) for switches in product((False, True), repeat=2)]
    return {
        "declaration": declaration(family),
        "arrays": list(family.arrays.items()),
        "outcomes": [family.outcome_label(value) for value in range(16)],
        "counters": [counter._asdict() for counter in caption_counters(family)],
        "events": [counter._asdict() for counter in family.events.values()],
        "before": family.stages[0][1] if family.stages else None,
        "palettes": [color_key(palette) for palette in palettes],
        "alive": palettes[0].swatches.index(ALIVE),
        "unknown": palettes[0].swatches.index(UNKNOWN),
        "closeupRadius": CLOSEUP_RADIUS,
    }


def about(world: World) -> list[tuple[str, list[tuple[str, str]]]]:
    """The settings, as sections of labelled lines."""
    grid, schema = world.grid, declaration(world.family)["rules"]
    board = [("Board", f"{grid} {grid.topology}"), ("Opening", world.settings.opening_text())]
    values = world.rules.as_dict().items()
    rules = [(schema[name].get("title", name), setting_text(value)) for name, value in values]
    return [("World", board), *([("Rules", rules)] if rules else [])]
