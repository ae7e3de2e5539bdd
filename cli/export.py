from pathlib import Path
from typing import Annotated

from typer import Option

from . import options
from .terminal import progress_bar, show, tell_notes


def export(
    run: options.Run,
    output: Annotated[
        Path,
        Option(
            "--output",
            "-o",
            metavar="OUT",
            help="One generation as .rle or .cells. A range, by default all, as .npz, .npy, "
            ".json, .jsonl, .txt, .bin or .csv. Give - for standard output.",
        ),
    ],
    at: options.At = None,
    frame: options.FrameIndex = None,
    first: options.First = None,
    last: options.Last = None,
    form: Annotated[
        str | None, Option("--format", metavar="EXT", help="In place of the output's extension.")
    ] = None,
    matching: Annotated[
        Path | None,
        Option("--matching", metavar="FILE", help="Also write each cell's partner there."),
    ] = None,
) -> None:
    """Write a run as a pattern, arrays, JSON, text or counts."""
    from .. import replay

    with progress_bar("Exporting") as progress:
        exported = replay.export(
            run,
            output,
            at=at,
            frame=frame,
            first=first,
            last=last,
            format=form,
            matching=matching,
            progress=progress,
        )
    tell_notes(exported.notes)
    if output == Path("-") or (output.exists() and not output.is_file()):
        return  # A line of ours would end up among the data.
    if exported.first == exported.last:
        show(f"{exported.path}: generation {exported.last}")
    else:
        show(f"{exported.path}: generations {exported.first} to {exported.last}")
