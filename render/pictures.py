"""Pictures and animations of one run."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from ..kernels import AnyFamily, Cell, InputError
from ..kernels.progress import Progress, no_progress
from ..replay import Frame, Replay
from ..replay.files.threads import map_frames
from ..replay.runs.heat import counted_steps, heat, kind_named
from ..replay.runs.reader import reading
from ..replay.runs.timeline import fresh_frames
from .drawing.canvas import Picture
from .drawing.palette import Palette
from .drawing.projection import Crop, Projection
from .drawing.theme import MUTED
from .figures.figure import annotated_pictures, bare_pictures
from .figures.heat_map import heat_scene
from .figures.narration import Narrator
from .figures.timeline import TimeAxis
from .outputs.destination import (
    DEFAULT_FPS,
    Destination,
    Rendered,
    is_page,
    png_bytes,
    refuse_for_page,
)
from .selection import Run, frames_at, strided


def render(
    run: Run,
    output: str | Path,
    *,
    at: int | None = None,
    frame: int | None = None,
    first: int | None = None,
    last: int | None = None,
    stride: int = 1,
    fps: float = DEFAULT_FPS,
    loop: bool = True,
    scale: float | None = None,
    crop: Crop | None = None,
    cell: Cell | None = None,
    color: bool = True,
    deaths: bool = False,
    stages: bool = False,
    bare: bool = False,
    heat: str | None = None,
    progress: Progress = no_progress,
) -> Rendered:
    """Draw `run` in the format that `output`'s extension names.

    A `.png`, `.svg` or `.pdf` shows generation `at` or the stored `frame`, by default the last.
    A `.gif`, an `.mp4` or a folder shows each `stride`-th generation from `first` to `last`, by
    default all. With `heat`, a still shows how often each cell had that kind of event, or
    `changed`, from `first` to `last`. An `.html` page holds `first` to `last`, and opens on `at`.
    """
    if is_page(output):
        from .page import run_page

        refuse_for_page(stride, fps, loop, scale, crop, stages=stages, bare=bare, heat=bool(heat))
        return run_page(
            run, at=at, frame=frame, first=first, last=last,
            cell=cell, color=color, deaths=deaths, progress=progress,
        ).save(output)  # fmt: skip
    destination = Destination.of(output, fps, loop)
    has_range, has_one = (first, last, stride) != (None, None, 1), (at, frame) != (None, None)
    if heat is None:
        _check_choice(destination, has_range, has_one)
    else:
        others = {"--at": at is not None, "--frame": frame is not None, "--stride": stride != 1}
        others |= {"--cell": cell is not None, "--stages": stages}
        _check_heat(destination, others | {"--deaths": deaths, "--no-color": not color})
    with reading(run, "used") as replay:
        grid = replay.grid
        panels = _panel_count(replay.family, stages, bare, cell)
        projection = Projection.of(grid, crop, scale, panels)
        if heat is not None:
            steps = counted_steps(replay, first, last)
            pictures = _heat_map(replay, heat, steps, projection, bare, progress)
            return destination.write(pictures, steps, [replay.path], no_progress)
        cell = None if cell is None else grid.require(cell)
        narrator = Narrator(Palette(replay.family, color, deaths), projection, replay, cell, stages)
        frames: Iterable[Frame]
        if has_one or destination.is_still:
            chosen = replay.select(at, frame)
            frames, generations = [chosen], strided(chosen.generation, chosen.generation, 1)
        else:
            generations = strided(*replay.span(first, last), stride)
            frames = frames_at(replay, generations)
        if bare:
            boards = map_frames(lambda each: narrator.panel(each.world), frames, grid)
            pictures = bare_pictures(boards, projection)
        else:
            # A file that draws every frame appears only once they have all been checked.
            draws_all = len(generations) > 1 and stride == replay.stride == 1
            charted = replay.checking("order") if draws_all and destination.is_animation else replay
            axis = TimeAxis({MUTED: charted}, *replay.span(first, last))
            scenes = map_frames(narrator.scene, frames, grid)
            pictures = annotated_pictures(scenes, projection, axis)
        return destination.write(pictures, generations, [replay.path], progress)


def notebook_png(subject: Replay | Frame) -> bytes:
    """A frame, or a replay's last frame over its timeline."""
    run, frame = (subject, subject[-1]) if isinstance(subject, Replay) else (None, subject)
    projection = Projection.of(frame.settings.grid, None, None, 1)
    scene = Narrator(Palette(frame.family), projection, run).scene(frame)
    axis = None if run is None else TimeAxis({MUTED: run}, *run.span())
    return png_bytes(next(annotated_pictures([scene], projection, axis)))


def _heat_map(
    run: Replay, kind: str, steps: range, projection: Projection, bare: bool, progress: Progress
) -> Iterator[Picture]:
    kind = kind_named(run, kind)
    counts = heat(run, kind, first=steps[0], last=steps[-1], progress=progress)
    world = run.at(steps[-1]).world
    edited = any(index and steps[0] <= at <= steps[-1] for index, at in fresh_frames(run))
    scene = heat_scene(counts, kind, steps, world, projection, edited)
    if bare:
        yield from bare_pictures(scene.panels, projection)
    else:
        axis = TimeAxis({MUTED: run}, steps[0], steps[-1])
        yield from annotated_pictures([scene], projection, axis)


def _check_heat(destination: Destination, others: dict[str, bool]) -> None:
    if not destination.is_still:
        raise InputError("--heat makes one picture", "write a .png, .svg or .pdf")
    for option in (option for option, is_given in others.items() if is_given):
        raise InputError(
            f"--heat sums every Step of a range, so it cannot take {option}",
            "drop it, and choose the range with --from and --to",
        )


def _check_choice(destination: Destination, has_range: bool, has_one: bool) -> None:
    if has_range and has_one:
        raise InputError("one frame and a range were both given; give one of them")
    if has_range and destination.is_still:
        raise InputError(
            f"{destination.kind} holds one generation",
            "use --at, or a .gif or a folder for a range",
        )


def _panel_count(family: AnyFamily, stages: bool, bare: bool, cell: Cell | None) -> int:
    if bare and (stages or cell is not None):
        other = "--stages" if stages else "--cell"
        raise InputError(f"--bare is the board alone, so it cannot show {other}; drop one of them")
    if stages and not family.stages:
        raise InputError(f"a Step of {family.title} has only one stage; drop --stages")
    return 1 + len(family.stages) * stages
