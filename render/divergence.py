"""Pictures and animations of where two runs part."""

from collections.abc import Iterator
from functools import partial
from itertools import repeat
from pathlib import Path

from ..kernels import Grid
from ..kernels.progress import Progress, no_progress
from ..replay import Frame, Replay
from ..replay.diffing.comparison import diff
from ..replay.diffing.difference import Difference
from ..replay.diffing.verdict import verdict
from ..replay.files.pipes import keeping_pipes
from ..replay.files.threads import map_frames
from ..replay.runs.reader import Checking, reading
from .drawing.projection import Crop, Projection
from .drawing.theme import RUN_A, RUN_B
from .figures.comparison import comparison_scene
from .figures.contrast import run_names
from .figures.figure import annotated_pictures
from .figures.timeline import TimeAxis
from .outputs.destination import DEFAULT_FPS, Destination, Rendered, is_page, refuse_for_page
from .selection import Run, frames_at, strided


@keeping_pipes()
def render_diff(
    a: Run,
    b: Run,
    output: str | Path,
    *,
    difference: Difference | None = None,
    stride: int = 1,
    fps: float = DEFAULT_FPS,
    loop: bool = True,
    scale: float | None = None,
    crop: Crop | None = None,
    progress: Progress = no_progress,
) -> Rendered:
    """Draw A, B and their difference, which is `replay.diff(a, b)` unless it is given.

    A still shows the first divergence, and an animation runs from the generation before it to
    the last that both runs have. Without one, they show the end and the whole of that span. An
    `.html` page opens on the first divergence.
    """
    destination = None if is_page(output) else Destination.of(output, fps, loop)
    if not destination:
        refuse_for_page(stride, fps, loop, scale, crop)
    difference = difference or diff(a, b)
    # An altered cell is just what the picture should show, and its note names the damage.
    checks: list[Checking] = ["order" if found else "used" for found in difference.damage]
    with reading(a, checks[0]) as run_a, reading(b, checks[1]) as run_b:
        if not destination:
            from .page.two_runs import diff_page

            return diff_page(run_a, run_b, difference, progress=progress).save(output)
        runs = run_a, run_b
        grids = [run.grid for run in runs]
        grid = Grid(max(each.width for each in grids), max(each.height for each in grids))
        projection = Projection.of(grid, crop, scale, panels=3)
        generations = strided(*_shown(runs, difference, destination.is_still), stride)
        stored = difference.first.frames if difference.first and destination.is_still else None
        frames = (_frames(runs[i], generations, stored[i] if stored else None) for i in (0, 1))
        names, note = run_names(run_a.path, run_b.path), _note(runs, difference)
        scene = partial(comparison_scene, names, note, projection)
        first, last = min(run.span()[0] for run in runs), max(run.span()[1] for run in runs)
        axis = TimeAxis({RUN_A: run_a, RUN_B: run_b}, first, last, "of A (blue) and B (pink)")
        moments = zip(generations, *frames, strict=False)
        scenes = map_frames(lambda moment: scene(*moment), moments, grid)
        pictures = annotated_pictures(scenes, projection, axis)
        return destination.write(pictures, generations, [run.path for run in runs], progress)


def _shown(runs: tuple[Replay, Replay], difference: Difference, still: bool) -> tuple[int, int]:
    first = max(run.first_generation for run in runs)
    last = max(min(run.last_generation for run in runs), first)
    if difference.first is None:
        return last if still else first, last
    diverged = difference.first.generation
    return (diverged, diverged) if still else (max(diverged - 1, first), last)


def _frames(run: Replay, generations: range, stored: int | None) -> Iterator[Frame]:
    if stored is not None:  # An edit later in its generation may hide the divergence.
        return repeat(run[stored])
    if generations[0] > run.last_generation:  # The runs share no generation.
        return repeat(run[-1])
    return frames_at(run, generations)


def _note(runs: tuple[Replay, Replay], difference: Difference) -> str:
    a, b = ("{:,} to {:,}".format(*run.span()) for run in runs)
    return verdict(difference) + f" A has generations {a}; B has {b}." * (a != b)
