"""Gets a board to a later generation by the quickest way that changes no bit."""

import math
from functools import cached_property

from .bands import Bands, band_count
from .circuit import Circuit
from .cycles import CycleWatch, write_advancing
from .machine import Machine
from .tiles import AwakeTiles, can_sleep

# A kernel cannot be interrupted, so each call is kept to a fraction of a second.
_CELL_STEPS_PER_CALL, _LEAST_CELLS = 1 << 30, 1 << 14
# Finding the tiles that may sleep costs about ten Steps.
_LEAST_STEPS_TO_SLEEP, _STEPS_BETWEEN_LOOKS = 32, 512


class Shortcuts:
    """Skips whole cycles, lets quiet tiles sleep, and shares a busy board among the cores."""

    def __init__(self, machine: Machine, circuit: Circuit) -> None:
        self._machine, self._circuit = machine, circuit
        self._watch = CycleWatch(machine, circuit)
        self._tiles: AwakeTiles | None = None
        self._first_generation = self._next_look = machine.generation
        cells = max(machine.layout.grid.cells, _LEAST_CELLS)
        self.brief_steps = max(_CELL_STEPS_PER_CALL // cells, 1)
        """As many plain Steps as take a fraction of a second."""

    def advance_briefly(self, goal: int) -> None:
        """Go toward generation `goal`. The last Step to it is always taken, never skipped."""
        machine, watch = self._machine, self._watch
        if watch.period:
            lap = math.lcm(watch.period, 2)  # Tiles keep odd and even Steps apart.
            machine.generation += (goal - machine.generation - 1) // lap * lap
        left = goal - machine.generation
        steps = min(left, watch.next_move())
        if self._tiles and self._tiles.are_few:
            self._tiles.advance(steps, watch.arguments())
            self._next_look = machine.generation + _STEPS_BETWEEN_LOOKS * (not self._tiles.are_few)
        elif left >= _LEAST_STEPS_TO_SLEEP and self._may_sleep(goal):
            self._tiles = AwakeTiles(machine, self._circuit)
            # A look takes one core, so it costs more Steps where those take several.
            pause = _STEPS_BETWEEN_LOOKS * max(band_count(machine, self._circuit), 1)
            self._next_look = machine.generation + max(pause, self.brief_steps)
        elif left > _LEAST_STEPS_TO_SLEEP and self._bands and self._is_worth_sharing(steps):
            self._bands.advance(min(steps - 1, self._bands.most_steps))
        else:
            machine.run(
                write_advancing, self._circuit, min(steps, self.brief_steps), *watch.arguments()
            )
        watch.notice()

    def _may_sleep(self, goal: int) -> bool:
        is_long = goal - self._first_generation >= self.brief_steps
        is_due = self._machine.generation >= self._next_look
        return is_long and is_due and can_sleep(self._circuit, self._machine.layout.geometry)

    def _is_worth_sharing(self, steps: int) -> bool:
        """Bands cannot watch for the landmark, so the first Steps after each new one do."""
        return steps > 1 and not self._watch.is_fresh

    @cached_property
    def _bands(self) -> Bands | None:
        machine, circuit = self._machine, self._circuit
        return Bands(machine, circuit) if band_count(machine, circuit) > 1 else None
