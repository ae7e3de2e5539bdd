"""Follows a world through Steps and edits, and stores the frames that its stride asks for."""

from functools import partial

import numpy as np

from ...kernels import InputError, World
from ...kernels.packing import OCCUPANCY
from ...kernels.progress import Progress, no_progress
from ...kernels.world import MAX_GENERATION, require_count
from ..errors import Interrupted
from ..files.signals import held_signals
from ..format.block import given_block
from ..format.integrity import checked
from ..format.schema import EDIT, OPENING, STEP
from ..format.writer import Writer, require_room
from .frame import Frame
from .gaps import Gap
from .reader import Replay
from .repeats import FrameSource

# Checking more would take longer than copying them, and their digests go along anyway.
_CELLS_CHECKED, _FRAMES_CHECKED = 1 << 24, 1 << 12


class Recorder:
    """Adds Steps and edits to a replay. Get one from `recording` or `branching`."""

    generation: int
    goal: int
    """The generation that the last call to `step` was asked to reach."""
    _world: World

    def __init__(self, writer: Writer, world: World) -> None:
        self._writer = writer
        self._adopt(world)

    @classmethod
    def opening(cls, writer: Writer, world: World) -> "Recorder":
        recorder = cls(writer, world)
        recorder._store_world(OPENING)
        return recorder

    @classmethod
    def continuing(cls, writer: Writer, source: Replay, frame: Frame) -> "Recorder":
        """Copy `source` as far as `frame`. The latest frames are checked on the way."""
        index = frame.index
        if index is None:
            index = source.indices(frame.generation).start - 1
        elif frame.event == "step" and frame.generation % source.stride:
            Gap(source.store, index)  # Raises unless the Steps before it arrive there.
            index -= 1  # It was stored only for being the last.
        with held_signals() as signals:
            store, size = source.store, writer.plan.chunk_frames
            early = max(index - min(_CELLS_CHECKED // source.grid.cells, _FRAMES_CHECKED), 0)
            early -= early % size
            for block in store.blocks(0, early):
                stop_for(signals)
                if not writer.copy_unread(block, store):
                    writer.copy(checked(store, block))
            for block in source.stored_blocks(early, index + 1):
                stop_for(signals)
                writer.copy(block)
        recorder = cls(writer, frame.world)
        recorder._stored = source.store.generation(index)
        return recorder

    @property
    def frames(self) -> int:
        return self._writer.frames

    @property
    def committed(self) -> int:
        """How many of `frames` would outlast a kill."""
        return self._writer.committed

    @property
    def world(self) -> World:
        """The state that the run has reached."""
        if self._world.generation != self.generation:
            self._world = self._world.reached_by(self._source.stepper)
        return self._world

    def step(self, steps: int = 1, progress: Progress = no_progress) -> None:
        """Take `steps` Steps. Ctrl-C or SIGTERM stops between two of them, with `Interrupted`."""
        steps = require_count(steps, "steps", maximum=MAX_GENERATION - self.generation)
        require_room(self._writer.frames + steps // self._writer.plan.stride)
        self.goal = self.generation + steps
        with held_signals() as signals:
            while self.generation < self.goal and not signals:
                self._go_on()
                progress(steps - (self.goal - self.generation), steps)
        stop_for(signals)

    def edit(self, world: World) -> None:
        """Store `world`, which is `self.world` after painting or a change of rules or topology."""
        if world.generation != self.generation or _identity(world) != _identity(self._world):
            raise InputError(
                "an edit keeps the family, size, matching and generation; begin a new replay"
            )
        with held_signals() as signals:
            self.store_last()
            self._adopt(world)
            self._store_world(EDIT)
        stop_for(signals)

    def store_last(self) -> None:
        """Store the current generation if the stride passed over it."""
        if self._stored != self.generation:
            self._store_world(STEP)

    def commit_all(self) -> None:
        """Commit every frame so far. No Step or edit may follow."""
        self._writer.commit_all()

    def _adopt(self, world: World) -> None:
        self._world, self._config = world, self._writer.configure(world.settings, world.matching)
        self._source = FrameSource(world, self._config, self._writer.plan)
        self.generation = self.goal = self._stored = world.generation

    def _store_world(self, event: int) -> None:
        world = self.world
        arrays = {OCCUPANCY: world.board, **(world.evidence or {} if event == STEP else {})}
        values = {name: array[np.newaxis] for name, array in arrays.items()}
        make = partial(given_block, world.family, self._config, self.generation, event, values)
        self._writer.add(1, make)
        self._stored = self.generation

    def _go_on(self) -> None:
        """Work toward the goal for a fraction of a second."""
        stepper, stride = self._source.stepper, self._writer.plan.stride
        due = (self.generation // stride + 1) * stride
        if (unstored := min(due - 1, self.goal)) > self.generation:
            stepper.advance_briefly(unstored)
        else:
            generations = range(due, self.goal + 1, stride)[: self._writer.room]
            self._writer.add(len(generations), self._source.frames(generations))
            self._stored = generations[-1]
        self.generation = stepper.generation


def _identity(world: World) -> tuple[object, ...]:
    return world.family.name, world.grid.shape, world.matching


def stop_for(signals: list[int]) -> None:
    """Raise `Interrupted` if a signal has been held."""
    if signals:
        raise Interrupted("interrupted before the first new Step; no file was changed", signals[0])
