"""Turns a frame into a scene, from its family's declaration alone."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from ...kernels import Cell, Cells, Grid, Outcome, World
from ...kernels.grid import Mask
from ...kernels.histogram import value_counts
from ...kernels.rules import setting_text
from ...replay import Frame, Replay
from ...replay.text import counted
from ..drawing.marks import Rings, ring_limit, rings_if_rare
from ..drawing.palette import UNKNOWN, Palette
from ..drawing.projection import Projection
from ..drawing.theme import MARKER
from .scene import Entry, Panel, Scene, Symbol
from .stages import GAINED, LOST, PRECEDENCE, earlier_stages

_CHANGES_LISTED = 3

_ValueCounts: TypeAlias = dict[str, list[int]]
"""The `value_counts` of each array that the legend reads; empty without evidence."""


@dataclass(frozen=True)
class Narrator:
    palette: Palette
    projection: Projection
    run: Replay | None = None
    """Where the frames come from; without it, an edit is named but not described."""
    cell: Cell | None = None
    stages: bool = False

    def scene(self, frame: Frame) -> Scene:
        world, panel = frame.world, self.panel(frame.world)
        counts = _value_counts(world)
        note, rings = self._edit(frame) if frame.event == "edit" else ("", [*self._rare(world)])
        earlier = list(self._earlier_panels(world)) if self.stages else []
        explanation = None if self.cell is None else world.explain(self.cell)
        is_last = explanation and explanation.last and (self.stages or explanation.about == "last")
        return Scene(
            grid=world.grid,
            generation=world.generation,
            panels=[*earlier, panel._replace(rings=rings if self.palette.color else ())],
            title=world.family.title,
            subtitles=subtitles(world, self.projection),
            settings_heading="Rules",
            settings=rule_lines(world),
            legend_heading="This Step",
            legend=self._legend(world, counts, earlier),
            population=f"population {world.population:,}",
            note=note + self._key(world),
            alert=frame.event == "edit",
            explanation=explanation,
            before=(earlier[0] if earlier else self._before(world)) if is_last else None,
        )

    def panel(self, world: World) -> Panel:
        palette, codes = self.palette, self.palette.codes(world)
        shown = self.projection.shown(codes, palette.precedence)
        return Panel("After", codes, palette.colors, shown)

    def _rare(self, world: World) -> Iterator[Rings]:
        """Rings for each kind of event that is rare, however common the others are."""
        if world.evidence is None or not self.palette.color:
            return
        for counter in world.family.departures:
            for value in counter.values:
                cells, dotted = world.evidence[counter.array], counter.array != "outcome"
                color = MARKER if dotted else self.palette.colors[value]
                yield rings_if_rare(color, cells, self.projection.crop, dotted, value)

    def _edit(self, frame: Frame) -> tuple[str, list[Rings]]:
        """What the edits of this generation have changed so far."""
        if self.run is None:
            return "Edited. ", []
        before = self.run[self.run.indices(frame.generation)[0]].world
        painted: Mask = before.board != frame.occupancy
        count = int(np.count_nonzero(painted))
        changes = [f"{counted(count, 'cell')} painted"] if count else []
        changes += ["{} {} → {}".format(*c) for c in before.settings.changes_to(frame.settings)]
        if len(changes) > _CHANGES_LISTED + 1:  # The note must have room for the rest of its text.
            changes[_CHANGES_LISTED:] = [f"and {len(changes) - _CHANGES_LISTED} more settings"]
        rings = rings_if_rare(MARKER, painted, self.projection.crop, dotted=True)
        return f"Edited: {', '.join(changes) or 'no change'}. ", [rings]

    def _key(self, world: World) -> str:
        if world.evidence is None:
            return f"No evidence: {world.no_evidence}. Live cells are gray."
        if not self.palette.color:
            return "Color is off. Live cells are gray."
        if self.palette.family.departures:
            limit = ring_limit(self.projection.crop)
            return f"Rare events are ringed: each kind that has {limit} cells or fewer."
        return ""

    def _before(self, world: World) -> Panel | None:
        """The board that the last Step read, which only a family with stages keeps as evidence."""
        board = None
        if self.run and not world.family.stages:
            board = self.run.at(world.generation - 1).occupancy
        return next(self._earlier_panels(world, board), None)

    def _earlier_panels(self, world: World, before: Cells | None = None) -> Iterator[Panel]:
        with_counts = self.projection.has_room_for_counts
        for stage in earlier_stages(world, self.palette, with_counts, before):
            label = stage.name.capitalize() + ": no evidence" * (world.evidence is None)
            label += ", with counts" * (stage.counts is not None)
            shown = self.projection.shown(stage.codes, PRECEDENCE)
            yield Panel(label, stage.codes, stage.colors, shown, (), stage.name, stage.counts)

    def _legend(self, world: World, counts: _ValueCounts, earlier: list[Panel]) -> list[Entry]:
        entries = [*self._outcome_entries(counts), *self._event_entries(counts, earlier)]
        if self.palette.shows_outcomes(world):
            return entries
        return [entry._replace(symbol=None) for entry in entries]

    def _outcome_entries(self, counts: _ValueCounts) -> Iterator[Entry]:
        outcomes = self.palette.family.outcomes
        for code, outcome in enumerate(outcomes):
            yield self._outcome_entry(outcome, counts["outcome"][code] if counts else None)
        if self.run and self.run.origin == "imported":
            count = sum(counts["outcome"][len(outcomes) :]) if counts else None
            yield self._outcome_entry(UNKNOWN, count)

    def _outcome_entry(self, outcome: Outcome, count: int | None) -> Entry:
        if outcome.optional and self.palette.color and not self.palette.deaths:
            return Entry(None, count, f"{outcome.label} (not drawn)")
        return Entry(Symbol("cell", outcome.color), count, outcome.label)

    def _event_entries(self, counts: _ValueCounts, earlier: list[Panel]) -> Iterator[Entry]:
        family = self.palette.family
        for counter in family.counters:
            count = counter.count_in(counts[counter.array]) if counts else None
            symbol = Symbol("ring", MARKER) if counter.departure else None
            yield Entry(symbol, count, counter.singular + "s" * (count != 1))
        for panel, (label, _) in zip(earlier[1:], family.stages[1:], strict=False):
            cells = value_counts(panel.codes)
            for code, verb in ((GAINED, "gained"), (LOST, "lost")):
                count = cells[code] if counts else None
                yield Entry(Symbol("cell", panel.colors[code]), count, f"{verb} ({label})")


def _value_counts(world: World) -> _ValueCounts:
    arrays = {"outcome", *(counter.array for counter in world.family.counters)}
    return {name: value_counts(world.evidence[name]) for name in arrays} if world.evidence else {}


def subtitles(world: World, projection: Projection) -> list[str]:
    view = projection_lines(projection, world.grid.shape)
    return [board_line(world.grid), world.settings.opening_text(), *view]


def rule_lines(world: World) -> list[tuple[str, str]]:
    values = world.rules.as_dict().items()
    return [(name, setting_text(value) or "none") for name, value in values] or [("none", "")]


def board_line(grid: Grid) -> str:
    return f"{grid.width} × {grid.height} {grid.topology}"


def projection_lines(projection: Projection, shape: tuple[int, ...]) -> Iterator[str]:
    x, y, width, height = projection.crop
    if (height, width) != shape:
        yield f"showing {width} × {height} from {x},{y}"
    if projection.shrink > 1:
        yield f"{projection.shrink} × {projection.shrink} cells per pixel"
