"""Follows a world through Steps and edits, and stores the frames that its stride asks for."""

from dataclasses import replace
from functools import partial

import numpy as np

from ...kernels import InputError, Stepper, World
from ...kernels.engine.layout import Rows, unpack_rows
from ...kernels.world import MAX_GENERATION, require_count
from ..errors import Interrupted
from ..files.control import Progress, held_signals, no_progress
from ..format.block import block_of_steps, given_block, stepped_block
from ..format.schema import EDIT, OCCUPANCY, OPENING
from ..format.writer import Writer, require_room
from .frame import Frame
from .gaps import missed_arrival
from .reader import Replay
from .stretches import Stretches


class Recorder:
    """Get one from `recording` or `branching`."""

    generation: int
    goal: int
    """The generation that the last call to `step` was asked to reach."""
    _world: World
    _previous: Rows
    """The board one Step back, from which the current frame's evidence is made."""

    def __init__(self, writer: Writer, world: World) -> None:
        self._writer, self._stretches = writer, Stretches()
        self._adopt(world)

    @classmethod
    def opening(cls, writer: Writer, world: World) -> "Recorder":
        recorder = cls(writer, world)
        recorder._store_board(OPENING)
        return recorder

    @classmethod
    def continuing(cls, writer: Writer, source: Replay, frame: Frame) -> "Recorder":
        """Copy `source` as far as `frame`. Its chunks are checked and reused as they are."""
        index = frame.index
        if index is None:
            index = source.store.frames_before(frame.generation) - 1
        elif frame.event == "step" and frame.generation % source.stride:
            index -= 1  # It was stored only for being the last.
        with held_signals() as signals:
            for block in source.stored_blocks(0, index + 1):
                _stop_for(signals)
                writer.copy(block)
        recorder = cls(writer, source[index].world)
        recorder.step(frame.generation - recorder.generation)
        if not np.array_equal(recorder._board, frame.world.rows):
            raise missed_arrival(source.store, index + 1)
        return recorder

    @property
    def frames(self) -> int:
        return self._writer.frames

    @property
    def world(self) -> World:
        """The state that the run has reached."""
        if self._world.generation != self.generation:
            board = unpack_rows([self._previous], self._world.grid.width)[0]
            self._world = replace(self._world, generation=self.generation - 1, board=board).step()
        return self._world

    def step(self, steps: int = 1, progress: Progress = no_progress) -> None:
        """Take `steps` Steps. Ctrl-C or SIGTERM stops between two of them, with `Interrupted`."""
        steps = require_count(steps, "steps", maximum=MAX_GENERATION - self.generation)
        require_room(self._writer.frames + steps // self._writer.plan.stride)
        is_dense, self.goal = self._writer.plan.stride == 1, self.generation + steps
        # Storing each Step costs more than taking it, so loading numba would mainly add memory.
        stepper = self._world.stepper().planned(0 if is_dense else steps)
        take = self._step_densely if is_dense else self._step_sparsely
        with held_signals() as signals:
            while self.generation < self.goal and not signals:
                take(stepper, min(self.goal - self.generation, stepper.steps_per_call))
                progress(steps - (self.goal - self.generation), steps)
        _stop_for(signals)

    def edit(self, world: World) -> None:
        """Store `world`, which is `self.world` after painting or a change of rules or topology."""
        if world.generation != self.generation or _identity(world) != _identity(self._world):
            raise InputError(
                "an edit keeps the family, size, matching and generation; begin a new replay"
            )
        with held_signals() as signals:
            self.store_last()
            self._adopt(world)
            self._store_board(EDIT)
        _stop_for(signals)

    def store_last(self) -> None:
        """Store the current generation if the stride passed over it."""
        if self._stored != self.generation:
            self._store_steps(self._previous, [self.generation])

    def _adopt(self, world: World) -> None:
        self._world, self._config = world, self._writer.configure(world.settings, world.matching)
        self._board = self._previous = world.rows
        self.generation = self.goal = self._stored = world.generation

    def _store_board(self, event: int) -> None:
        family, values = self._world.family, {OCCUPANCY: self._world.board[np.newaxis]}
        self._writer.add(
            1, partial(given_block, family, self._config, self.generation, event, values)
        )

    def _store_steps(self, previous: Rows, generations: list[int]) -> None:
        make = partial(
            stepped_block, self._world.family, self._config, previous, np.array(generations)
        )
        self._writer.add(len(previous), make)
        self._stored = generations[-1]

    def _step_densely(self, stepper: Stepper, most: int) -> None:
        steps, family = min(most, self._writer.room), self._world.family
        stretch = self._stretches.after(stepper, self._board, self.generation, steps)
        generations = self.generation + 1 + np.arange(steps)
        make = partial(block_of_steps, family, self._config, stretch.arrays, generations)
        self._writer.add(steps, make)
        self._previous, self._board = stretch.previous, stretch.board
        self.generation = self._stored = self.generation + steps

    def _step_sparsely(self, stepper: Stepper, most: int) -> None:
        stride, end = self._writer.plan.stride, self.generation + most
        due: dict[int, Rows] = {}
        while self.generation < end and len(due) < self._writer.room:
            target = min(end, (self.generation // stride + 1) * stride)
            self._previous = stepper.advance(
                self._board, self.generation, target - 1 - self.generation
            )
            self._board, self.generation = stepper.advance(self._previous, target - 1, 1), target
            if target % stride == 0:
                due[target] = self._previous
        if due:
            self._store_steps(np.concatenate(list(due.values())), list(due))


def _identity(world: World) -> tuple[object, ...]:
    return world.family.name, world.grid.shape, world.matching


def _stop_for(signals: list[int]) -> None:
    if signals:
        raise Interrupted("interrupted before the first new Step; no file was changed", signals[0])
