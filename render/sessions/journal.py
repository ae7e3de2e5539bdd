"""A run as an opening or the start of a replay, then its edits. Steps are taken again on demand."""

from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass, replace
from typing import NamedTuple

from ...kernels import Cell, Settings, World
from ...kernels.measure.checkpoints import Checkpoints
from ...kernels.packing import Packed
from .recording import Recording
from .ruler import Ruler

# A long jump is taken in pieces, so that it leaves checkpoints behind.
_STEPS_PER_PIECE = 256
MAX_CHECKPOINTS, _CHECKPOINT_BYTES = 2048, 128 << 20


class Moment(NamedTuple):
    position: int
    world: World


@dataclass(eq=False)
class Edit:
    settings: Settings
    painted: Mapping[Cell, bool]
    saved: bool = False

    def applied_to(self, world: World) -> World:
        return replace(world.paint(self.painted), settings=self.settings)


class Journal:
    def __init__(self, source: World | Recording) -> None:
        self.recording = source if isinstance(source, Recording) else None
        if isinstance(source, Recording):
            self.ruler, self._root = source.ruler, source.frame(source.end).world
        else:
            self.ruler, self._root = Ruler(source.generation), source
        self.given = self.recording.end if self.recording else 0
        """The last position that comes from the source. `_root` is the world there."""
        self.end = self.given
        """The last position that the run has reached. Later ones can be looked at all the same."""
        self.edits: dict[int, Edit] = {}
        """Those made here, by position. Replaced and never changed, as other threads read it."""
        room = min(MAX_CHECKPOINTS, _CHECKPOINT_BYTES // self._root.packed.nbytes)
        self.checkpoints = Checkpoints[tuple[Settings, Packed, int]](room)

    def moment(self, position: int, near: Moment | None = None) -> Moment:
        """The state at `position`. `near` is an earlier result that may be stepped on from."""
        moment = self._latest_known(position, near)
        while moment.position < position:
            moment = self._advanced(moment, position)
            self.remember(moment)
        return moment

    def remember(self, moment: Moment) -> None:
        """Keep a checkpoint to step on from, if there is room for one here."""
        position, world = moment
        self.checkpoints.offer(position, (world.settings, world.packed, world.generation))

    def plain_steps(self, position: int, most: int) -> int:
        """How many positions after this one, up to `most`, follow from it by the rules alone."""
        if self.recording and self.recording.replay.origin == "imported" and position < self.given:
            return 0
        return self.ruler.steps_from(position, most)

    def edit(self, before: Moment, world: World, painted: Mapping[Cell, bool]) -> int:
        """Drop all that follows `before`, add an edit and return its position.

        Edits in a row make one, so that a stroke of the brush is one frame.
        """
        position = before.position
        if earlier := self.edits.get(position):
            position, painted = position - 1, {**earlier.painted, **painted}
        elif position < self.given:
            self.given, self._root = position, before.world
        self.ruler, self.end = self.ruler.edited_at(position), position + 1
        kept = {at: edit for at, edit in self.edits.items() if at <= position}
        self.edits = kept | {self.end: Edit(world.settings, painted)}
        self.checkpoints.forget_from(self.end)
        return self.end

    def unsaved_after(self, position: int) -> list[int]:
        return [at for at, edit in self.edits.items() if at > position and not edit.saved]

    def snapshot(self) -> "Journal":
        """A copy that another thread can read while this one goes on."""
        other = copy(self)
        other.checkpoints = self.checkpoints.copy()
        return other

    def _latest_known(self, position: int, near: Moment | None) -> Moment:
        if self.recording and position < self.given:
            return Moment(position, self.recording.frame(position).world)
        checkpoint = self.checkpoints.before(position)
        if near and max(self.given, checkpoint) <= near.position < position:
            return near
        if checkpoint <= self.given:
            return Moment(self.given, self._root)
        settings, board, generation = self.checkpoints[checkpoint]
        return Moment(
            checkpoint, replace(self._root, settings=settings).restored(board, generation)
        )

    def _advanced(self, moment: Moment, goal: int) -> Moment:
        position, world = moment
        if edit := self.edits.get(position + 1):
            return Moment(position + 1, edit.applied_to(world))
        steps = self.ruler.steps_from(position, min(goal - position, _STEPS_PER_PIECE))
        return Moment(position + steps, world.step(steps))
