"""Lays scenes out as pictures: boards, a status line and a timeline, with the text beside them."""

from collections.abc import Iterable, Iterator

from ..drawing.canvas import Box, Canvas, Picture
from ..drawing.lettering import text_width
from ..drawing.marks import Overlay
from ..drawing.metrics import Metrics
from ..drawing.projection import Projection
from .inspection import Inspector, draw_outlines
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
        indices = [canvas.index(color) for color in panel.colors]
        projection.paint(canvas.pixels, panel.shown, indices)
        yield canvas.picture()


class Figure:
    """The layout comes from the first scene, so nothing moves during an animation."""

    def __init__(self, scene: Scene, projection: Projection, axis: TimeAxis | None) -> None:
        self._projection = projection
        self._metrics = metrics = Metrics(max(projection.width, projection.height))
        margin = metrics.margin
        self._boards = _board_boxes(len(scene.panels), projection, metrics)
        right = self._boards[-1].x + max(projection.width, metrics(_MIN_PANEL_WIDTH))
        width = max(right - margin, metrics(_MIN_WIDTH))
        status = Box(margin, self._boards[0].bottom + metrics(8), width, metrics.status.height)
        last = axis.last if axis else scene.generation
        split = text_width(f"Generation {last:,}", metrics.status) + metrics(12)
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
        for box, panel in zip(self._boards, scene.panels, strict=True):
            overlay = self._draw_panel(box, panel)
        if self._inspector and scene.explanation:
            draw_outlines(overlay, scene.explanation, self._projection.zoom)
            self._inspector.draw(canvas, scene.explanation, scene.panels[-1], scene.grid)
        canvas.rewrite(self._generation, f"Generation {scene.generation:,}", metrics.status)
        canvas.rewrite(self._population, scene.population, metrics.body, right=True)
        if self._timeline:
            self._timeline.point_at(scene.generation)
        self._sidebar.draw(canvas, scene)
        return canvas.picture()

    def _draw_panel(self, box: Box, panel: Panel) -> Overlay:
        canvas, metrics = self._canvas, self._metrics
        indices = [canvas.index(color) for color in panel.colors]
        self._projection.paint(box.of(canvas.pixels), panel.shown, indices)
        if len(self._boards) > 1:
            width = max(box.width, metrics(_MIN_PANEL_WIDTH))
            label = Box(box.x, box.y - metrics(24), width, metrics.row)
            canvas.rewrite(label, panel.label, metrics.heading)
        overlay = Overlay(canvas, box, self._projection, metrics.stroke)
        for rings in panel.rings:
            overlay.rings(rings)
        return overlay


def _board_boxes(count: int, projection: Projection, metrics: Metrics) -> list[Box]:
    top = metrics.margin + (metrics(22) if count > 1 else 0)
    pitch = max(projection.width, metrics(_MIN_PANEL_WIDTH)) + metrics(12)
    size = projection.width, projection.height
    return [Box(metrics.margin + at * pitch, top, *size) for at in range(count)]
