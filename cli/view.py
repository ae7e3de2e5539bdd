import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from . import options
from .terminal import show, tell


def view(
    source: Annotated[
        str | None,
        Argument(metavar="[SOURCE|RUN.h5]", help="A family, scenario, TOML file or replay."),
    ] = None,
    other: Annotated[
        Path | None, Argument(metavar="[OTHER.h5]", help="A second replay, to compare with.")
    ] = None,
    size: options.Size = None,
    seed: options.Seed = None,
    density: options.Density = None,
    topology: options.Topology = None,
    pattern: options.Pattern = None,
    rules: options.Set = None,
    port: Annotated[
        int, Option("--port", metavar="P", help="The port; by default a free one.")
    ] = 0,
    no_open: Annotated[bool, Option("--no-open", help="Do not open the browser.")] = False,
) -> None:
    """Play with a world, a replay or two replays in the browser."""
    from ..render import viewer

    with viewer.view(
        source,
        other,
        port=port,
        open_browser=not no_open,
        size=size,
        seed=seed,
        density=density,
        topology=topology,
        pattern=pattern,
        rules=options.parse_rules(rules),
    ) as running:
        running.wait(announce=_announce, tell=tell)


def _announce(url: str) -> None:
    show(url)
    sys.stdout.flush()
    tell("serving the viewer; press Ctrl-C to stop")
