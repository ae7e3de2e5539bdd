"""Checks stored boards and populations against a simulation, in place of their digests."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ...kernels import Stepper
from ...kernels.packing import OCCUPANCY, Packed, differing_frames
from ..errors import Problem
from ..format.block import Block
from ..format.integrity import checked, first_true, structure_problems
from ..format.schema import STEP, Entries, frames_per_chunk, has_array_digests
from ..format.store import Store
from .gaps import missed_arrival, stepper_from

if TYPE_CHECKING:
    from ...kernels.measure.counts import Tally

# From here on, simulating frames and compiling for it is quicker than hashing them.
_CELLS_WORTH_SIMULATING = 1 << 25


def is_worth_simulating(store: Store, frames: int) -> bool:
    """Whether to check that many frames by simulation.

    A small board's digest covers all its evidence too, and so is slow to recompute.
    """
    is_long = frames * store.grid.cells > _CELLS_WORTH_SIMULATING
    return is_long and store.header.stride == 1 and not has_array_digests(store.grid)


def blocks_with_checked_boards(store: Store, start: int, stop: int) -> Iterator[Block]:
    """Stored frames whose boards follow by the rules from a checked one, or else match digests.

    Their evidence may be unchecked.
    """
    stepper = None
    for block in store.blocks(start, stop):
        are_steps = (block.entries["event"] == STEP).all() and not structure_problems(store, block)
        generations = block.generations.tolist()
        if (
            stepper
            and are_steps
            and not _first_stray(stepper, generations, block.arrays[OCCUPANCY])
        ):
            yield block
        else:
            yield checked(store, block)
            stepper = stepper_from(block, len(block) - 1)


def require_agreement(store: Store, start: int, stop: int, counted: "Tally") -> None:
    """Hold the frames' populations to `counted`, and their boards as far as it simulated."""
    entries, stepper = store.entries(start, stop), counted.world.stepper()
    generations = entries["generation"]
    simulated = generations[generations <= stepper.generation + counted.steps_read].tolist()
    for at in range(1, len(simulated), size := frames_per_chunk(store.grid)):
        due = simulated[at : at + size]
        boards = store.packed(OCCUPANCY, start + at, start + at + len(due))
        for stray in _first_stray(stepper, due, boards):
            raise missed_arrival(store, start + at + stray)
    store.refuse(population_problems(start, entries, counted))


def population_problems(start: int, entries: Entries, counted: "Tally") -> Iterator[Problem]:
    """The first of the entries, from frame `start` on, whose population is not the counted one."""
    generations, stored = entries["generation"], entries["population"]
    expected = counted.populations(generations - counted.world.generation)
    for at in first_true(expected != stored):
        message = f"the run has {expected[at]} live cells but population says {stored[at]}"
        yield Problem(message, int(generations[at]), start + at, OCCUPANCY)


def _first_stray(stepper: Stepper, generations: list[int], boards: Packed) -> list[int]:
    """Step through `generations`, and give the offset of the first wrong board, if any."""
    expected = stepper.arrays(generations, evidence=False)[OCCUPANCY]
    return first_true(differing_frames(expected, boards))
