"""Proves that a replay is undamaged and that each Step follows from the frame before it."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from ...kernels.engine.layout import Rows
from ..errors import DamagedReplay, Problem
from ..files.control import Progress, no_progress
from ..files.threads import ordered_map
from ..format.block import Block, differing_frames, stepped_block, stepper_for
from ..format.integrity import (
    block_problems,
    earliest,
    entries_before,
    file_problems,
    first_cell,
    first_true,
    problem_at,
)
from ..format.packing import as_rows
from ..format.schema import OCCUPANCY, STEP
from ..format.store import Store


class Verification(msgspec.Struct, frozen=True):
    path: str
    frames: int
    problems: tuple[Problem, ...]
    """Those of the whole file, then those of its first bad frame."""

    @property
    def ok(self) -> bool:
        return not self.problems

    def __bool__(self) -> bool:
        return self.ok


class _Steps(NamedTuple):
    """The Steps that produced a block's frames."""

    block: Block
    offsets: NDArray[np.intp]
    origins: NDArray[np.int64]
    """The generation of the stored frame before each."""
    previous: Rows


def verify(path: str | Path, progress: Progress = no_progress) -> Verification:
    """Check and re-simulate a replay. Raises `UnreadableReplay` if it cannot be decoded."""
    with Store(path) as store:
        problems = file_problems(store)
        try:
            blocks = _steps_of_blocks(store)
            for done, found in ordered_map(lambda steps: _problems(store, steps), blocks):
                progress(done, store.frames)
                if found:
                    problems += earliest(found)
                    break
        except DamagedReplay as damage:
            problems.append(damage.problem)
        return Verification(str(store.path), store.frames, tuple(problems))


def _steps_of_blocks(store: Store) -> Iterator[_Steps]:
    """Crosses the gaps here, on the caller's thread, where Ctrl-C can stop it."""
    last_board = None
    for block in store.blocks():
        boards = block.arrays[OCCUPANCY]
        before = np.concatenate([boards[:1] if last_board is None else last_board, boards[:-1]])
        last_board = boards[-1:]
        origins = entries_before(store, block)["generation"]
        gaps = block.generations - origins
        # A frame that is out of order, or under a broken matching, is reported without a Step.
        steppable = (block.entries["event"] == STEP) & (gaps > 0) & (gaps <= store.header.stride)
        steppable &= (origins >= 0) & (not (block.config.matching and block.config.matching.flaw))
        offsets = np.flatnonzero(steppable)
        previous = as_rows(before, block.grid)[offsets]
        for at in np.flatnonzero(gaps[offsets] > 1):
            stepper = stepper_for(store.family, block.config)
            stepper = stepper.planned(store.frames * store.header.stride)
            origin, gap = int(origins[offsets[at]]), int(gaps[offsets[at]])
            previous[at] = stepper.advance(previous[at : at + 1], origin, gap - 1)[0]
        yield _Steps(block, offsets, origins[offsets], previous)


def _problems(store: Store, steps: _Steps) -> tuple[int, list[Problem]]:
    block = steps.block
    wrong = list(_wrong_steps(steps)) if len(steps.offsets) else []
    return (block.start or 0) + len(block), wrong + block_problems(store, block)


def _wrong_steps(steps: _Steps) -> Iterator[Problem]:
    block, offsets = steps.block, steps.offsets
    expected = stepped_block(block.family, block.config, steps.previous, block.generations[offsets])
    for name, stored in block.arrays.items():
        stored = stored if len(offsets) == len(block) else stored[offsets]
        for at in first_true(differing_frames(stored, expected.arrays[name])):
            offset, origin = int(offsets[at]), steps.origins[at]
            found, right = block.cells(name, offset), expected.cells(name, at)
            x, y = cell = first_cell(found != right)
            generation, count = block.generations[offset], np.count_nonzero(found != right)
            source = f"the Step from generation {origin} gives"
            if generation - origin > 1:
                source = f"the Steps from generation {origin} to {generation} give"
            message = f"{name} at cell {x},{y} is {found[y, x]}, but {source} {right[y, x]}"
            more = f" ({count} cells differ)" if count > 1 else ""
            yield problem_at(block, offset, message + more, name, cell)
