"""The column beside the board: caption, rules, legend and note. Every line keeps its place."""

from ..drawing.canvas import Canvas
from ..drawing.lettering import text_width, wrapped
from ..drawing.marks import frames
from ..drawing.metrics import Metrics
from ..drawing.shapes import Box, Ring
from .scene import Entry, Scene, Symbol

_WIDTH = 264
_SUBTITLE_LINES, _NOTE_LINES = 3, 6


class Sidebar:
    def __init__(self, x: int, y: int, scene: Scene, metrics: Metrics) -> None:
        self._metrics = metrics
        self.box = Box(x, y, metrics(_WIDTH), 0)
        self._subtitle_rows = [len(self._lines(text, _SUBTITLE_LINES)) for text in scene.subtitles]
        rows = sum(self._subtitle_rows) + len(scene.settings) + 3
        self._caption = self._take(metrics.title.height + rows * metrics.row)
        self._heading = self._take(metrics.row + metrics(3))
        self._entries = [self._take(metrics.row) for _ in scene.legend]
        self._take(metrics(12))
        self._note = self._take(_NOTE_LINES * metrics.small.height)
        self._count_width = text_width(f"{scene.grid.cells:,}", metrics.body)

    def draw(self, canvas: Canvas, scene: Scene) -> None:
        if canvas.renew(self._caption, (scene.title, scene.subtitles, scene.settings)):
            self._draw_caption(canvas, scene)
        canvas.rewrite(self._heading, scene.legend_heading, self._metrics.heading)
        for box, entry in zip(self._entries, scene.legend, strict=True):
            self._draw_entry(canvas, box, entry, scene.panels[-1].colors[0])
        if canvas.renew(self._note, scene.note):
            style = self._metrics.alert if scene.alert else self._metrics.small
            for at, line in enumerate(wrapped(scene.note, style, self.box.width, _NOTE_LINES)):
                canvas.write(self._note._replace(y=self._note.y + at * style.height), line, style)

    def _take(self, height: int) -> Box:
        taken = self.box._replace(y=self.box.bottom, height=height)
        self.box = self.box._replace(height=self.box.height + height)
        return taken

    def _lines(self, subtitle: str, limit: int) -> tuple[str, ...]:
        return wrapped(subtitle, self._metrics.label, self.box.width, limit)

    def _draw_caption(self, canvas: Canvas, scene: Scene) -> None:
        metrics, (x, y, width, _) = self._metrics, self._caption
        canvas.write(self._caption, scene.title, metrics.title)
        y += metrics.title.height
        for text, rows in zip(scene.subtitles, self._subtitle_rows, strict=True):
            for at, line in enumerate(self._lines(text, rows)):
                canvas.write(Box(x, y + at * metrics.row, width, metrics.row), line, metrics.label)
            y += rows * metrics.row
        y += metrics.row - metrics(3)
        canvas.write(Box(x, y, width, metrics.row), scene.settings_heading, metrics.heading)
        y += metrics(3)
        names = (text_width(name, metrics.label) + metrics(12) for name, _ in scene.settings)
        indent = min(max(names, default=0), width // 2)
        for name, value in scene.settings:
            y += metrics.row
            canvas.write(Box(x, y, indent, metrics.row), name, metrics.label)
            canvas.write(Box(x + indent, y, width - indent, metrics.row), value, metrics.body)

    def _draw_entry(self, canvas: Canvas, box: Box, entry: Entry, background: str) -> None:
        """A line of the legend. Its count is near the board, since a GIF stores one box a frame."""
        metrics = self._metrics
        count = Box(box.x + metrics(24), box.y, self._count_width, box.height)
        if canvas.renew(box, (entry.symbol, entry.label)):
            draw_symbol(canvas, box, entry.symbol, background, metrics)
            start = count.right + metrics(8)
            label = Box(start, box.y, box.right - start, box.height)
            canvas.write(label, entry.label, metrics.body)
            canvas.renew(count, None)
        text = "–" if entry.number is None else f"{entry.number:,}"
        canvas.rewrite(count, text, metrics.body, right=True)


def draw_symbol(
    canvas: Canvas, row: Box, symbol: Symbol | None, background: str, metrics: Metrics
) -> None:
    """A legend's symbol, on a chip of the board's color, since pale colors vanish on paper."""
    if symbol is None:
        return
    chip = Box(row.x, row.y + metrics(1), metrics(18), metrics(18))
    inner = chip.inset(metrics(2))
    canvas.fill(chip, background)
    if symbol.shape == "ring":
        canvas.draw(Ring(chip.center, inner.width // 2, metrics.stroke, symbol.color, chip))
    elif symbol.shape == "cell":
        canvas.fill(inner.inset(1), symbol.color)
    else:
        canvas.draw(frames([inner], metrics.stroke, symbol.shape == "dashes", symbol.color))
