"""Takes a board through its Steps, keeping only what the caller asks for."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import accumulate

import numpy as np

from ..evidence import LazyArrays
from ..family import AnyFamily, Counter
from ..grid import read_only
from ..matching import Matching
from ..packing import OCCUPANCY, Packed
from ..settings import Settings
from .compiler import address
from .inhabited import cells_apart, count_steps, sum_steps
from .layout import Words
from .loops import RECENT_BOARDS, write_settling, write_storing
from .machine import Machine
from .packer import pack_board, pack_planes
from .shortcuts import Shortcuts
from .tracing import circuit_of, counting_circuit, traced

FINGERPRINT, POPULATION, CHANGED, FIRST_COUNTER = range(4)
"""The columns of `Stepper.counts`."""
COMMON_PERIODS = 12  # A multiple of the periods of most ash.
_MOST_WORDS_AT_ONCE = 1 << 21
_MOST_RECENT_WORDS = 1 << 11  # On larger boards, keeping them costs more than it saves.


class Stepper:
    """A run in progress: each call goes on from the last. Get one from `World.stepper`."""

    def __init__(
        self,
        family: AnyFamily,
        settings: Settings,
        matching: Matching | None,
        board: Packed,
        generation: int,
    ) -> None:
        self.family, self._rules = family, settings.rules
        self._machine = Machine(settings.grid, matching, board, generation)
        self._shortcuts = Shortcuts(self._machine, circuit_of(family, settings.rules))
        self.brief_steps = self._shortcuts.brief_steps
        """As many Steps as take a fraction of a second."""

    @property
    def generation(self) -> int:
        return self._machine.generation

    @property
    def board(self) -> Packed:
        return pack_board(self._machine.layout, self._machine.board)

    def previous(self) -> Callable[[], Packed]:
        """Gives the board that is one Step ago now, whenever it is called."""
        return partial(pack_board, self._machine.layout, self._machine.lend_spare())

    def restart(self, board: Packed) -> "Stepper":
        """Go back to generation 0 with another board, which is quicker than a new Stepper."""
        self._machine.restart(board)
        self._shortcuts = Shortcuts(self._machine, circuit_of(self.family, self._rules))
        return self

    def advance(self, generation: int) -> "Stepper":
        """Go on to `generation`."""
        while self.generation < generation:
            self.advance_briefly(generation)
        return self

    def advance_briefly(self, generation: int) -> None:
        """Go toward `generation` for a fraction of a second."""
        self._shortcuts.advance_briefly(generation)

    def arrays(self, generations: Sequence[int], evidence: bool = True) -> Mapping[str, Packed]:
        """Go through these rising `generations`, and give their `[frame, byte]` arrays."""
        if len(generations) == 1 and not evidence:  # As a large board's frames are asked for.
            return {OCCUPANCY: read_only(self.advance(generations[0]).board[np.newaxis])}
        bits, machine = self.family.arrays if evidence else {OCCUPANCY: 1}, self._machine
        layout = machine.layout
        circuit, frames = circuit_of(self.family, self._rules, tuple(bits)), len(generations)
        outputs = len(circuit.wiring.outputs)
        if frames > (most := max(_MOST_WORDS_AT_ONCE // (outputs * layout.geometry.words), 1)):
            # The planes of a narrow board are mostly padding, so they are packed in parts.
            parts = (generations[start : start + most] for start in range(0, frames, most))
            packed = [dict(self.arrays(part, evidence)) for part in parts]
            return {name: np.concatenate([each[name] for each in packed]) for name in bits}
        planes = layout.new_planes(outputs * frames, blank=False)
        at_once = frames if generations[-1] - generations[0] < frames else 1
        for frame in range(0, frames, at_once):
            self.advance(generations[frame] - 1)
            machine.run(write_storing, circuit, at_once, address(planes[frame]), frames)
        depths = [len(traced(self.family, self._rules)[name].bits) for name in bits]
        history = planes.reshape(outputs, frames, -1)
        ends = zip(bits, accumulate(depths), depths, strict=True)
        own = {name: history[end - depth : end] for name, end, depth in ends}
        return LazyArrays(bits, lambda name: pack_planes(layout, own[name], bits[name]))

    def planes(self, steps: int) -> Words:
        """Take Steps, and give their boards unpacked, `[frame, word]` as `Layout` places them."""
        planes = self._machine.layout.new_planes(steps, blank=False)
        circuit = circuit_of(self.family, self._rules)
        self._machine.run(write_storing, circuit, steps, address(planes), steps)
        return planes

    def counts(self, steps: int, counters: Sequence[Counter] = ()) -> Words:
        """Take Steps, and give a row of cell counts for the board at hand and then for each Step.

        Equal boards have equal fingerprints. The first row has no changes and no events.
        """
        table = np.empty((steps + 1, FIRST_COUNTER + len(counters)), np.uint64)
        count_steps(
            self._machine, counting_circuit(self.family, self._rules, tuple(counters)), table
        )
        return table

    def sums(self, steps: int, counter: Counter | None = None) -> Packed:
        """Take Steps, and give in how many each cell changed, or else was one of `counter`'s.

        The numbers come as `[bit, byte]`, lowest bit first.
        """
        circuit = counting_circuit(self.family, self._rules, (counter,) if counter else ())
        planes = sum_steps(self._machine, circuit, steps)
        return pack_planes(self._machine.layout, planes[np.newaxis], 1)

    def cells_apart(self, other: "Stepper", most: int) -> list[int]:
        """Take up to `most` Steps in both runs, and give how many cells differ after each."""
        runs = [(each._machine, circuit_of(each.family, each._rules)) for each in (self, other)]
        return cells_apart(runs, most)

    def counts_until_still(self, table: Words, counters: tuple[Counter, ...]) -> tuple[int, Words]:
        """Fill `table` as `counts` would, but perhaps stop where a short cycle seems to close.

        Gives the Steps taken, and a ring of the last boards, if any, to compare with each other.
        Row `n`'s is at `n % len(ring)`.
        """
        machine, first, steps = self._machine, self.generation, len(table) - 1
        circuit = counting_circuit(self.family, self._rules, counters)
        if machine.layout.geometry.words > _MOST_RECENT_WORDS:
            count_steps(machine, circuit, table)
            return steps, table[:0]
        ring = machine.layout.new_planes(RECENT_BOARDS)
        lag = min(math.lcm(COMMON_PERIODS, *circuit.clocks), len(table))
        machine.run(write_settling, circuit, steps, address(table), address(ring), lag)
        return self.generation - first, ring
