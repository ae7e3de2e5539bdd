from typing import Annotated

from typer import BadParameter, Option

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
    picture: Annotated[
        str | None,
        Option(
            "--render",
            metavar="FILE",
            help="Draw its Step stage by stage: .png, .svg, .pdf, .gif, .mp4 or a folder.",
        ),
    ] = None,
    hold: Annotated[
        float | None,
        Option(metavar="S", help="Seconds for each stage of an animated --render (default 4)."),
    ] = None,
) -> None:
    """Explain a cell's last and next Step."""
    from .. import replay

    if hold is not None and picture is None:
        raise BadParameter("there is no animation; add --render FILE.gif", param_hint="--hold")
    place = options.parse_cell(cell)
    explanation = replay.explain(run, place, at=at, frame=frame, depth=depth)
    if picture is not None:
        from ..render.lessons import DEFAULT_HOLD, render_lesson

        hold = DEFAULT_HOLD if hold is None else hold
        render_lesson(run, picture, place, at=at, frame=frame, hold=hold)
    if as_json:
        show_json(explanation)
    else:
        show(*str(explanation).splitlines())
