from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from . import options
from .record import show_recorded
from .terminal import progress_bar


def recover(
    partial: Annotated[
        Path, Argument(metavar="RUN.h5.partial", help="What a killed command left behind.")
    ],
    output: Annotated[
        Path | None,
        Option(
            "--output",
            "-o",
            metavar="NEW.h5",
            help="By default RUN.h5, or RUN.recovered.h5 if that exists.",
        ),
    ] = None,
    force: options.Force = False,
) -> None:
    """Rescue the frames of a run that was killed."""
    from .. import replay

    with progress_bar("Recovering") as progress:
        recorded = replay.recover(partial, output, force=force, progress=progress)
    show_recorded(recorded)
