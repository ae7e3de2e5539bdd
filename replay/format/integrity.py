"""The checks that need no simulation: is anything damaged, missing or out of order?"""

import hashlib
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ...kernels import Cell
from ...kernels.evidence import LazyArrays
from ...kernels.grid import first_cell
from ...kernels.packing import OCCUPANCY, Packed, differing_frames, populations
from ...kernels.world import MAX_GENERATION
from ..errors import Problem
from .block import Block
from .schema import EDIT, EVENTS, OPENING, STEP, Entries, frame_digests, has_array_digests
from .store import Store


def file_problems(store: Store) -> list[Problem]:
    """What is wrong with the replay as a whole: its arrays, its length or its run digest."""
    problems = [
        Problem(f"evidence array {name} is missing", array=name)
        for name in store.expected_arrays
        if name not in store.array_names
    ]
    expected = store.header.frames
    if wrong := {name: n for name, n in store.lengths.items() if n != expected}:
        name, length = min(wrong.items(), key=lambda item: item[1])
        where = "its datasets hold" if len(wrong) == len(store.lengths) else f"/{name} holds"
        cause = "frames are missing" if length < expected else "there are extra frames"
        problems.append(Problem(f"{cause}: the run has {expected} but {where} {length}"))
    elif not expected:
        problems.append(Problem("it has no frames"))
    elif _run_digest(store) != store.digest:
        problems.append(Problem("the run digest does not match the header and frame digests"))
    return problems


def block_problems(store: Store, block: Block) -> list[Problem]:
    """The first problem of each kind in a stored block."""
    return structure_problems(store, block) + content_problems(store, block)


def structure_problems(store: Store, block: Block) -> list[Problem]:
    """The problems after which no Step can be taken and no two runs aligned."""
    return [*order_problems(store, block.indices.start, block.entries), *_matching_problems(block)]


def content_problems(store: Store, block: Block) -> list[Problem]:
    """Where a block's arrays disagree with its entries or digests."""
    problems = [p for name in block.arrays for p in _array_problems(store, block, name)]
    return [*problems, *digest_problems(store, block)]


def checked(store: Store, block: Block) -> Block:
    """`block`, if it has no problem. Otherwise this raises `DamagedReplay`."""
    store.refuse(block_problems(store, block))
    return block


def checked_on_use(store: Store, block: Block) -> Block:
    """Like `checked`, but evidence with digests of its own is not read until it is wanted."""
    if not has_array_digests(store.grid):
        return checked(store, block)
    if structure_problems(store, block) or any(digest_problems(store, block)):
        checked(store, block)  # Raises, with the most telling of its problems.

    def array(name: str) -> Packed:
        store.refuse(_array_problems(store, block, name))
        return block.arrays[name]

    array(OCCUPANCY)
    return replace(block, arrays=LazyArrays(store.array_names, array), deflated={})


def earliest(problems: list[Problem]) -> list[Problem]:
    """The problems of the first bad frame; later ones mostly follow from them."""
    first = min((problem.frame or 0 for problem in problems), default=0)
    return [problem for problem in problems if (problem.frame or 0) == first]


def sound_frames(block: Block, problems: list[Problem]) -> int:
    """How many of a stored block's frames come before the first of its `problems`."""
    frames = block.indices
    return min((each.frame or 0 for each in problems), default=frames.stop) - frames.start


def problem_at(
    block: Block, offset: int, message: str, array: str | None = None, cell: Cell | None = None
) -> Problem:
    frame = None if block.start is None else block.start + offset
    return Problem(message, int(block.generations[offset]), frame, array, cell)


def first_true(flags: NDArray[np.bool_]) -> list[int]:
    """A list of the first true flag's index, or an empty one, to loop over with `for`."""
    return [int(flags.argmax())] if np.count_nonzero(flags) else []


def entries_before(store: Store, start: int, entries: Entries) -> Entries:
    """The entry before each of these, the first of which is frame `start`. Frame 0 gets its own."""
    first, before = max(start - 1, 0), np.empty_like(entries)
    before[:1], before[1:] = store.entries(first, first + 1), entries[:-1]
    return before


def _run_digest(store: Store) -> str:
    digests = hashlib.sha256()
    for piece in store.all_digests(store.frames):
        digests.update(piece.data)
    return store.header.run_digest(digests)


def order_problems(store: Store, start: int, now: Entries) -> Iterator[Problem]:
    """The first of each way in which the entries from frame `start` on are out of place."""
    before, stop, stride = entries_before(store, start, now), start + len(now), store.header.stride
    follower = store.entries(stop, stop + 1)["event"] if stop < store.frames else [EDIT]
    may_be_early = np.append(now["event"][1:], follower) == EDIT
    generation, previous, event = now["generation"], before["generation"], now["event"]
    due, is_step = (previous // stride + 1) * stride, event == STEP
    for wrong, message in (
        ((generation < 0) | (generation > MAX_GENERATION), "the generation is out of range"),
        (event >= len(EVENTS), "the event is not opening, step or edit"),
        ((event == OPENING) != (np.arange(start, stop) == 0), "frame 0 alone must be the opening"),
        (now["evidence_valid"] != is_step, "evidence_valid must be 1 for a Step and 0 otherwise"),
        ((event == EDIT) & (generation != previous), "an edit must repeat generation {previous}"),
        (is_step & (generation <= previous), "it is out of order, after generation {previous}"),
        (is_step & (generation > due), "frames are missing: generation {due} should come first"),
        (is_step & (generation < due) & ~may_be_early, "it is stored off the stride"),
        (is_step & (now["config"] != before["config"]), "the config changes without an edit"),
    ):
        for at in first_true(wrong):
            words = message.format(previous=previous[at], due=due[at])
            yield Problem(words, int(generation[at]), start + at)


def _matching_problems(block: Block) -> Iterator[Problem]:
    if (matching := block.config.matching) and matching.flaw:
        cell, reason = matching.flaw
        yield problem_at(block, 0, f"the matching is not perfect: {reason}", "matching", cell)


def _array_problems(store: Store, block: Block, name: str) -> Iterator[Problem]:
    yield from _population_problems(block) if name == OCCUPANCY else _stray_evidence(block, name)
    if has_array_digests(store.grid):
        stored = store.array_digests(block.indices)[name]
        for at in first_true(differing_frames(block.array_digests[name], stored)):
            yield problem_at(block, at, f"{name} does not match its digest", name)


def _population_problems(block: Block) -> Iterator[Problem]:
    counted, stored = populations(block.arrays[OCCUPANCY]), block.entries["population"]
    for at in first_true(counted != stored):
        message = f"occupancy has {counted[at]} live cells but population says {stored[at]}"
        yield problem_at(block, at, message, OCCUPANCY)


def _stray_evidence(block: Block, name: str) -> Iterator[Problem]:
    invalid = np.flatnonzero(block.entries["event"] != STEP)
    if not len(invalid):
        return
    for at in first_true(np.asarray(block.arrays[name][invalid].any(axis=1))):
        x, y = cell = first_cell(block.cells(name, invalid[at]))
        message = f"{name} is set at cell {x},{y}, though this frame has no valid evidence"
        yield problem_at(block, int(invalid[at]), message, name, cell)


def digest_problems(store: Store, block: Block) -> Iterator[Problem]:
    """The first frame whose digest is wrong, with the setting that changed if that is known."""
    if has_array_digests(store.grid):
        suspects = "array digests, entries or config"
        digests = frame_digests(block.entries, block.config, store.array_digests(block.indices))
    else:
        suspects, digests = "occupancy, evidence, entries or config", block.digests
    for at in first_true(differing_frames(digests, store.digests(block.indices))):
        row = int(block.entries["config"][at])
        if altered := store.configs.altered_settings(row, block.config):
            message = f"the frame digest does not match: its {' and '.join(altered)} changed"
            yield problem_at(block, at, message, altered[0])
        else:
            yield problem_at(block, at, f"the frame digest does not match its {suspects}")
