from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from . import options
from .record import show_recorded
from .terminal import progress_bar, tell


def import_run(
    boards: Annotated[
        Path, Argument(metavar="BOARDS.npz", help="A .npy or .npz of [frame, y, x] boards.")
    ],
    family: Annotated[str, Option("--family", metavar="F", help="The automaton that made them.")],
    output: options.NewReplay,
    rules: options.Set = None,
    topology: options.Topology = None,
    seed: Annotated[
        int | None,
        Option("--seed", metavar="S", help="The seed of the matching, if none is given."),
    ] = None,
    matching: Annotated[
        Path | None, Option("--matching", metavar="FILE.npy", help="Each cell's partner.")
    ] = None,
    generation: Annotated[
        int | None, Option("--generation", metavar="G", help="The first board's (default 0).")
    ] = None,
    force: options.Force = False,
) -> None:
    """Store another program's boards as a replay."""
    from .. import replay
    from ..replay.files.output import quoted

    with progress_bar("Importing") as progress:
        recorded = replay.import_run(
            boards,
            output,
            family=family,
            rules=options.parse_rules(rules),
            topology=topology,
            seed=seed,
            matching=matching,
            generation=generation,
            force=force,
            progress=progress,
        )
    show_recorded(recorded)
    tell(f"The boards are stored as given; check them with: lifereplay verify {quoted(output)}")
