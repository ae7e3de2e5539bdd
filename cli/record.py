from typing import TYPE_CHECKING, Annotated

from typer import Option

from ..replay.text import counted
from . import options
from .terminal import progress_bar, show, tell_notes

if TYPE_CHECKING:
    from ..replay import Recorded


def record(
    source: options.Source,
    output: options.NewReplay,
    steps: Annotated[
        int | None, Option("--steps", "-n", metavar="N", help="Steps to take (default 200).")
    ] = None,
    size: options.Size = None,
    seed: options.Seed = None,
    density: options.Density = None,
    topology: options.Topology = None,
    pattern: options.Pattern = None,
    rules: options.Set = None,
    every: Annotated[
        int | None, Option("--every", metavar="K", help="Store only each K-th generation.")
    ] = None,
    force: options.Force = False,
) -> None:
    """Run an automaton and store it as a replay."""
    from .. import replay

    with progress_bar("Recording") as progress:
        recorded = replay.record(
            source,
            output,
            steps=steps,
            every=every,
            force=force,
            progress=progress,
            size=size,
            seed=seed,
            density=density,
            topology=topology,
            pattern=pattern,
            rules=options.parse_rules(rules),
        )
    show_recorded(recorded)


def show_recorded(recorded: "Recorded") -> None:
    world = recorded.world
    tell_notes(recorded.notes)
    show(
        f"{recorded.path}: {world.family.title} {world.grid} {world.grid.topology}, "
        f"{counted(recorded.frames, 'frame')} to generation {world.generation}, "
        f"population {world.population:,}"
    )
