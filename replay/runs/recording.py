"""Record a run, or take a recorded one further."""

from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...kernels import Cell, InputError, World
from ...kernels.portable.carrying import carried_rule
from ...kernels.registry import is_built_in
from ...kernels.world import require_count
from ..files.control import Progress, held_signals, no_progress
from ..files.pipes import is_pipe
from ..format.chunks import FilePlan
from ..scenarios.loading import Scenario, load_scenario
from ..scenarios.open_plane import first_at_edge
from .publishing import Write, interrupted, keep_original, publishing, recording
from .reader import open_replay
from .recorder import Recorder, stop_for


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


def record(
    source: str | Path | Scenario | World,
    path: str | Path,
    *,
    steps: int | None = None,
    every: int | None = None,
    force: bool = False,
    progress: Progress = no_progress,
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
    scenario = scenario.lasting(scenario.steps if steps is None else steps, progress)
    every = scenario.every if every is None else every
    notes = scenario.notes + _edge_note(scenario, progress) + _untraced_notes(scenario.world)
    with (
        held_signals() as signals,
        recording(
            scenario.world,
            path,
            every=every,
            force=force,
            inputs=scenario.files,
            open_plane=scenario.grows,
        ) as recorder,
    ):
        recorder.step(scenario.steps, progress)
    if signals:
        raise interrupted(Path(path), recorder, signals[0])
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
) -> Recorded:
    """Make any edits, as one frame, then take `steps` Steps.

    The replay is extended in place, or branched into `output` from generation `at`. If its board
    was chosen to stand in for the open plane, Steps that reach the edge need a `topology`.
    """
    if output is None and (at, frame) != (None, None):
        raise InputError("going on from an earlier frame would drop the later ones; give -o NEW.h5")
    if output is None and is_pipe(Path(path)):
        raise InputError(f"{path} is a pipe, which cannot be extended; give -o NEW.h5")
    target, steps = Path(path if output is None else output), require_count(steps, "steps")
    open_replay(path).close()  # A bad input is refused before anything is created.
    edited: World | None = None
    notes: tuple[str, ...] = ()

    def begin(stack: ExitStack, write: Write) -> Recorder:
        """The input is read under the output's lock, or another writer's Steps could be lost."""
        nonlocal edited, notes
        source = stack.enter_context(open_replay(path))
        start = source.select(at, frame)
        edited = _edited(start.world, rules, topology, paint)
        plan = FilePlan.of(source.store)
        if topology is not None:
            plan = plan._replace(open_plane=False)
        if plan.open_plane:
            _refuse_the_edge(edited or start.world, steps, progress)
        if output is None and source.store.has_additions():
            notes = keep_original(target, start.generation)
        return Recorder.continuing(write(plan), source, start)

    inputs = [] if output is None else [path]
    with held_signals(), publishing(target, begin, inputs, force, output is None) as recorder:
        if edited:
            recorder.edit(edited)
        recorder.step(steps, progress)
    return Recorded(target, recorder.frames, recorder.world, notes)


def _scenario_of(world: World) -> Scenario:
    return Scenario(world.family.name, "", world)


def _edited(
    world: World,
    rules: Mapping[str, object] | None,
    topology: str | None,
    paint: Mapping[Cell, bool | int] | None,
) -> World | None:
    if not (rules or paint) and topology is None:
        return None
    if rules:
        world = world.with_rules(rules)
    if topology is not None:
        world = world.with_topology(topology)
    return world.paint(paint) if paint else world


def _refuse_the_edge(world: World, steps: int, progress: Progress) -> None:
    with held_signals() as signals:

        def watch(done: int, total: int) -> None:
            stop_for(signals)
            progress(done, total)

        reached = first_at_edge(world, steps, watch)
    if reached is not None:
        raise InputError(
            f"the pattern reaches the edge of its {world.grid} board at generation {reached}, and "
            "would then differ from the open plane",
            f"record it again with --steps {world.generation + steps} for a larger board, or give "
            "--topology torus or bounded to accept a finite world",
        )


def _untraced_notes(world: World) -> tuple[str, ...]:
    if is_built_in(world.family):
        return ()
    return tuple(
        f"without its source, this replay will explain cells more plainly ({why})"
        for why in carried_rule(world.family, world.rules).explanation.untraced
    )


def _edge_note(scenario: Scenario, progress: Progress) -> tuple[str, ...]:
    """Says when a pattern for the open plane reaches the edge of a board that the user chose."""
    if scenario.grows or not scenario.open_plane:
        return ()
    if (reached := first_at_edge(scenario.world, scenario.steps, progress)) is None:
        return ()
    return (
        f"the pattern first reaches the edge at generation {reached}, and from there may differ "
        "from the open plane; a larger --size puts that off",
    )
