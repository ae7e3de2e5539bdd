"""What both runners share: the planes that a circuit reads and writes."""

from abc import ABC, abstractmethod
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from .layout import Layout, Rows, Words

Generations: TypeAlias = int | NDArray[np.int64]
"""The generation of the loaded board, or of each loaded frame."""

ALL_BITS = np.uint64(2**64 - 1)


class Machine(ABC):
    """Runs a circuit whose first output is the next board. Not for use by two threads."""

    def __init__(self, layout: Layout, outputs: int, scratch: int = 0) -> None:
        self.layout = layout
        self.planes = layout.new_planes(outputs + 1 + scratch)
        self.outputs = layout.span(self.planes[:outputs])
        """The first is also the input: a Step overwrites the board with the next one."""
        self.inside = layout.span(self.planes[outputs])
        layout.mark_inside(self.inside)
        self.partner_bits = np.zeros(0, np.uint32)

    def load(self, boards: Rows) -> None:
        self.layout.write(self.outputs[0], boards)

    @abstractmethod
    def run(self, generation: Generations, steps: int, history: Words | None = None) -> None:
        """Take Steps. `history`, `[output, step, word]`, receives the outputs of each."""
