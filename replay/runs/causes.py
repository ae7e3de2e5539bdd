"""Explains a cell of a replay, and follows its causes back through the generations."""

from collections.abc import Iterator
from pathlib import Path

import msgspec
import numpy as np

from ...kernels import Cell, Explanation, World
from ...kernels.engine.reach import reach
from ...kernels.explanation import Ancestry, Cause, cell_text
from ...kernels.grid import Mask
from ...kernels.world import require_count
from ..format.schema import frames_per_chunk
from .frame import Frame
from .reader import Replay, open_replay

_CAUSES_LISTED = 200


def explain(
    path: str | Path,
    cell: Cell,
    *,
    at: int | None = None,
    frame: int | None = None,
    depth: int = 0,
) -> Explanation:
    """Explain `cell` at generation `at`, by default the last, and `depth` generations back."""
    depth = require_count(depth, "depth")
    with open_replay(path) as run:
        chosen = run.select(at, frame)
        explanation = chosen.world.explain(cell)
        if not depth:
            return explanation
        return msgspec.structs.replace(explanation, ancestry=_ancestry(run, chosen, cell, depth))


def events_behind(world: World, cell: Cell) -> tuple[Cause, ...]:
    """The overrides or swaps of the world's last Step on which `cell` depends."""
    cells, findings = np.zeros(world.grid.shape, bool), _Findings()
    cells[cell[1], cell[0]] = True
    _through_step(world, cells, findings)
    return tuple(findings.causes)


class _Findings:
    def __init__(self) -> None:
        self.total = 0
        self.causes: list[Cause] = []

    def add(self, cause: Cause) -> None:
        self.total += 1
        if len(self.causes) < _CAUSES_LISTED:
            self.causes.append(cause)

    def cells_to_list(self, cells: Mask) -> Iterator[Cell]:
        """Those of `cells` that the list has room for; the others are only counted."""
        found = np.flatnonzero(cells)
        listed = found[: _CAUSES_LISTED - len(self.causes)].tolist()
        self.total += len(found) - len(listed)
        return ((index % cells.shape[1], index // cells.shape[1]) for index in listed)


def _ancestry(run: Replay, frame: Frame, cell: Cell, depth: int) -> Ancestry:
    since = max(frame.generation - depth, run.first_generation)
    cells, findings = np.zeros(frame.occupancy.shape, bool), _Findings()
    cells[cell[1], cell[0]] = True
    for earlier in _frames_before(run, frame, since):
        if frame.event == "edit":
            cells = _through_edit(earlier.world, frame.world, cells, findings)
        elif frame.generation > since:
            # An imported frame may lack evidence; the rule then says what the Step read.
            world = frame.world if frame.world.evidence else earlier.world.step()
            cells = _through_step(world, cells, findings)
        frame = earlier
    return Ancestry(since, int(np.count_nonzero(cells)), findings.total, tuple(findings.causes))


def _frames_before(run: Replay, frame: Frame, since: int) -> Iterator[Frame]:
    """Backward from `frame` to the first frame of generation `since`, a chunk at a time."""
    span = frames_per_chunk(run.grid)
    for last in range(frame.generation, since - 1, -span):
        for earlier in reversed(list(run.frames(max(last - span + 1, since), last))):
            if (earlier.generation, earlier.index or 0) < (frame.generation, frame.index or 0):
                yield earlier


def _through_step(world: World, cells: Mask, findings: _Findings) -> Mask:
    """Note the last Step's events that `cells` depend on, and give the cells that it read."""
    step = world.last_step()
    assert step
    deciding, inputs = reach(world.family, step, cells)
    for counter in world.family.departures:
        found = counter.places(step.evidence, world.matching, deciding)
        pairs = counter.pairs(world.matching)
        for cell in findings.cells_to_list(found):
            text = f"{counter.singular} at {cell_text(cell)}"
            text += f" with {cell_text(pairs.counterpart(cell))}" if pairs else ""
            text += f" ({world.family.outcome_label(step.at('outcome', cell))})"
            findings.add(Cause(world.generation, counter.singular, cell, text))
    return inputs


def _through_edit(before: World, after: World, cells: Mask, findings: _Findings) -> Mask:
    """Note what an edit did to the settings and `cells`, and give those that it left alone."""
    for name, old, new in before.settings.changes_to(after.settings):
        text = f"edit: {name} changed from {old} to {new}"
        findings.add(Cause(after.generation, "edit", None, text))
    painted: Mask = (before.board != after.board) & cells
    for x, y in findings.cells_to_list(painted):
        text = f"edit: {x},{y} painted {'alive' if after.board[y, x] else 'dead'}"
        findings.add(Cause(after.generation, "edit", (x, y), text))
    return cells & ~painted
