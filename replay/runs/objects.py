"""The objects on a replay's board."""

from pathlib import Path

from ...kernels import InputError, World
from ...kernels.measure import objects
from ...kernels.measure.objects import Census, ObjectCount
from .reader import open_replay

__all__ = ["Census", "ObjectCount", "census"]


def census(
    source: str | Path | World, *, at: int | None = None, frame: int | None = None
) -> Census:
    """Count the objects of a replay at generation `at`, by default the last, or of a `World`."""
    if not isinstance(source, World):
        with open_replay(source, "used") as run:
            return objects.census(run.select(at, frame).world)
    if at is not None or frame is not None:
        raise InputError("a world has only one generation", "step it, or leave out at and frame")
    return objects.census(source)
