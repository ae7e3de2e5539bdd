from pathlib import Path
from typing import Annotated

from typer import Option

from . import options
from .terminal import progress_bar, show, tell


def export(
    run: options.Run,
    output: Annotated[
        Path,
        Option(
            "--output",
            "-o",
            metavar="OUT",
            help="One generation as .rle or .cells; a range, by default all, as .npz or .csv.",
        ),
    ],
    at: options.At = None,
    frame: options.FrameIndex = None,
    first: options.First = None,
    last: options.Last = None,
) -> None:
    """Write a pattern file, NumPy arrays or a table of counts."""
    from .. import replay

    with progress_bar("Exporting") as progress:
        exported = replay.export(
            run, output, at=at, frame=frame, first=first, last=last, progress=progress
        )
    for note in exported.notes:
        tell(f"note: {note}")
    if exported.first == exported.last:
        show(f"{exported.path}: generation {exported.last}")
    else:
        show(f"{exported.path}: generations {exported.first} to {exported.last}")
