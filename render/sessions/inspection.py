"""What the page is told about the selected cell."""

from typing import Any

from ...kernels import Cell, Cells, Grid, World
from ...kernels.explanation import StepAccount
from ..drawing.palette import ALIVE, Palette
from ..figures.closeup import CLOSEUP_RADIUS, centers, window
from .events import event_rank
from .words import WORDS


def inspection(
    world: World, cell: Cell, before: Cells | None, palette: Palette, last_first: bool
) -> dict[str, Any]:
    """The cell's explanation, with the Step that the visitor came for first.

    `before` is the board that the last Step read, if it is known.
    """
    explanation = world.explain(cell)
    then = now = palette.codes(world), world.generation
    if before is not None:
        then = before * palette.swatches.index(ALIVE), world.generation - 1
    drawings = {
        WORDS["next_step"]: _drawing(explanation.next, cell, world.grid, *now),
        WORDS["last_step"]: _drawing(explanation.last, cell, world.grid, *then),
    }
    steps = [
        {"name": name, "heading": heading, "lines": lines, **drawings[name]}
        for name, (heading, lines) in zip(drawings, explanation.sections(), strict=True)
    ]
    about_last = explanation.about == "last"
    return {
        "cell": cell,
        "title": explanation.title,
        "headline": explanation.headline if about_last or not last_first else "",
        "event": event_rank(world, cell),
        "steps": steps[::-1] if about_last or last_first else steps,
    }


def _drawing(
    step: StepAccount | None, cell: Cell, grid: Grid, codes: Cells, generation: int
) -> dict[str, Any]:
    """A Step's outlines, with close-ups of the cell and of one that a line joins to it."""
    outlines = step.outlines_on_one_board(cell) if step else ()
    closeups = [
        {"cell": center, "generation": generation, "rows": _rows_around(center, codes, grid)}
        for center in centers(cell, outlines)
    ]
    return {"outlines": outlines, "closeups": closeups}


def _rows_around(cell: Cell, codes: Cells, grid: Grid) -> list[list[tuple[int, int, int] | None]]:
    """Rows of `(x, y, code)`, with None beyond a bounded edge."""
    rows = window(grid, cell, CLOSEUP_RADIUS)
    return [[(*at, int(codes[at[1], at[0]])) if at else None for at in row] for row in rows]
