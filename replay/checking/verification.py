"""Proves that a replay is undamaged and that each Step follows from the frame before it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from ...kernels.errors import InputError, LifeReplayError, cause_of
from ...kernels.grid import first_cell
from ...kernels.opening import SOUP, seeded_matching, soup
from ...kernels.packing import OCCUPANCY, differing_frames
from ...kernels.portable.carrying import Carrier
from ...kernels.progress import Progress, no_progress
from ..errors import DamagedReplay, Problem
from ..files.pipes import keeping_pipes
from ..files.threads import ordered_map, submit
from ..format.block import Block
from ..format.integrity import (
    content_problems,
    earliest,
    file_problems,
    first_true,
    problem_at,
    sound_frames,
    structure_problems,
)
from ..format.schema import STEP
from ..format.store import Store
from ..runs.gaps import simulated, stepper_from
from ..text import counted

# A longer queue keeps the workers busy, but huge frames would fill the memory.
_MOST_CELLS_OF_A_LONG_QUEUE = 1 << 21


class Verification(msgspec.Struct, frozen=True):
    path: str
    frames: int
    problems: tuple[Problem, ...]
    """Those of the whole file, then those of its first bad frame."""
    steps: int = 0
    """How many Steps were simulated again and found right."""
    edits: int = 0
    """How many edits were taken on trust."""
    opening_rebuilt: bool = False
    """Whether the first board, and any matching, are those that the stored seed draws."""
    opening: str = ""
    """The same in words."""
    stored_rule: str | None = None
    """The family's name, if the Steps were checked against a rule that the replay carries."""
    loaded_rule_differs: bool = False
    """Whether a family of that name is loaded, and has another circuit."""

    @property
    def ok(self) -> bool:
        return not self.problems

    def __bool__(self) -> bool:
        return self.ok

    def __str__(self) -> str:
        if self.problems:
            return str(self.problems[0])
        edits = f"{counted(self.edits, 'edit')} taken on trust" if self.edits else "no edits"
        done = f"{counted(self.frames, 'frame')} verified: {counted(self.steps, 'Step')}"
        rule = f" against the stored rule of {self.stored_rule}" if self.stored_rule else ""
        note = f"; the loaded family {self.stored_rule} now differs, but gives the same Steps"
        return (
            f"{done} re-simulated{rule}, {self.opening}, {edits}{note * self.loaded_rule_differs}"
        )


class _Claim(NamedTuple):
    """Stored frames, which are either one opening or edit, or else Steps."""

    stored: Block
    origin: int
    """The generation of the frame before them."""
    expected: Block | None
    """What the rules give, if they are Steps."""
    fatal: Sequence[Problem] = ()
    """Why no Step can be taken to them, if that is so."""


def verify(path: str | Path, progress: Progress = no_progress) -> Verification:
    """Check and re-simulate a replay. Raises `UnreadableReplay` if it cannot be decoded."""
    with keeping_pipes():
        try:
            store = Store(path)
        except DamagedReplay as damage:  # To the rule that it carries.
            return Verification(str(path), 0, (damage.problem,))
        with store:
            result = _verified(store, progress)
        carrier = store.configs.carrier
        return _beside_loaded(result, carrier, progress) if carrier else result


def _beside_loaded(result: Verification, carrier: Carrier, progress: Progress) -> Verification:
    """`result`, failed if a loaded family of the carried rule's name gives other Steps."""
    name, loaded = carrier.declared.name, None
    result = msgspec.structs.replace(result, stored_rule=name)
    with suppress(InputError):  # A package that fails to load has no rule to compare.
        loaded = carrier.loaded() if result.ok else None
    if loaded is None or carrier.agrees_with(loaded):
        return result
    try:
        with Store(result.path, family=loaded) as store:
            problems = _verified(store, progress).problems
    except LifeReplayError as error:
        problems = (Problem(cause_of(error)),)
    lead = f"the replay fits its stored rule, but the loaded family {name} now differs"
    told = tuple(msgspec.structs.replace(p, message=f"{lead}: {p.message}") for p in problems[:1])
    return msgspec.structs.replace(result, problems=told, loaded_rule_differs=True)


def _verified(store: Store, progress: Progress) -> Verification:
    problems, steps, fresh = file_problems(store), 0, 0
    opening = submit(lambda: _opening(store.block(0)))
    ahead = 1 if store.grid.cells > _MOST_CELLS_OF_A_LONG_QUEUE else 3
    tested = ordered_map(partial(_tested, store), _claims(store), per_worker=ahead)
    try:
        for found, frames, taken in tested:
            if found:
                problems += earliest(found)
                break
            steps, fresh = steps + taken, fresh + (not taken)
            progress(frames, store.frames)
    except DamagedReplay as damage:
        problems.append(damage.problem)
    opening.exception()  # Waits, so that it does not outlive the file.
    if not (problems or steps) and store.header.origin == "imported":
        problems.append(Problem("it has no Step to check; import at least two boards"))
    found_opening = () if problems else opening.result()
    return Verification(
        str(store.path), store.frames, tuple(problems), steps, max(fresh - 1, 0), *found_opening
    )


def _opening(block: Block) -> tuple[bool, str]:
    """Whether the first frame is what its seed draws, and that in words."""
    settings, matching = block.config.settings, block.config.matching
    grid, seed, density = settings.grid, settings.seed, settings.density
    if seed is None or density is None or settings.opening != SOUP or block.generations[0]:
        return False, "opening taken on trust"
    if not np.array_equal(soup(grid, seed, density), block.cells(OCCUPANCY, 0)):
        return False, f"opening taken on trust (seed {seed} did not make its board)"
    if matching and matching != seeded_matching(grid, seed):
        return False, f"opening taken on trust (seed {seed} did not make its matching)"
    return True, f"opening rebuilt from seed {seed}"


def _claims(store: Store) -> Iterator[_Claim]:
    """Each part of the run beside its simulation, which is done here so that Ctrl-C can stop it."""
    stepper = None
    for block in store.blocks():
        fatal = structure_problems(store, block)
        sound = sound_frames(block, fatal)
        fresh = np.flatnonzero(block.entries["event"][:sound] != STEP)
        for start, stop in pairwise(sorted({0, sound, *fresh.tolist(), *(fresh + 1).tolist()})):
            part = block.part(start, stop)
            if stepper is None or part.entries["event"][0] != STEP:
                stepper = stepper_from(part, 0)
                yield _Claim(part, stepper.generation, None)
            else:
                origin, generations = stepper.generation, part.generations.tolist()
                yield _Claim(part, origin, simulated(stepper, part.config, generations))
        if fatal:  # No Step can be taken to a frame that is out of order, or on a broken matching.
            yield _Claim(block.part(sound, sound + 1), 0, None, earliest(fatal))
            return


def _tested(store: Store, claim: _Claim) -> tuple[list[Problem], int, int]:
    """The claim's problems, the frames up to its end, and its Steps. Its arrays may then go."""
    stored, origin, expected, fatal = claim
    found = [*_wrong_steps(stored, origin, expected), *fatal, *content_problems(store, stored)]
    return found, stored.indices.stop, int(stored.generations[-1]) - origin


def _wrong_steps(block: Block, origin: int, expected: Block | None) -> Iterator[Problem]:
    """For each array, the first cell of the first frame that is not as expected."""
    if expected is None:
        return
    for name, stored in block.arrays.items():
        for at in first_true(differing_frames(stored, expected.arrays[name])):
            found, right = block.cells(name, at), expected.cells(name, at)
            x, y = cell = first_cell(found != right)
            before, generation = [origin, *block.generations][at : at + 2]
            source = f"the Step from generation {before} gives"
            if generation - before > 1:
                source = f"the Steps from generation {before} to {generation} give"
            message = f"{name} at cell {x},{y} is {found[y, x]}, but {source} {right[y, x]}"
            count = np.count_nonzero(found != right)
            more = f" ({count} cells differ)" if count > 1 else ""
            yield problem_at(block, at, message + more, name, cell)
