"""Record a run, or take a recorded one further."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ..kernels import Cell, InputError, Runner, World
from ..kernels.layout import pack_rows
from ..kernels.world import require_count
from .control import Progress, held_signals, no_progress
from .errors import Interrupted
from .frame import Frame
from .output import quoted, staged_output
from .reader import Replay, open_replay
from .recorder import Recorder
from .scenario import Scenario, load_scenario
from .schema import MAX_STRIDE, array_bits, frames_per_chunk
from .writer import Plan, writing


@dataclass(frozen=True)
class Recorded:
    path: Path
    frames: int
    world: World
    """The last frame's state."""
    notes: tuple[str, ...] = ()
    """What the user should be told, such as when a pattern first reached the edge."""

    def __fspath__(self) -> str:
        return str(self.path)


@contextmanager
def recording(
    world: World,
    path: str | Path,
    *,
    every: int = 1,
    force: bool = False,
    inputs: Iterable[str | Path] = (),
    stop: Callable[[], bool] = lambda: False,
) -> Iterator[Recorder]:
    """Record Steps and edits one by one. The replay appears when the block ends."""
    every = require_count(every, "every", minimum=1, maximum=MAX_STRIDE)
    plan = Plan(world.family, world.grid, tuple(array_bits(world.family)), every, "recorded")
    with (
        staged_output(path, inputs=inputs, force=force, is_replay=True) as partial,
        writing(partial, plan) as writer,
    ):
        recorder = Recorder.opening(writer, world, stop)
        yield recorder
        recorder.store_last()


@contextmanager
def branching(
    source: Replay, frame: Frame, path: str | Path, *, force: bool = False
) -> Iterator[Recorder]:
    """Like `recording`, for a new replay that begins as `source` does, up to `frame`."""
    with (
        staged_output(path, inputs=[source.path], force=force, is_replay=True) as partial,
        _continuing(source, frame, partial, lambda: False) as recorder,
    ):
        yield recorder


def record(
    source: str | Path | Scenario | World,
    path: str | Path,
    *,
    steps: int | None = None,
    every: int | None = None,
    force: bool = False,
    progress: Progress = no_progress,
    runner: Runner = "auto",
    **world_options: Any,
) -> Recorded:
    """Record a family, bundled scenario, TOML file or world.

    `world_options` are `load_scenario`'s: size, seed, density, topology, pattern and rules.
    """
    if isinstance(source, str | Path):
        source = load_scenario(source, **world_options)
    elif world_options:
        raise InputError(f"{next(iter(world_options))} cannot change a world that is already built")
    scenario = source if isinstance(source, Scenario) else _scenario_of(source)
    steps = scenario.steps if steps is None else steps
    every = scenario.every if every is None else every
    with (
        held_signals() as signals,
        recording(
            scenario.world,
            path,
            every=every,
            force=force,
            inputs=scenario.files,
            stop=lambda: bool(signals),
        ) as recorder,
    ):
        recorder.step(steps, progress, runner)
    _report_interruption(signals, Path(path), recorder, scenario.world.generation + steps)
    notes = scenario.notes + (_edge_note(scenario.world, steps) if scenario.open_plane else ())
    return Recorded(Path(path), recorder.frames, recorder.world, notes)


def step(
    path: str | Path,
    steps: int = 1,
    *,
    output: str | Path | None = None,
    at: int | None = None,
    frame: int | None = None,
    rules: Mapping[str, object] | None = None,
    topology: str | None = None,
    paint: Mapping[Cell, bool | int] | None = None,
    force: bool = False,
    progress: Progress = no_progress,
    runner: Runner = "auto",
) -> Recorded:
    """Make any edits, as one frame, then take `steps` Steps.

    The replay is extended in place, or branched into `output` from generation `at`.
    """
    if output is None and (at, frame) != (None, None):
        raise InputError("going on from an earlier frame would drop the later ones; give -o NEW.h5")
    target = Path(path if output is None else output)
    open_replay(path).close()  # A bad input is refused before anything is created.
    with (
        held_signals() as signals,
        # The lock comes before the read, or another writer's Steps could be lost.
        staged_output(
            target,
            inputs=[] if output is None else [path],
            force=force,
            is_replay=True,
            extends=output is None,
        ) as partial,
        open_replay(path) as source,
    ):
        start = source.select(at, frame)
        edited = _edited(start.world, rules, topology, paint)
        end = start.generation + require_count(steps, "steps")
        with _continuing(source, start, partial, lambda: bool(signals)) as recorder:
            if edited is not start.world:
                recorder.edit(edited)
            recorder.step(steps, progress, runner)
    _report_interruption(signals, target, recorder, end)
    return Recorded(target, recorder.frames, recorder.world)


@contextmanager
def _continuing(
    source: Replay, frame: Frame, partial: Path, stop: Callable[[], bool]
) -> Iterator[Recorder]:
    with writing(partial, Plan.of(source.store)) as writer:
        recorder = Recorder.continuing(writer, source, frame, stop)
        yield recorder
        recorder.store_last()


def _scenario_of(world: World) -> Scenario:
    return Scenario(world.family.name, "", world)


def _edited(
    world: World,
    rules: Mapping[str, object] | None,
    topology: str | None,
    paint: Mapping[Cell, bool | int] | None,
) -> World:
    if rules:
        world = world.with_rules(rules)
    if topology is not None:
        world = world.with_topology(topology)
    return world.paint(paint) if paint else world


def _report_interruption(signals: list[int], path: Path, recorder: Recorder, end: int) -> None:
    if signals:
        left = end - recorder.generation
        advice = f"; go on with: lifereplay step {quoted(path)} -n {left}" if left else ""
        saved = f"interrupted: {path} is complete up to generation {recorder.generation}"
        raise Interrupted(saved + advice, signals[0])


def _edge_note(world: World, steps: int) -> tuple[str, ...]:
    rim = np.ones(world.grid.shape, np.uint8)
    rim[1:-1, 1:-1] = 0
    edge, stepper = pack_rows(rim[np.newaxis]), world.stepper().planned(steps)
    boards, generation, end = world.rows, world.generation, world.generation + steps
    while not (touching := (boards & edge).any(axis=(1, 2))).any():
        if generation == end:
            return ()
        taken = min(frames_per_chunk(world.grid), end - generation)
        boards, generation = stepper.boards(boards[-1:], generation, taken), generation + taken
    reached = generation - len(boards) + 1 + int(touching.argmax())
    return (
        f"the pattern first reaches the edge at generation {reached}, and from there may differ "
        "from the open plane; a larger --size puts that off",
    )
