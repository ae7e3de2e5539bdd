from pathlib import Path
from typing import Annotated

from typer import Argument

from . import options
from .record import show_recorded
from .render import show_rendered
from .terminal import show

_FAMILIES = ("mutual-aid", "switchboard")


def demo(
    folder: Annotated[Path, Argument(metavar="[DIR]", help="Where to put the files.")] = Path(
        "demo"
    ),
    force: options.Force = False,
) -> None:
    """Record both automata, verify them and make a GIF and a page of each."""
    from .. import render, replay

    for family in _FAMILIES:
        path = folder / f"{family}.h5"
        # A replay that is already there is verified again, never replaced unasked.
        if force or not path.exists():
            show_recorded(replay.record(family, path, force=force))
        verification = replay.verify(path)
        if not verification.ok:
            raise replay.DamagedReplay(path, verification.problems[0])
        show(f"{path}: {verification}")
        show_rendered(render.render(path, path.with_suffix(".gif")))
        show_rendered(render.render(path, path.with_suffix(".html")))
    show("", f"The files are in {folder.resolve()}")
