"""What the page is told about the selected cell."""

from typing import Any

from ...kernels import Cell, Cells, Grid, Outline, World
from ...kernels.explanation import StepAccount
from .events import event_rank

_CLOSEUP_RADIUS = 3


def inspection(
    world: World, cell: Cell | None, codes: Cells, last_first: bool
) -> dict[str, Any] | None:
    """The cell's explanation, with the Step that the visitor came for first."""
    # The page may still hold a cell of the larger board that it showed before this action.
    if cell is None or not (0 <= cell[0] < world.grid.width and 0 <= cell[1] < world.grid.height):
        return None
    explanation = world.explain(cell)
    accounts = {"Next Step": explanation.next, "Last Step": explanation.last}
    steps = [
        {"name": name, "heading": heading, "lines": lines, "outlines": _outlines(account, cell)}
        for (name, account), (heading, lines) in zip(accounts.items(), explanation.sections(), strict=True)
    ]
    about_last = explanation.about == "last"
    linked = [other for each in explanation.outlines if each.linked for other in each.cells]
    return {
        "cell": cell,
        "title": explanation.title,
        "headline": explanation.headline if about_last or not last_first else "",
        "event": event_rank(world, cell),
        "steps": steps[::-1] if about_last or last_first else steps,
        "closeups": [_closeup(codes, world.grid, center) for center in (cell, *linked[:1])],
    }


def _outlines(account: StepAccount | None, cell: Cell) -> tuple[Outline, ...]:
    return account.outlines_on_one_board(cell) if account else ()


def _closeup(codes: Cells, grid: Grid, cell: Cell) -> dict[str, Any]:
    """Rows of `(x, y, code)` around `cell`, with None beyond a bounded edge."""

    def entry(x: int, y: int) -> tuple[int, int, int] | None:
        wrapped = x % grid.width, y % grid.height
        if wrapped != (x, y) and grid.topology == "bounded":
            return None
        return *wrapped, int(codes[wrapped[1], wrapped[0]])

    offsets = range(-_CLOSEUP_RADIUS, _CLOSEUP_RADIUS + 1)
    rows = [[entry(cell[0] + dx, cell[1] + dy) for dx in offsets] for dy in offsets]
    return {"cell": cell, "rows": rows}
