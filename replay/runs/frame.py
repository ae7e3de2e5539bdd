"""One whole state of a run, as NumPy arrays."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...kernels import AnyFamily, Cells, Settings
from ...kernels import World as World
from ...kernels.evidence import Evidence, LazyArrays
from ...kernels.packing import OCCUPANCY
from ...kernels.world import EDITED, NO_STEP_YET, Start
from ..format.block import Block
from ..format.schema import EVENTS, FrameEvent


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


def frame_in(block: Block, offset: int, start: Start, read: Callable[[int], Block]) -> Frame:
    """One frame of a block. `read` gives a stored frame by index, to rebuild missing evidence."""
    index = None if block.start is None else block.start + offset
    event, world = EVENTS[block.entries["event"][offset]], _bare_world(block, offset, start)
    bits = {name: each for name, each in block.family.evidence.items() if name in block.arrays}
    stored = Evidence(bits, block.grid, lambda name: block.arrays[name][offset])
    if event != "step":
        world = replace(world, no_evidence=EDITED if event == "edit" else NO_STEP_YET)
    elif index and len(bits) < len(block.family.evidence):
        world = _with_rebuilt(world, stored, _bare_world(read(index - 1), 0, start))
    else:
        world = replace(world, evidence=stored, no_evidence=None)
    return Frame(index, event, world, world.evidence or stored)


def _bare_world(block: Block, offset: int, start: Start) -> World:
    board, config = block.arrays[OCCUPANCY][offset], block.config
    generation = int(block.generations[offset])
    return World(block.family, config.settings, generation, board, config.matching, start)


def _with_rebuilt(world: World, imported: Mapping[str, Cells], before: World) -> World:
    """`world` with the evidence that was not imported, if its board follows from `before`."""
    stepped = before.step(max(world.generation - before.generation, 1))
    rebuilt = stepped.evidence
    if rebuilt is None or not np.array_equal(stepped.packed, world.packed):
        lack = f"only {', '.join(imported)} was" if imported else "it was not"
        reason = f"{lack} imported, and this board does not follow from the one before"
        return replace(world, no_evidence=reason)
    merged = LazyArrays(rebuilt, lambda name: (imported if name in imported else rebuilt)[name])
    return replace(world, evidence=merged, no_evidence=None)


def displayed(subject: object, form: str) -> Any:
    """A replay or frame for a notebook, by the renderer that the package's entry point names."""
    from importlib.metadata import entry_points

    return entry_points(group="lifereplay.display")[form].load()(subject)
