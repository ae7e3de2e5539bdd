import re
from typing import TYPE_CHECKING, Annotated

from typer import BadParameter, Option

from ..replay.text import counted
from . import options
from .terminal import progress_bar, show

if TYPE_CHECKING:
    from ..render import Rendered


def render(
    run: options.Run,
    output: Annotated[
        str,
        Option(
            "--output",
            "-o",
            metavar="OUT",
            help="One generation as .png, .svg or .pdf; a range as .gif, .mp4, a folder, or an "
            ".html page to explore.",
        ),
    ],
    at: options.At = None,
    frame: options.FrameIndex = None,
    first: options.First = None,
    last: options.Last = None,
    stride: Annotated[int, Option(metavar="K", help="Draw each K-th generation.")] = 1,
    fps: Annotated[float, Option(metavar="F", help="Frames a second; at most 50 in a GIF.")] = 10,
    loop: Annotated[bool, Option("--loop/--once", help="Whether a GIF starts over.")] = True,
    scale: Annotated[
        float | None, Option(metavar="PX", help="Pixels per cell: a whole number, or 0.5, 0.25...")
    ] = None,
    crop: Annotated[
        str | None, Option(metavar="X,Y,WxH", help="Draw only this part of the board.")
    ] = None,
    cell: Annotated[str | None, Option(metavar="X,Y", help="Outline and explain a cell.")] = None,
    stages: Annotated[
        bool, Option("--stages", help="A panel for each board that a Step passes through.")
    ] = False,
    deaths: Annotated[
        bool, Option("--deaths", help="Color deaths in a family that hides them.")
    ] = False,
    no_color: Annotated[bool, Option("--no-color", help="Draw only alive or dead.")] = False,
    bare: Annotated[bool, Option("--bare", help="No margin, text or markers.")] = False,
    heat: Annotated[
        str | None,
        Option(
            metavar="KIND",
            help="Draw how often each cell had this kind of event, or 'changed', in the range.",
        ),
    ] = None,
) -> None:
    """Draw a replay as a picture, an animation or a page."""
    from ..render import render as draw

    with progress_bar("Rendering") as progress:
        rendered = draw(
            run,
            output,
            at=at,
            frame=frame,
            first=first,
            last=last,
            stride=stride,
            fps=fps,
            loop=loop,
            scale=scale,
            crop=None if crop is None else _parse_crop(crop),
            cell=None if cell is None else options.parse_cell(cell),
            color=not no_color,
            deaths=deaths,
            stages=stages,
            bare=bare,
            heat=heat,
            progress=progress,
        )
    show_rendered(rendered, "frame" if heat is None else "Step")


def show_rendered(rendered: "Rendered", unit: str = "frame") -> None:
    from ..render.outputs.destination import is_page

    generations, (width, height) = rendered.generations, rendered.size
    if is_page(rendered.path):
        show(f"{rendered.path}: a page of generations {generations[0]} to {generations[-1]}")
        return
    shown = f"generation {generations[0]}"
    if len(generations) > 1:
        frames = counted(len(generations), unit)
        shown = f"{frames}, generations {generations[0]} to {generations[-1]}"
    show(f"{rendered.path}: {shown}, {width}x{height} pixels")


def _parse_crop(text: str) -> tuple[int, int, int, int]:
    if match := re.fullmatch(r"(\d{1,9}),(\d{1,9}),(\d{1,9})(?:[xX×,](\d{1,9}))?", text.strip()):
        return int(match[1]), int(match[2]), int(match[3]), int(match[4] or match[3])
    raise BadParameter(f"{text!r} is not X,Y,WxH, such as 10,20,40x30", param_hint="--crop")
