from pathlib import Path
from typing import Annotated

from typer import BadParameter, Option

from . import options
from .record import show_recorded
from .terminal import progress_bar


def step(
    run: options.Run,
    steps: Annotated[
        int, Option("--steps", "-n", metavar="N", help="Steps to take; 0 only edits.")
    ] = 1,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="NEW.h5", help="Branch into a new replay instead."),
    ] = None,
    at: options.At = None,
    frame: options.FrameIndex = None,
    rules: options.Set = None,
    topology: options.Topology = None,
    paint: Annotated[
        list[str] | None, Option("--paint", metavar="X,Y=0|1", help="Set a cell dead or alive.")
    ] = None,
    force: options.Force = False,
) -> None:
    """Extend a replay, after any edits."""
    from .. import replay

    with progress_bar("Stepping") as progress:
        recorded = replay.step(
            run,
            steps,
            output=output,
            at=at,
            frame=frame,
            rules=options.parse_rules(rules),
            topology=topology,
            paint=dict(map(_parse_paint, paint or ())),
            force=force,
            progress=progress,
        )
    show_recorded(recorded)


def _parse_paint(text: str) -> tuple[tuple[int, int], int]:
    cell, _, state = text.partition("=")
    if state.strip() not in ("0", "1"):
        raise BadParameter(f"{text!r} is not X,Y=0 or X,Y=1", param_hint="--paint")
    return options.parse_cell(cell, "--paint"), int(state)
