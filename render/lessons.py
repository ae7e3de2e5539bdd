"""A lesson of one cell's Step, as a still or an animation."""

from pathlib import Path

from ..kernels import Cell, InputError
from ..kernels.progress import no_progress
from ..replay.runs.reader import reading
from .figures.lesson import lesson_of
from .figures.slides import lesson_slides, lesson_still
from .outputs.destination import Destination, Rendered
from .selection import Run

DEFAULT_HOLD = 4
_MIN_HOLD, _MAX_HOLD = 0.1, 100


def render_lesson(
    run: Run,
    output: str | Path,
    cell: Cell,
    *,
    at: int | None = None,
    frame: int | None = None,
    hold: float = DEFAULT_HOLD,
) -> Rendered:
    """Draw, stage by stage, the Step that the headline of `cell`'s explanation is about.

    A `.png`, `.svg` or `.pdf` has the stages side by side. A `.gif` or an `.mp4` shows each for
    `hold` seconds, and a folder gets a PNG of each.
    """
    if not _MIN_HOLD <= hold <= _MAX_HOLD:
        raise InputError(
            f"a stage cannot be held for {hold:g} seconds", f"use {_MIN_HOLD} to {_MAX_HOLD}"
        )
    destination = Destination.of(output, 1 / hold, loop=True, pages=False)
    with reading(run, "used") as replay:
        world = replay.select(at, frame).world
        explanation = world.explain(cell)
        if explanation.about == "last":
            lesson = lesson_of(explanation, replay.at(world.generation - 1).world, world)
        else:
            lesson = lesson_of(explanation, world, world.step())
        pictures = [lesson_still(lesson)] if destination.is_still else [*lesson_slides(lesson)]
        generation, numbers = explanation.leading.generation, range(1, len(pictures) + 1)
        shown = range(generation, generation + 1)
        return destination.write(pictures, shown, [replay.path], no_progress, numbers)
