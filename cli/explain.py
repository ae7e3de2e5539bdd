from typing import Annotated

from typer import Option

from . import options
from .terminal import show, show_json


def explain(
    run: options.Run,
    cell: Annotated[str, Option("--cell", metavar="X,Y", help="From 0,0 at the top left.")],
    at: options.At = None,
    frame: options.FrameIndex = None,
    depth: Annotated[
        int, Option("--depth", metavar="D", help="Follow its causes back D generations.")
    ] = 0,
    as_json: options.Json = False,
) -> None:
    """Explain a cell's last and next Step."""
    from .. import replay

    explanation = replay.explain(run, options.parse_cell(cell), at=at, frame=frame, depth=depth)
    if as_json:
        show_json(explanation)
    else:
        show(*str(explanation).splitlines())
