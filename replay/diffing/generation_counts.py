"""How many cells differ between two runs in each generation."""

from collections.abc import Iterator

from ...kernels.engine.tracing import copies_of_board
from ...kernels.grid import Mask
from ...kernels.packing import OCCUPANCY, populations
from ..format.block import Block
from .alignment import Gaps
from .difference import GenerationCount


class GenerationCounts(dict[int, GenerationCount]):
    """By generation, for those in which anything differs."""

    def are_apart(self, generation: int) -> bool:
        return generation in self and self[generation].cells > 0

    def meeting(self, last: int) -> int | None:
        """The first generation up to `last` whose boards are equal again."""
        met = (g + 1 for g in self if g < last and self.are_apart(g) and not self.are_apart(g + 1))
        return min(met, default=None)

    def add_frames(self, a: Block, b: Block, in_evidence: Mask) -> None:
        """A generation's count is that of its last frame."""
        cells = populations(a.arrays[OCCUPANCY] ^ b.arrays[OCCUPANCY])
        for generation, count, flag in zip(
            a.generations.tolist(), cells.tolist(), in_evidence.tolist(), strict=True
        ):
            earlier = self.get(generation)
            if count or flag or earlier:
                flag = flag or (earlier is not None and earlier.evidence)
                self[generation] = GenerationCount(generation, count, flag)

    def add_while_apart(self, gaps: Gaps, generation: int) -> Iterator[int]:
        """Count on from `generation` until the boards meet, and give those that are reached.

        No frame is rebuilt, so it must hold that `evidence_follows_boards`.
        """
        a, b = (each.gap.stepper_at(generation) for each in gaps)
        while self.are_apart(generation) and (left := gaps.a.generations[-1] - generation):
            for cells in a.cells_apart(b, left):
                generation += 1
                self[generation] = GenerationCount(generation, cells, True)
                if not cells:
                    break
            yield generation


def evidence_follows_boards(a: Block, b: Block) -> bool:
    """Whether the Steps from differing boards surely differ in evidence, which repeats them."""
    in_a, in_b = (copies_of_board(each.family, each.config.settings.rules) for each in (a, b))
    return not set(in_a).isdisjoint(in_b)
