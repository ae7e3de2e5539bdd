"""The page of one run."""

from ...kernels import Cell, InputError, LifeReplayError
from ...kernels.progress import Progress, no_progress
from ...replay import Replay
from ...replay.runs.reader import reading
from ..selection import Run
from .document import Page
from .payload import Payload, RunPart

# What a notebook shows unasked must be quick to make, and small enough to keep in its file.
_NOTEBOOK_CELL_STEPS, _NOTEBOOK_STEPS, _NOTEBOOK_BYTES = 1 << 27, 20_000, 1_000_000


def run_page(
    run: Run,
    *,
    at: int | None = None,
    frame: int | None = None,
    first: int | None = None,
    last: int | None = None,
    cell: Cell | None = None,
    color: bool = True,
    deaths: bool = False,
    progress: Progress = no_progress,
) -> Page:
    """A page that holds generations `first` to `last`, by default all.

    It opens on generation `at` or the stored `frame`, by default its first, and inspects `cell`.
    """
    with reading(run, "all") as replay:
        first, last = replay.span(first, last)
        start = (first, 0) if (at, frame) == (None, None) else _moment(replay, at, frame)
        if not first <= start[0] <= last:
            raise InputError(
                f"the page cannot open on generation {start[0]}", f"use {first} to {last}"
            )
        preferences = ({} if color else {"color": False}) | ({"deaths": True} if deaths else {})
        catalog = {"cell": cell and replay.grid.require(cell), "preferences": preferences}
        part = RunPart(payload := Payload(), replay, first, last, progress)
        text = payload.text(runs=[part.data()], start=start, catalog=catalog, notes=part.notes())
        size = replay.grid.width, replay.grid.height
        return Page(range(first, last + 1), size, (replay.path,), text)


def notebook_html(run: Replay) -> str | None:
    """A short run's page in a frame. None leaves the notebook to show its picture."""
    steps = run.last_generation - run.first_generation
    if steps > min(_NOTEBOOK_STEPS, _NOTEBOOK_CELL_STEPS // run.grid.cells):
        return None
    try:
        page = run_page(run)
    except LifeReplayError:
        return None
    return page._repr_html_() if len(page.payload) <= _NOTEBOOK_BYTES else None


def _moment(run: Replay, at: int | None, frame: int | None) -> tuple[int, int]:
    """The generation, and how many of its edits are made."""
    chosen = run.select(at, frame)
    edits = 0 if chosen.index is None else chosen.index - run.indices(chosen.generation).start
    return chosen.generation, edits
