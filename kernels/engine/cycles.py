"""Steps the whole board while watching for an earlier one to return, by Brent's method."""

import math

import numpy as np

from .circuit import Circuit, Wiring
from .code import Array, Code, Value, Variable
from .compiler import address
from .layout import Words
from .loops import Loop
from .machine import Machine

NO_LANDMARK = 0, 0, 0, 0
"""In place of `CycleWatch.arguments`."""
_LEAST_PATIENCE, _WORDS_PER_STEP_OF_PATIENCE = 256, 16


class CycleWatch:
    """Keeps one board as a landmark, and moves it up after twice as many Steps each time."""

    def __init__(self, machine: Machine, circuit: Circuit) -> None:
        self._machine, self._clock = machine, math.lcm(*circuit.clocks)
        # A large board takes long to copy, so its first landmark comes later.
        self._patience = max(len(machine.board) // _WORDS_PER_STEP_OF_PATIENCE, _LEAST_PATIENCE)
        self._landmark: Words | None = None
        self._landmark_at = machine.generation
        self._unlike = np.zeros(1, np.uint64)
        """The word in which the board last differed from it, and most likely still does."""
        self.period: int | None = None
        """Known once the state has recurred exactly."""

    def next_move(self) -> int:
        """Move the landmark if that is due, and give the Steps until it is due again."""
        machine = self._machine
        if machine.generation >= self._landmark_at + self._patience:
            self._landmark, self._landmark_at = machine.board.copy(), machine.generation
            self._patience *= 2
        return self._landmark_at + self._patience - machine.generation

    @property
    def is_fresh(self) -> bool:
        """Whether the landmark is in the first sixteenth of its time."""
        age = self._machine.generation - self._landmark_at
        return self._landmark is not None and not self.period and age < self._patience // 16

    def arguments(self) -> tuple[int, int, int, int]:
        """Those that `stop_at_landmark` reads."""
        if self._landmark is None or self.period:
            return NO_LANDMARK
        clock = min(self._clock, 1 << 62)  # No run is that long.
        return address(self._landmark), self._landmark_at, clock, address(self._unlike)

    def notice(self) -> None:
        """Learn whether the last kernel stopped at the landmark."""
        if not self.period and self._unlike[0] == len(self._machine.board):
            self.period = self._machine.generation - self._landmark_at


def stop_at_landmark(loop: Loop, done: Value, board: Value, generation: Value) -> None:
    """Write the test that ends a loop after `done` Steps. It sets the unlike word past the end."""
    code, at = loop.code, loop.at
    landmark, landmark_at, clock, unlike = loop.own_arguments[:4]
    now, then, word = Array(board), Array(landmark), Array(unlike)
    with (
        code.when(landmark.differs(0)),
        code.when(now[word[0]].equals(then[word[0]])),
        code.when(((generation - landmark_at) % clock).equals(0)),
    ):
        scanned = Variable(code.constant(0))
        with code.loop_while(lambda: _is_alike(now, then, scanned.value, at.words)):
            scanned.value += 1
        word[0] = scanned.value
        loop.stop_if(scanned.value.equals(at.words), done)


def _is_alike(now: Array, then: Array, word: Value, words: Value) -> Value:
    is_inside = word < words
    word = is_inside.choose(word, 0)
    return is_inside & now[word].equals(then[word])


def write_advancing(code: Code, wiring: Wiring) -> Value:
    """Keep only the last board."""
    loop = Loop(code, wiring)
    with loop.steps() as (done, job):
        loop.step(job, lambda tile, outputs: None)
        stop_at_landmark(loop, done + 1, job.spare, job.generation + 1)
    return loop.job.steps
