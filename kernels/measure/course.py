"""A stretch of Steps without an edit, as batches of boards that can be read in any order."""

from abc import ABC, abstractmethod
from functools import cached_property

import numpy as np

from ..engine.layout import Layout, Rows, Words, pack_rows
from ..engine.stepper import Stepper

# Half a megabyte a plane stays in cache, and 256 Steps overshoot a recurrence by little.
_WORDS_PER_BATCH, _MOST_STEPS_PER_BATCH = 1 << 16, 256
_CHECKPOINT_BYTES, _MOST_CHECKPOINTS = 1 << 25, 64


class Course(ABC):
    """Boards are opaque words: one bit for each cell in some fixed order, and otherwise zeros."""

    opening: Words
    events = 0
    """How many planes follow the board in a batch."""
    follows_rules = True
    """Whether a state decides all later ones, so that reading may end at a recurrence."""

    def __init__(self, stepper: Stepper, generation: int, steps: int) -> None:
        self.stepper = stepper
        self.generation = generation
        self.steps = steps
        fitting = _WORDS_PER_BATCH * 64 // stepper.grid.cells
        self.batch_steps = min(max(fitting, 1), _MOST_STEPS_PER_BATCH)
        self.batches = -(-steps // self.batch_steps)

    @abstractmethod
    def batch(self, index: int) -> Words:
        """`[plane, step, word]` for `steps_of(index)`: the boards, then each kind of event."""

    def steps_of(self, index: int) -> range:
        """The Steps of a batch, the course's first being 1."""
        first = index * self.batch_steps + 1
        return range(first, min(first + self.batch_steps, self.steps + 1))

    @cached_property
    def empty_stays_empty(self) -> bool:
        """False under a B0 rule. Tried in the first Step and in one where every clock fires."""
        empty = pack_rows(np.zeros((1, *self.stepper.grid.shape), np.uint8))
        generations = {0, self.stepper.cycle - 1}
        return not any(self.stepper.history(empty, each, 1)[0].any() for each in generations)


class Simulation(Course):
    """Computes each batch from the nearest board that it has kept."""

    def __init__(self, stepper: Stepper, board: Rows, generation: int, steps: int) -> None:
        super().__init__(stepper, generation, steps)
        self.events = sum(counter.departure for counter in stepper.family.counters)
        self.layout = Layout(stepper.grid)
        self.opening = np.zeros(self.layout.words, np.uint64)
        self.layout.write(self.opening, board)
        self._board_before = {0: board}
        self._room = min(max(_CHECKPOINT_BYTES // board.nbytes, 4), _MOST_CHECKPOINTS)

    def batch(self, index: int) -> Words:
        nearest = max(known for known in self._board_before if known <= index)
        for skipped in range(nearest, index):
            self._simulate(skipped)
        return self._simulate(index)

    def _simulate(self, index: int) -> Words:
        steps, board = self.steps_of(index), self._board_before[index]
        history = self.stepper.history(board, self.generation + steps.start - 1, len(steps))
        if len(self._board_before) >= self._room:
            kept = sorted(self._board_before)[::2]
            self._board_before = {known: self._board_before[known] for known in kept}
        self._board_before[index + 1] = self.layout.read(history[0, -1])
        return history
