"""The regime of a recorded run, counted from its last edit and without reading its evidence."""

import numpy as np

from ...kernels import InputError, World
from ...kernels.engine.layout import Words
from ...kernels.measure.counts import MAX_STEPS, Tally, tally
from ...kernels.measure.course import Course, Simulation
from ...kernels.measure.regime import Regime, classify
from ..errors import Problem
from ..files.control import Progress, no_progress
from ..format.block import differing_frames
from ..format.integrity import first_true
from ..format.packing import Packed, as_rows
from ..format.schema import OCCUPANCY, STEP
from ..format.store import Store
from .gaps import missed_arrival
from .reader import Replay

# A few seconds' work. A small board's Step costs about as much as one of 128x128.
_QUICK_CELL_STEPS, _LEAST_CELLS = 1 << 33, 1 << 14


def regime(run: Replay, progress: Progress = no_progress) -> Regime:
    """Classify the Steps since the last edit. A strided replay's gaps are rebuilt."""
    first = _last_fresh_frame(run.store)
    world = run[first].world
    steps = require_measurable(run, run.last_generation - world.generation)
    stored = len(run) - 1 - first
    if stored > steps:
        raise run.store.damaged(Problem("it has more frames than generations since the last edit"))
    course = (_Stored if stored == steps else _Rebuilt)(run.store, first, world, steps)
    counted = tally(course, progress)
    _check_populations(run.store, first, course, counted)
    return classify(course, counted)


def is_quick_to_classify(run: Replay) -> bool:
    steps = run.last_generation - run.store.generation(_last_fresh_frame(run.store))
    return steps * max(run.store.grid.cells, _LEAST_CELLS) <= _QUICK_CELL_STEPS


def _last_fresh_frame(store: Store) -> int:
    """The last frame that no Step produced: an edit, or else the opening."""
    last = 0
    for start, entries in store.all_entries():
        if len(fresh := np.flatnonzero(entries["event"] != STEP)):
            last = start + int(fresh[-1])
    return last


def require_measurable(run: Replay, steps: int) -> int:
    if steps > MAX_STEPS:
        raise InputError(
            f"{run.path} spans {steps:,} Steps and at most {MAX_STEPS:,} can be measured; "
            "branch off a shorter run with lifereplay step -o NEW.h5 --at G"
        )
    return steps


class _Stored(Course):
    """Every generation is in the file."""

    def __init__(self, store: Store, first: int, world: World, steps: int) -> None:
        super().__init__(world.stepper(), world.generation, steps)
        self._store, self._first = store, first
        self.opening = as_words(store.packed(OCCUPANCY, first, first + 1))[0]
        self.follows_rules = store.header.origin == "recorded"

    def batch(self, index: int) -> Words:
        steps = self.steps_of(index)
        boards = self._store.packed(OCCUPANCY, self._first + steps.start, self._first + steps.stop)
        return as_words(boards)[np.newaxis]


class _Rebuilt(Simulation):
    """Simulated, and held against each stored frame that it passes."""

    def __init__(self, store: Store, first: int, world: World, steps: int) -> None:
        super().__init__(world.stepper().planned(steps), world.rows, world.generation, steps)
        self._store, self._first = store, first + 1
        self._stored_steps = _steps_of_frames(store, self._first, self)

    def batch(self, index: int) -> Words:
        history, steps = super().batch(index), self.steps_of(index)
        start, stop = np.searchsorted(self._stored_steps, [steps.start, steps.stop]).tolist()
        if start < stop:
            stored = self._store.packed(OCCUPANCY, self._first + start, self._first + stop)
            rebuilt = self.layout.read(history[0, self._stored_steps[start:stop] - steps.start])
            pair = (as_rows(stored, self._store.grid), rebuilt)
            for at in first_true(differing_frames(*(b.reshape(len(b), -1) for b in pair))):
                raise missed_arrival(self._store, self._first + start + at)
        return history


def as_words(boards: Packed) -> Words:
    if spare := -boards.shape[1] % 8:
        boards = np.pad(boards, ((0, 0), (0, spare)))
    return np.ascontiguousarray(boards).view(np.uint64)


def _steps_of_frames(store: Store, first: int, course: Course) -> np.ndarray:
    """How many of the course's Steps lie before each frame from `first` on."""
    steps: np.ndarray = store.entries(first, store.frames)["generation"] - course.generation
    for at in first_true(np.diff(steps) <= 0):
        raise store.damaged(Problem(f"frame {first + at + 1} is out of order"))
    return steps


def _check_populations(store: Store, first: int, course: Course, counted: Tally) -> None:
    """Digests would need the evidence. This also covers the frames after an early stop."""
    entries = store.entries(first, store.frames)
    expected = counted.populations(_steps_of_frames(store, first, course))
    for at in first_true(expected != entries["population"]):
        generation, stored = int(entries["generation"][at]), entries["population"][at]
        message = f"the run has {expected[at]} live cells but population says {stored}"
        raise store.damaged(Problem(message, generation, first + at, OCCUPANCY))
