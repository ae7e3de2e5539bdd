"""One combination of settings: everything that a run needs but its seed."""

import hashlib
from dataclasses import dataclass, replace
from functools import cached_property

import msgspec
import numpy as np

from ...kernels import AnyFamily, Cells, Grid, Rules, World
from ...kernels.opening import Opening
from ...kernels.portable.carrying import carried_rule
from ...kernels.registry import is_built_in, without_code
from ...kernels.world import opened


@dataclass(frozen=True, eq=False)
class Trial:
    """It needs no file."""

    family: AnyFamily
    rules: Rules
    grid: Grid
    density: float | None
    cells: Cells | None
    steps: int
    pattern: str | None = None
    """As the table names it, if patterns are swept."""
    perturb: bool = False
    census: bool = False

    @cached_property
    def portable(self) -> "Trial":
        """This trial for a machine that may lack its family's source."""
        family, rules = without_code(self.family, self.rules)
        return replace(self, family=family, rules=rules)

    @property
    def is_seeded(self) -> bool:
        """Whether different seeds can give different runs."""
        return self.family.matched or bool(self.density)

    @cached_property
    def settings(self) -> dict[str, object]:
        return {
            "family": self.family.name,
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
        return hashlib.sha256(repr(self.settings).encode() + cells + self._rule()).hexdigest()[:12]

    def _rule(self) -> bytes:
        """A user's family may be edited and keep its name, and then its old rows do not hold."""
        if is_built_in(self.family):
            return b""
        return msgspec.json.encode(carried_rule(self.family, self.rules, explained=False))

    def world(self, seed: int) -> World:
        """The settings were checked when they were planned, and are not checked for each seed."""
        opening = Opening(seed=seed, density=self.density, cells=self.cells)
        return opened(self.family, self.rules, self.grid, opening)
