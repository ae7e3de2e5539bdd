from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from . import options
from .failures import FAILED
from .terminal import progress_bar, show, show_json


def diff(
    a: Annotated[Path, Argument(metavar="A.h5", help="A replay.")],
    b: Annotated[Path, Argument(metavar="B.h5", help="Another replay.")],
    as_json: options.Json = False,
    cells: Annotated[
        Path | None, Option("--cells", metavar="FILE.csv", help="Write every differing cell.")
    ] = None,
    picture: Annotated[
        Path | None,
        Option(
            "--render",
            metavar="FILE",
            help="Draw the first difference (.png, .svg, .pdf) or its spread (.gif, .mp4), or "
            "write a page that opens on it (.html).",
        ),
    ] = None,
) -> None:
    """Say where two runs first part, and why."""
    from .. import replay

    with progress_bar("Comparing") as progress:
        difference = replay.diff(a, b, cells=cells, progress=progress)
    if as_json:
        show_json(difference)
    else:
        show(*replay.describe(difference))
    if picture:
        from .. import render

        with progress_bar("Drawing") as progress:
            render.render_diff(a, b, picture, difference=difference, progress=progress)
    if not difference.equal:
        raise Exit(FAILED)
