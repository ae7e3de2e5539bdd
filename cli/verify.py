from pathlib import Path

from .terminal import show


def verify(paths: list[Path]) -> None:
    """Check replays."""
    from .. import replay

    for path in paths:
        show(replay.verify(path))
