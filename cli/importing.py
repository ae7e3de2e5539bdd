from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from . import options
from .record import show_recorded
from .terminal import progress_bar, tell


def import_run(
    boards: Annotated[
        Path,
        Argument(
            metavar="BOARDS",
            help="Consecutive boards as .npy, .npz, JSON, JSON Lines, "
            "text or raw bytes. Give - for standard input.",
        ),
    ],
    output: options.NewReplay,
    like: Annotated[
        Path | None,
        Option(
            "--like", metavar="RUN.h5", help="Take its family, rules, topology, size and matching."
        ),
    ] = None,
    family: Annotated[
        str | None, Option("--family", metavar="F", help="The automaton that made them.")
    ] = None,
    rules: options.Set = None,
    topology: options.Topology = None,
    size: Annotated[
        str | None, Option("--size", metavar="N|WxH", help="Needed if the boards are flat.")
    ] = None,
    seed: Annotated[
        int | None,
        Option("--seed", metavar="S", help="The seed of the matching, if none is given."),
    ] = None,
    matching: Annotated[
        Path | None, Option("--matching", metavar="FILE", help="Each cell's partner.")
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
            like=like,
            size=size,
            rules=options.parse_rules(rules),
            topology=topology,
            seed=seed,
            matching=matching,
            generation=generation,
            force=force,
            progress=progress,
        )
    show_recorded(recorded)
    if recorded.frames > 1:
        tell(f"The boards are stored as given; check them with: lifereplay verify {quoted(output)}")
