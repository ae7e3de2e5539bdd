"""Counts what happens in each Step of a run, and stops once the rest would only repeat."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..engine.circuit import telling_generations
from ..engine.layout import Words
from ..engine.stepper import FINGERPRINT, FIRST_COUNTER, POPULATION, Stepper
from ..engine.tracing import circuit_of
from ..packing import Packed
from ..progress import Progress, no_progress
from ..world import World
from .checkpoints import Checkpoints
from .recurrence import Alike, Cycle, final_cycle

MAX_STEPS = 10_000_000  # The counts take some 40 bytes a Step.
_FIRST_LOOK = 512
_CHECKPOINT_BYTES, _MOST_CHECKPOINTS = 1 << 25, 64


class Tally(NamedTuple):
    """The counts of `steps` Steps from `world`."""

    world: World
    steps: int
    counts: Words
    """As `Stepper.counts` gives them for the family's `events`, as far as they had to be taken."""
    cycle: Cycle | None
    extinct: bool = False
    stepper: Stepper | None = None
    """Where the simulation stopped, if there was one."""

    @classmethod
    def of(
        cls,
        world: World,
        steps: int,
        counts: Words,
        board: Callable[[int], Packed],
        known_alike: Alike = lambda early, late: False,
    ) -> "Tally":
        """Find the cycle that `counts` end in. `board` gives the board after some of the Steps."""

        def alike(early: int, late: int) -> bool:
            return known_alike(early, late) or np.array_equal(board(early), board(late))

        if not counts[-1, POPULATION] and empty_stays_empty(world):
            inhabited = np.flatnonzero(counts[:, POPULATION])
            cycle = Cycle(int(inhabited[-1]) + 1 if len(inhabited) else 0, 1)
            return cls(world, steps, counts, cycle, extinct=True)
        return cls(world, steps, counts, final_cycle(counts[:, FINGERPRINT], alike, world.clock))

    @property
    def steps_read(self) -> int:
        return len(self.counts) - 1

    def last_world(self) -> World:
        """The world after all the Steps, taken or not."""
        stepper, last = self.stepper or self.world.stepper(), self.world.generation + self.steps
        laps_aside = (last - stepper.generation) % self.cycle.period if self.cycle else 0
        stop = stepper.generation + laps_aside if self.stepper else last
        return self.world.restored(stepper.advance(stop).board, last)

    def rows(self, steps: NDArray[np.int64]) -> Words:
        """The counts of each of `steps`, taken or not."""
        if self.cycle:
            start, period = self.cycle
            repeated = start + 1 + (steps - start - 1) % period
            steps = np.where(steps > self.steps_read, repeated, steps)
        rows: Words = self.counts[steps]
        return rows

    def populations(self, steps: NDArray[np.int64]) -> Words:
        return self.rows(steps)[..., POPULATION]

    def total(self, column: int, steps: int) -> int:
        """A column's sum over the first `steps` Steps, taken or not."""
        counts = self.counts[:, column]
        if self.cycle is None or steps <= self.steps_read:
            return int(counts[1 : steps + 1].sum())
        start, period = self.cycle
        laps, rest = divmod(steps - start, period)
        lap = counts[start + 1 : start + period + 1]
        return int(counts[1 : start + rest + 1].sum()) + laps * int(lap.sum())

    def events(self) -> dict[str, int]:
        """How often each kind of event happened in all the Steps."""
        kinds = enumerate(self.world.family.events.items(), FIRST_COUNTER)
        return {kind: self.total(at, self.steps) // each.cells_each for at, (kind, each) in kinds}


def tally(world: World, steps: int, progress: Progress = no_progress) -> Tally:
    """Simulate and count `steps` Steps from `world`, stopping early once they only repeat."""
    stepper, events = world.stepper(), tuple(world.family.events.values())
    counts = np.empty((steps + 1, FIRST_COUNTER + len(events)), np.uint64)
    kept = Checkpoints[Packed](min(_CHECKPOINT_BYTES // world.packed.nbytes, _MOST_CHECKPOINTS))
    kept.offer(0, world.packed)
    boards = partial(_board_after, world, kept)
    done = next_look = 0
    while True:
        # A look for a cycle costs time in proportion to the Steps so far, so the looks thin out.
        taken = min(steps - done, stepper.brief_steps, max(_FIRST_LOOK, done // 2))
        known = counts[done].copy()
        taken, ring = stepper.counts_until_still(counts[done : done + taken + 1], events)
        if done:
            counts[done] = known  # A first row has no changes and no events.
        recent, done = _Recent(ring, done, done + taken), done + taken
        progress(done, steps)
        if done >= min(next_look, steps):
            found = Tally.of(world, steps, counts[: done + 1], boards, recent.are_alike)
            next_look = done + done // 16
            if done == steps or (found.cycle and found.cycle.end <= done):
                return found._replace(stepper=stepper)
        kept.offer(done, stepper.board)


class _Recent(NamedTuple):
    """The ring of boards that `Stepper.counts_until_still` left after Steps `first` to `last`."""

    ring: Words
    first: int
    last: int

    def are_alike(self, early: int, late: int) -> bool:
        """False if it no longer holds the `early` one."""
        if early < self.first or self.last - early >= len(self.ring):
            return False
        one, other = (self.ring[(step - self.first) % len(self.ring)] for step in (early, late))
        return bool(one.tobytes() == other.tobytes())


def _board_after(world: World, kept: Checkpoints[Packed], step: int) -> Packed:
    """Make the board after some Steps from `world` again, from the nearest one that was kept."""
    nearest, first = kept.before(step + 1), world.generation
    return world.stepper(kept[nearest], first + nearest).advance(first + step).board


def empty_stays_empty(world: World) -> bool:
    """Whether an empty board stays empty, in the first Step and where every clock fires."""
    empty, clocks = np.zeros_like(world.packed), circuit_of(world.family, world.rules).clocks
    boards = (world.stepper(empty, at - 1).advance(at).board for at in telling_generations(clocks))
    return not any(board.any() for board in boards)
