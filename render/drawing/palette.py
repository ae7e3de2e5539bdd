"""Which color each cell gets. Pictures and the viewer share it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...kernels import AnyFamily, Cells, Outcome, World

ALIVE = Outcome("alive", "#c8d2dc", alive=True)  # A gray, so that no one takes it for a birth.
UNKNOWN = Outcome("unknown", "#ff00ff", alive=False)
NO_EVIDENCE = ALIVE._replace(label="alive, no evidence")
_BORN = 2


@dataclass(frozen=True)
class Palette:
    family: AnyFamily
    color: bool = True
    """False for binary occupancy."""
    deaths: bool = False
    """Whether the family's optional outcomes are drawn."""

    @cached_property
    def swatches(self) -> tuple[Outcome, ...]:
        """What each code stands for: the family's outcomes, then `UNKNOWN`, then `ALIVE`."""
        return (*self.family.outcomes, UNKNOWN, ALIVE)

    @cached_property
    def colors(self) -> tuple[str, ...]:
        """`#rrggbb` by code. An outcome that is not drawn has the color of an empty cell."""
        empty = self.swatches[0]
        return tuple(
            (empty if swatch.optional and not self.deaths else swatch).color
            for swatch in self.swatches
        )

    @cached_property
    def precedence(self) -> list[int]:
        """Rare events outrank life, and life outranks what is left of the dead."""
        departures = (c for c in self.family.departures if c.array == "outcome")
        rare = {value for counter in departures for value in counter.values}

        def rank(code: int) -> tuple[bool, ...]:
            swatch, is_drawn = self.swatches[code], self.colors[code] != self.colors[0]
            # Births are everywhere on a busy board, and so pale that it would wash out.
            return is_drawn, swatch == UNKNOWN, code in rare, swatch.alive, code != _BORN

        return sorted(range(len(self.swatches)), key=rank)

    def shows_outcomes(self, world: World) -> bool:
        return self.color and world.evidence is not None

    def codes(self, world: World) -> Cells:
        """Each cell's index into `swatches` and `colors`, `[y, x]`."""
        if self.shows_outcomes(world):
            return _outcome_codes(world)
        return world.board * np.uint8(self.swatches.index(ALIVE))


def _outcome_codes(world: World) -> Cells:
    """The last Step's outcomes. An imported value that the family lacks becomes `UNKNOWN`."""
    assert world.evidence is not None
    outcomes, unknown = world.evidence["outcome"], np.uint8(len(world.family.outcomes))
    # Looking for such a value is ten times as fast as replacing it.
    return outcomes if outcomes.max() <= unknown else np.minimum(outcomes, unknown)


def rgb(color: str) -> tuple[int, int, int]:
    red, green, blue = bytes.fromhex(color.removeprefix("#"))
    return red, green, blue
