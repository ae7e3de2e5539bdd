"""Opens a replay and hands out its frames, each checked against its digest."""

import operator
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property, lru_cache, partial
from itertools import pairwise
from pathlib import Path
from typing import Literal, TypeAlias

import numpy as np

from ...kernels import Cells, InputError
from ...kernels.engine.threads import run_together
from ...kernels.errors import unknown
from ...kernels.grid import read_only
from ...kernels.opening import Opening
from ...kernels.packing import OCCUPANCY
from ...kernels.world import Start
from ..errors import Problem
from ..files.threads import ordered_map
from ..format.block import Block
from ..format.integrity import (
    checked_on_use,
    content_problems,
    earliest,
    entries_before,
    file_problems,
    sound_frames,
    structure_problems,
)
from ..format.schema import Entries, has_array_digests
from ..format.store import Store
from .agreement import blocks_with_checked_boards, is_worth_simulating
from .frame import Frame, displayed, frame_in
from .gaps import Gap, Skipped
from .stacking import last_frames, unpacked

Checking: TypeAlias = Literal["all", "used", "order"]
"""What a frame must pass before it is handed out.

`all` is its digest. `used` is the same, but a large board's evidence is read and checked on first
use, and so needs the file open. `order` is only its place in the run; other damage is noted.
"""


class Replay(AbstractContextManager["Replay"]):
    """A sequence of stored frames. `at` and `frames` go by generation, and rebuild gaps."""

    def __init__(self, store: Store, check: Checking = "all") -> None:
        self.store, self.check = store, check
        self.path, self.family, self.grid = store.path, store.family, store.grid
        self.stride, self.origin = store.header.stride, store.header.origin
        self.digest, self.arrays = store.digest, store.array_names
        self.damage: list[Problem] = []
        """What a reader that checks only the `order` has found in the first bad frame it met."""
        self._gap = lru_cache(maxsize=2)(partial(Gap, store))

    def checking(self, check: Checking) -> "Replay":
        """The same open file, read with other checks."""
        return self if check == self.check else Replay(self.store, check)

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self.store.close()

    def __repr__(self) -> str:
        return f"<Replay {self.path}: {self.family.name} {self.grid}, {len(self)} frames>"

    def _repr_png_(self) -> bytes:
        picture: bytes = displayed(self, "png")
        return picture

    def _repr_html_(self) -> str | None:
        page: str | None = displayed(self, "html")
        return page

    def __len__(self) -> int:
        return self.store.frames

    def __getitem__(self, index: int) -> Frame:
        if not -len(self) <= operator.index(index) < len(self):
            raise IndexError(f"{self.path} has frames 0 to {len(self) - 1}, not {index}")
        index = int(index) % len(self)
        is_at_hand = not index and self.check != "all"
        return self.frame_of(self._opening if is_at_hand else self._single(index, self.check), 0)

    def __iter__(self) -> Iterator[Frame]:
        for block in self.stored_blocks(0, len(self)):
            yield from map(partial(self.frame_of, block), range(len(block)))

    @cached_property
    def first_generation(self) -> int:
        return int(self._opening.generations[0])

    @cached_property
    def last_generation(self) -> int:
        return int(self._board_block(len(self) - 1).generations[0])

    def entries(self) -> Entries:
        """`/frames` as one structured array, unchecked: generation, event, population and so on."""
        return self.store.entries(0, len(self))

    def at(self, generation: int) -> Frame:
        """The last frame of `generation`."""
        first, last = self.span(generation, generation)
        index = self.store.frames_through(last) - 1
        if self.store.generation(index) == generation:
            for following in self.store.blocks(index + 1, min(index + 2, len(self))):
                # It may be an edit of this generation.
                self.store.refuse(structure_problems(self.store, following))
            return self[index]
        return next(self.frames(first, last))

    def indices(self, generation: int) -> range:
        """Those of the stored frames of `generation`: its Step or opening, then its edits."""
        return range(self.store.frames_before(generation), self.store.frames_through(generation))

    def array(self, name: str, first: int | None = None, last: int | None = None) -> Cells:
        """`occupancy` or an evidence array, `[generation, y, x]`, from `first` to `last`."""
        if name not in self.arrays:
            raise unknown("array", name, self.arrays)
        first, last = self.span(first, last)
        values = np.empty((last - first + 1, *self.grid.shape), np.uint8)
        for generation, cells in self.array_parts(name, first, last):
            values[generation - first :][: len(cells)] = cells
        return values

    def array_parts(self, name: str, first: int, last: int) -> Iterator[tuple[int, Cells]]:
        """What `array` gives, a few generations at a time, each with the first of them."""
        stored = self.blocks_for(name, *self.store.frames_covering(first, last))
        return unpacked(self.with_gaps(stored, first, last), name)

    def blocks_for(self, name: str, start: int, stop: int) -> Iterator[Block]:
        """Frames `start` to `stop`, checked in the quickest way that vouches for `name`."""
        if self.check == "order":
            return self.stored_blocks(start, stop)
        is_simulated = name == OCCUPANCY and self.origin == "recorded"
        if is_simulated and is_worth_simulating(self.store, stop - start):
            return blocks_with_checked_boards(self.store, start, stop)
        return self.checking("used").stored_blocks(start, stop)

    def select(self, at: int | None = None, frame: int | None = None) -> Frame:
        """The frame that `--at` or `--frame` names; with neither, the last."""
        if frame is None:
            return self[-1] if at is None else self.at(at)
        if at is not None:
            raise InputError("a generation and a frame were both given; give one of them")
        if not 0 <= frame < len(self):
            raise InputError(f"{self.path} has no frame {frame}; use 0 to {len(self) - 1}")
        return self[frame]

    def span(self, first: int | None = None, last: int | None = None) -> tuple[int, int]:
        """A checked range of generations; an end that is not given is the run's."""
        first = self.first_generation if first is None else operator.index(first)
        last = self.last_generation if last is None else operator.index(last)
        for generation in (first, last):
            if not self.first_generation <= generation <= self.last_generation:
                raise InputError(
                    f"{self.path} has no generation {generation}; "
                    f"use {self.first_generation} to {self.last_generation}"
                )
        if first > last:
            raise InputError(f"the range {first} to {last} runs backward; swap its ends")
        return first, last

    def frames(
        self, first: int | None = None, last: int | None = None, *, edits: bool = True
    ) -> Iterator[Frame]:
        """Every frame of generations `first` to `last`, both included.

        Without `edits`, each generation gives only its last frame.
        """
        blocks = self.blocks(first, last) if edits else last_frames(self.blocks(first, last))
        return (self.frame_of(block, at) for block in blocks for at in range(len(block)))

    def blocks(self, first: int | None = None, last: int | None = None) -> Iterator[Block]:
        """What `frames` gives, still packed, for work on many frames at once."""
        first, last = self.span(first, last)
        stored = self.stored_blocks(*self.store.frames_covering(first, last))
        return self.with_gaps(stored, first, last)

    def parts(self, first: int, last: int) -> Iterator[Block | Skipped]:
        """What `blocks` gives, but without rebuilding the frames that are not stored."""
        stored = self.stored_blocks(*self.store.frames_covering(first, last))
        return self.around_gaps(stored, first, last)

    def stored_blocks(self, start: int, stop: int) -> Iterator[Block]:
        """Frames `start` to `stop`, packed and checked."""
        inspect = partial(self._inspected, self.check)
        for block, fatal, others in ordered_map(inspect, self.store.blocks(start, stop)):
            self.damage = self.damage or others
            if fatal and (sound := sound_frames(block, fatal)):
                yield block.part(0, sound)
            self.store.refuse(fatal)
            yield block

    def with_gaps(self, stored: Iterator[Block], first: int, last: int) -> Iterator[Block]:
        """Generations `first` to `last`, from stored blocks that reach at least that far."""
        for part in self.around_gaps(stored, first, last):
            yield from [part] if isinstance(part, Block) else part.blocks()

    def around_gaps(
        self, stored: Iterator[Block], first: int, last: int
    ) -> Iterator[Block | Skipped]:
        """What `with_gaps` gives, with each gap's frames not yet rebuilt."""
        for block in stored:
            now, frame = block.generations, block.indices.start
            before = entries_before(self.store, frame, block.entries)["generation"]
            after_gap = np.flatnonzero(now - before > 1).tolist()
            for start, stop in pairwise(sorted({0, *after_gap, len(block)})):
                if wanted := range(max(first, before[start] + 1), min(last + 1, now[start])):
                    yield Skipped(self._gap(frame + start), wanted)
                low, high = (np.searchsorted(now[start:stop], [first, last + 1]) + start).tolist()
                if low < high:
                    yield block.part(low, high)

    def frame_of(self, block: Block, offset: int) -> Frame:
        """One frame of a block, with its arrays unpacked on first use."""
        return frame_in(block, offset, self._start, self._board_block)

    def _board_block(self, index: int) -> Block:
        """One frame, whose evidence may be left unread until it is used."""
        return self._single(index, "order" if self.check == "order" else "used")

    def _single(self, index: int, check: Checking) -> Block:
        block = self.store.block(index)
        if check != "used" and has_array_digests(self.grid):  # Each array is checked on its own.
            run_together([partial(block.array_digests.get, name) for name in block.arrays])
        block, fatal, others = self._inspected(check, block)
        self.damage = self.damage or others
        self.store.refuse(fatal)
        return block

    def _inspected(
        self, check: Checking, block: Block
    ) -> tuple[Block, list[Problem], list[Problem]]:
        """The block, the problems that end the reading, and those that are only noted."""
        if check == "used":
            return checked_on_use(self.store, block), [], []
        order, content = structure_problems(self.store, block), content_problems(self.store, block)
        fatal, noted = (order, content) if check == "order" else (order + content, [])
        return block, fatal, earliest(noted)

    @cached_property
    def _opening(self) -> Block:
        return self._board_block(0)

    @cached_property
    def _start(self) -> Start:
        block = self._opening
        board, settings = read_only(block.cells(OCCUPANCY, 0)), block.config.settings
        cells = board if settings.density is None else None
        return Start(Opening(settings.opening, settings.seed, settings.density, cells), board)


def open_replay(path: str | Path, check: Checking = "all") -> Replay:
    """Open a replay for reading. Close it, or use it in a `with` statement."""
    store = Store(path)
    try:
        store.refuse(file_problems(store) if check != "order" or not store.frames else [])
    except BaseException:
        store.close()
        raise
    return Replay(store, check)


open = open_replay  # Users write `replay.open`.


def reading(run: str | Path | Replay, check: Checking) -> AbstractContextManager[Replay]:
    """A path or an open replay, ready to read. One that the caller opened stays open."""
    return nullcontext(run.checking(check)) if isinstance(run, Replay) else open_replay(run, check)
