"""One combination of settings: everything that a run needs but its seed."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...kernels import AnyFamily, Cells, Grid, Rules, World, family_named


@dataclass(frozen=True, eq=False)
class Trial:
    """It needs no file, so it can travel to another machine."""

    family_name: str
    rules: Rules
    grid: Grid
    density: float | None
    cells: Cells | None
    steps: int
    pattern: str | None = None
    """As the table names it, if patterns are swept."""
    perturb: bool = False
    census: bool = False

    @classmethod
    def of(
        cls, world: World, steps: int, pattern: str | None, perturb: bool, census: bool
    ) -> "Trial":
        settings, cells = world.settings, world.start.opening.cells
        opening = settings.rules, settings.grid, settings.density, cells
        return cls(world.family.name, *opening, steps, pattern, perturb, census)

    @property
    def family(self) -> AnyFamily:
        """With `of`, the only place that knows how a family gets to a worker."""
        return family_named(self.family_name)

    @property
    def is_seeded(self) -> bool:
        """Whether different seeds can give different runs."""
        return self.family.matched or bool(self.density)

    @cached_property
    def settings(self) -> dict[str, object]:
        return {
            "family": self.family_name,
            **({"pattern": self.pattern} if self.pattern else {}),
            "size": str(self.grid),
            "topology": self.grid.topology,
            "density": self.density,
            **self.rules.as_dict(),
            "steps": self.steps,
        }

    @cached_property
    def digest(self) -> str:
        cells = b"" if self.cells is None else np.packbits(self.cells).tobytes()
        return hashlib.sha256(repr(self.settings).encode() + cells).hexdigest()[:12]

    def world(self, seed: int) -> World:
        return World.create(
            self.family,
            size=(self.grid.width, self.grid.height),
            topology=self.grid.topology,
            rules=self.rules.changes(),
            seed=seed,
            density=self.density,
            cells=self.cells,
        )
