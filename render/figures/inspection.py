"""One cell's inspection: outlines on the boards, magnified views and the written explanation."""

from collections.abc import Sequence
from itertools import islice

from ...kernels import Cell, Explanation, Outline
from ...kernels.explanation import StepAccount, cell_text
from ..drawing.canvas import Canvas
from ..drawing.lettering import wrapped
from ..drawing.marks import Overlay
from ..drawing.metrics import Metrics
from ..drawing.shapes import Box
from ..drawing.theme import INK
from .closeup import CLOSEUP_RADIUS, CloseUp, centers
from .scene import Scene, Symbol
from .sidebar import draw_symbol

_WIDTH, _LABEL_WIDTH = 520, 124
_ZOOM, _SIDE = 24, 2 * CLOSEUP_RADIUS + 1
_HEADLINE_LINES = 3
_SPARE_LINES = 6
"""For the title, two headings, the gap between them and lines that wrap."""


def outlined(
    explanation: Explanation, stages: Sequence[str]
) -> tuple[StepAccount, Sequence[Sequence[Outline]]]:
    """The headline's Step, or the last if the panels are its `stages`, and each one's outlines."""
    if len(stages) > 1 and (step := explanation.last):
        return step, [stage_outlines(step, explanation.cell, name) for name in stages]
    step = explanation.leading
    return step, [*[()] * (len(stages) - 1), step.outlines_on_one_board(explanation.cell)]


def stage_outlines(step: StepAccount, cell: Cell, stage: str) -> list[Outline]:
    """What `step` reads on one of its boards, and last the inspected cell."""
    own = step.outlines_on_one_board(cell)[-1]
    return [*(each for each in step.outlines if each.stage == stage), own]


def outline_symbol(outline: Outline) -> Symbol:
    return Symbol("dashes" if outline.dashed else "outline", outline.color)


def draw_outlines(overlay: Overlay, cell: Cell, outlines: Sequence[Outline]) -> None:
    for outline in outlines:
        overlay.outline(outline.cells, outline.color, outline.dashed)
    for outline in outlines:
        for other in outline.cells if outline.linked else ():
            start, end = (other, cell) if outline.arrow == "in" else (cell, other)
            overlay.link(start, end, outline.color, bool(outline.arrow))


class Inspector:
    def __init__(self, x: int, y: int, explanation: Explanation, metrics: Metrics) -> None:
        self._metrics = metrics
        self._views_top = y + _HEADLINE_LINES * metrics.status.height + metrics(28)
        self._text_top = self._views_top + _SIDE * metrics(_ZOOM) + metrics(30)
        lines = 2 * len(next(explanation.sections())[1]) + _SPARE_LINES
        height = self._text_top - y + lines * metrics.small.height
        self.box = Box(x, y, metrics(_WIDTH), height)

    def draw(
        self, canvas: Canvas, explanation: Explanation, step: StepAccount, scene: Scene
    ) -> None:
        metrics, box = self._metrics, self.box
        canvas.clear(box)
        headline = wrapped(explanation.headline, metrics.status, box.width, _HEADLINE_LINES)
        for at, line in enumerate(headline):
            canvas.write(box._replace(y=box.y + at * metrics.status.height), line, metrics.status)
        label = box._replace(y=self._views_top - metrics(24))
        canvas.write(label, f"Outlines: {explanation.heading(step)}", metrics.label)
        outlines = step.outlines_on_one_board(explanation.cell)
        x = self._draw_views(canvas, explanation.cell, outlines, scene)
        on_stages = step.outlines if len(scene.panels) > 1 else ()
        self._draw_key(canvas, x, [*on_stages, *outlines], scene.panels[-1].colors[0])
        self._draw_text(canvas, explanation)

    def _draw_views(
        self, canvas: Canvas, cell: Cell, outlines: Sequence[Outline], scene: Scene
    ) -> int:
        """The close-ups, side by side. Gives the x at which they end."""
        metrics, x, panel = self._metrics, self.box.x, scene.before or scene.panels[-1]
        which = f", {panel.stage}" if scene.before else ""
        for center in centers(cell, outlines):
            view = Box(x, self._views_top, *[_SIDE * metrics(_ZOOM)] * 2)
            closeup = CloseUp(scene.grid, center)
            closeup.draw(canvas, view, panel.codes, panel.colors, outlines, metrics.stroke)
            caption = view._replace(y=view.bottom + metrics(2))
            canvas.write(caption, f"around {cell_text(center)}{which}", metrics.small)
            x = view.right + metrics(10)
        return x

    def _draw_key(self, canvas: Canvas, x: int, outlines: Sequence[Outline], ground: str) -> None:
        metrics = self._metrics
        key = dict.fromkeys((outline_symbol(each), each.label) for each in reversed(outlines))
        rows = range(self._views_top, self._text_top - metrics.row, metrics.row)
        for y, (symbol, words) in zip(rows, key, strict=False):
            row = Box(x, y, self.box.right - x, metrics.row)
            draw_symbol(canvas, row, symbol, ground, metrics)
            label = Box(x + metrics(24), y + metrics(1), row.width - metrics(24), row.height)
            canvas.write(label, words, metrics.small._replace(color=INK))

    def _draw_text(self, canvas: Canvas, explanation: Explanation) -> None:
        label, indent = self._metrics.small, self._metrics(_LABEL_WIDTH)
        body, (x, _, width, _) = label._replace(color=INK), self.box
        canvas.write(Box(x, self._text_top, width, label.height), explanation.title, body)
        rows = iter(range(self._text_top + label.height * 3 // 2, self.box.bottom, label.height))
        sections = [*explanation.sections()]
        for heading, lines in sections[:: -1 if explanation.about == "last" else 1]:
            for y in islice(rows, 1):
                canvas.write(Box(x, y, width, label.height), heading, body._replace(bold=True))
            for name, words in lines:
                for part, y in zip(wrapped(words, body, width - indent, 2), rows, strict=False):
                    canvas.write(Box(x, y, indent, label.height), name, label)
                    canvas.write(Box(x + indent, y, width - indent, label.height), part, body)
                    name = ""
            next(rows, None)
