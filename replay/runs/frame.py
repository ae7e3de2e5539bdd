"""One whole state of a run, as NumPy arrays."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ...kernels import AnyFamily, Cells, Settings
from ...kernels import World as World
from ..format.schema import FrameEvent


@dataclass(frozen=True, eq=False, repr=False)
class Frame:
    index: int | None
    """Its position in the replay; None if it was rebuilt from a gap."""
    event: FrameEvent
    world: World
    """The same state, ready to step, edit or explain."""
    evidence: Mapping[str, Cells]
    """Read-only `[y, x]` arrays by name, all zeros unless `evidence_valid`."""

    def __repr__(self) -> str:
        return f"<Frame generation {self.generation} ({self.event}), population {self.population}>"

    def _repr_png_(self) -> bytes:
        picture: bytes = displayed(self, "png")
        return picture

    @property
    def family(self) -> AnyFamily:
        return self.world.family

    @property
    def settings(self) -> Settings:
        return self.world.settings

    @property
    def generation(self) -> int:
        return self.world.generation

    @property
    def occupancy(self) -> Cells:
        return self.world.board

    @property
    def population(self) -> int:
        return self.world.population

    @property
    def evidence_valid(self) -> bool:
        return self.event == "step"


def displayed(subject: object, form: str) -> Any:
    """A replay or frame for a notebook, by the renderer that the package's entry point names."""
    from importlib.metadata import entry_points

    return entry_points(group="lifereplay.display")[form].load()(subject)
