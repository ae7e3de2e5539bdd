"""Lays scenes out as pictures: boards, a status line and a timeline, with the text beside them."""

from collections.abc import Iterable, Iterator, Sequence

from ...kernels import Outline
from ..drawing.canvas import Canvas, Picture
from ..drawing.lettering import text_width
from ..drawing.marks import READABLE_ZOOM, Overlay, Rings
from ..drawing.metrics import Metrics
from ..drawing.projection import Projection
from ..drawing.shapes import Box, Tiles
from .closeup import centers
from .inspection import Inspector, draw_outlines, outlined
from .scene import Panel, Scene
from .sidebar import Sidebar
from .timeline import TimeAxis, Timeline

_MIN_WIDTH = 400
_MIN_PANEL_WIDTH = 200


def annotated_pictures(
    scenes: Iterable[Scene], projection: Projection, axis: TimeAxis | None
) -> Iterator[Picture]:
    figure = None
    for scene in scenes:
        figure = figure or Figure(scene, projection, axis)
        yield figure.draw(scene)


def bare_pictures(panels: Iterable[Panel], projection: Projection) -> Iterator[Picture]:
    canvas = Canvas(projection.width, projection.height)
    for panel in panels:
        canvas.draw(Tiles(canvas.box, panel.shown, panel.colors, projection.zoom))
        yield canvas.picture()


class Figure:
    """Draws scenes in the layout of the first, so that nothing moves during an animation."""

    def __init__(self, scene: Scene, projection: Projection, axis: TimeAxis | None) -> None:
        self._projection = projection
        self._metrics = metrics = Metrics(max(projection.width, projection.height))
        margin = metrics.margin
        self._boards = _board_boxes(len(scene.panels), projection, metrics)
        right = self._boards[-1].x + max(projection.width, metrics(_MIN_PANEL_WIDTH))
        width = max(right - margin, metrics(_MIN_WIDTH))
        status = Box(margin, self._boards[-1].bottom + metrics(8), width, metrics.status.height)
        last = axis.last if axis else scene.generation
        split = text_width(_when(scene._replace(generation=last)), metrics.status) + metrics(12)
        self._generation = status._replace(width=split)
        self._population = Box(status.x + split, status.y + metrics(2), width - split, metrics.row)
        chart = Box(margin, status.bottom + metrics(8), width, metrics(62))
        self._sidebar = Sidebar(status.right + margin, margin - metrics(6), scene, metrics)
        parts = [chart if axis else status, self._sidebar.box]
        self._inspector = None
        if scene.explanation:
            x = self._sidebar.box.right + margin
            self._inspector = Inspector(x, margin - metrics(2), scene.explanation, metrics)
            parts.append(self._inspector.box)
        right, bottom = max(box.right for box in parts), max(box.bottom for box in parts)
        self._canvas = Canvas(right + metrics(12), bottom + metrics(12))
        self._timeline = Timeline(self._canvas, chart, axis, metrics) if axis else None

    def draw(self, scene: Scene) -> Picture:
        canvas, metrics = self._canvas, self._metrics
        outlines: Sequence[Sequence[Outline]] = [()] * len(scene.panels)
        if self._inspector and scene.explanation:
            step, outlines = outlined(scene.explanation, [panel.stage for panel in scene.panels])
            self._inspector.draw(canvas, scene.explanation, step, scene)
        for box, panel, own in zip(self._boards, scene.panels, outlines, strict=True):
            self._draw_panel(box, panel, own)
        canvas.rewrite(self._generation, _when(scene), metrics.status)
        canvas.rewrite(self._population, scene.population, metrics.body, right=True)
        if self._timeline and scene.since is None:
            self._timeline.point_at(scene.generation)
        self._sidebar.draw(canvas, scene)
        return canvas.picture()

    def _draw_panel(self, box: Box, panel: Panel, outlines: Sequence[Outline]) -> None:
        """The last of the `outlines`, if there are any, is the inspected cell's."""
        canvas, metrics, projection = self._canvas, self._metrics, self._projection
        canvas.draw(Tiles(box, panel.shown, panel.colors, projection.zoom))
        if len(self._boards) > 1:
            width = max(box.width, metrics(_MIN_PANEL_WIDTH))
            label = Box(box.x, box.y - metrics(24), width, metrics.row)
            canvas.rewrite(label, panel.label, metrics.heading)
        overlay = Overlay(canvas, box, projection, metrics.stroke)
        rings, inspected = panel.rings, []
        if outlines:
            inspected = centers(outlines[-1].cells[0], outlines)
            draw_outlines(overlay, inspected[0], outlines)
        if outlines and projection.zoom < READABLE_ZOOM:
            ends = [outlines[-1], *(each for each in outlines if each.linked)]
            rings = [*(Rings(each.color, each.cells) for each in ends), *rings]
        overlay.rings(rings)
        if panel.counts is not None:
            counts = projection.crop.of(panel.counts)
            overlay.counts(counts, panel.shown, panel.colors, set(inspected))


def _when(scene: Scene) -> str:
    if scene.since in (None, scene.generation):
        return f"Generation {scene.generation:,}"
    return f"Generations {scene.since:,} to {scene.generation:,}"


def _board_boxes(count: int, projection: Projection, metrics: Metrics) -> list[Box]:
    top = metrics.margin + (metrics(22) if count > 1 else 0)
    size = width, height = projection.width, projection.height
    if projection.stacks:
        across, down = 0, height + metrics(34)
    else:
        across, down = max(width, metrics(_MIN_PANEL_WIDTH)) + metrics(12), 0
    return [Box(metrics.margin + at * across, top + at * down, *size) for at in range(count)]
