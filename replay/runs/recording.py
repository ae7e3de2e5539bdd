"""Records a run, from a scenario to a replay."""

from pathlib import Path
from typing import Any

from ...kernels import InputError, World
from ...kernels.portable.carrying import carried_rule
from ...kernels.progress import Progress as Progress
from ...kernels.progress import no_progress
from ...kernels.registry import is_built_in
from ..files.signals import held_signals
from ..scenarios.loading import Scenario, load_scenario
from ..scenarios.open_plane import first_at_edge
from .publishing import Recorded, interrupted, recording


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
    scenario = source if isinstance(source, Scenario) else Scenario(source.family.name, "", source)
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


def _untraced_notes(world: World) -> tuple[str, ...]:
    if is_built_in(world.family):
        return ()
    return tuple(
        f"without its source, this replay will explain cells more plainly ({why})"
        for why in carried_rule(world.family, world.rules).explanation.untraced
    )


def _edge_note(scenario: Scenario, progress: Progress) -> tuple[str, ...]:
    """Says when a pattern for the open plane reaches the edge of a board that the user chose."""
    if scenario.grows or not scenario.edgeless:
        return ()
    if (reached := first_at_edge(scenario.world, scenario.steps, progress)) is None:
        return ()
    return (
        f"the pattern first reaches the edge at generation {reached}, and from there may differ "
        "from the open plane; a larger --size puts that off",
    )
