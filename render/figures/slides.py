"""Lays a lesson out in large type: all its stages side by side, or one slide for each."""

from collections.abc import Callable, Iterator
from functools import partial

from ...kernels.explanation import cell_text
from ..drawing.canvas import Canvas, Picture
from ..drawing.lettering import Style, text_width, wrapped
from ..drawing.marks import draw_link
from ..drawing.metrics import Metrics
from ..drawing.shapes import Box
from ..drawing.theme import FAINT, INK, MUTED
from .lesson import Lesson, Part
from .sidebar import draw_symbol

_MARGIN, _GAP, _VIEW_GAP = 40, 44, 20
_COLUMN, _TALLEST_VIEW = 480, 350
_SLIDE_WIDTH, _SLIDE_VIEWS, _SLIDE_TALLEST_VIEW = 1280, 620, 392
_HEADLINE, _TITLE = Style(32, bold=True), Style(28, bold=True)
_CAPTION, _SLIDE_CAPTION, _NOTE = Style(24), Style(27), Style(20, MUTED)
_MAX_LINES = 5
_CHIPS = Metrics(1000)


def lesson_still(lesson: Lesson) -> Picture:
    def draw(page: _Page) -> None:
        y = page.heading()
        columns = range(_MARGIN, page.width - _MARGIN, _COLUMN + _GAP)
        parts, ends = [*enumerate(zip(columns, lesson.parts, strict=True))], []
        for at, (x, part) in parts:
            below = page.lines(Box(x, y, _COLUMN, 0), _title(at, part), _TITLE) + 6
            ends.append(page.views(Box(x, below, _COLUMN, _TALLEST_VIEW), part))
        for _, (x, part) in parts:
            page.caption(Box(x, max(ends) + 16, _COLUMN, 0), part, _CAPTION)

    width = len(lesson.parts) * (_COLUMN + _GAP) - _GAP + 2 * _MARGIN
    return next(_pictures(lesson, width, [draw]))


def lesson_slides(lesson: Lesson) -> Iterator[Picture]:
    def draw(shown: int, page: _Page) -> None:
        y, part = page.tabs(page.heading(), shown), lesson.parts[shown]
        room = Box(_MARGIN, y, _SLIDE_VIEWS, _SLIDE_TALLEST_VIEW)
        page.views(room, part)
        x = room.right + _GAP
        page.caption(Box(x, y, page.width - _MARGIN - x, 0), part, _SLIDE_CAPTION)

    return _pictures(lesson, _SLIDE_WIDTH, [partial(draw, at) for at in range(len(lesson.parts))])


def _pictures(
    lesson: Lesson, width: int, drawings: list[Callable[["_Page"], None]]
) -> Iterator[Picture]:
    """Each is first drawn without a canvas, to find the height that all of them fit in."""
    trial = _Page(lesson, width, None)
    for draw in drawings:
        draw(trial)
    canvas = Canvas(width, trial.bottom + _MARGIN * 3 // 4)
    for draw in drawings:
        canvas.clear(canvas.box)
        draw(_Page(lesson, width, canvas))
        yield canvas.picture()


def _title(at: int, part: Part) -> str:
    return f"{at + 1}. {part.stage.name.capitalize()}"


def _balanced(room: Box, headline: str) -> Box:
    """The narrowest room in which it takes no more lines, so that no word is left alone."""
    widths = range(room.width, room.width // 2, -_GAP)
    lines = [len(wrapped(headline, _HEADLINE, width, _MAX_LINES + 1)) for width in widths]
    return room._replace(width=widths[lines.count(lines[0]) - 1]) if lines[0] == 2 else room


class _Page:
    """Sets a lesson's pieces from a given top downward. Each method gives the y where it ends."""

    def __init__(self, lesson: Lesson, width: int, canvas: Canvas | None) -> None:
        self._lesson, self._canvas = lesson, canvas
        self.width, self.bottom = width, 0

    def lines(self, room: Box, text: str, style: Style) -> int:
        y = room.y
        for line in wrapped(text, style, room.width, _MAX_LINES):
            if self._canvas:
                self._canvas.write(Box(room.x, y, room.width, style.height), line, style)
            y += style.height
        self.bottom = max(self.bottom, y)
        return y

    def heading(self) -> int:
        headline = self._lesson.headline
        room = Box(_MARGIN, _MARGIN * 3 // 4, self.width - 2 * _MARGIN, 0)
        y = self.lines(_balanced(room, headline), headline, _HEADLINE)
        return self.lines(room._replace(y=y + 2), self._lesson.subtitle, _NOTE) + 20

    def tabs(self, y: int, shown: int) -> int:
        """Every stage's title in a row, with that of the one `shown` in ink."""
        pitch = (self.width - 2 * _MARGIN) // len(self._lesson.parts)
        for at, part in enumerate(self._lesson.parts):
            tab = Box(_MARGIN + at * pitch, y, pitch - 8, _TITLE.height)
            style = _TITLE if at == shown else Style(_TITLE.size, MUTED)
            if canvas := self._canvas:
                canvas.write(tab, _title(at, part), style)
                canvas.fill(tab._replace(y=tab.bottom, height=4), INK if at == shown else FAINT)
        return y + _TITLE.height + 24

    def views(self, room: Box, part: Part) -> int:
        """The close-ups side by side, over their names and their key."""
        views, cells = self._lesson.views, 2 * self._lesson.radius + 1
        side = min((room.width + _VIEW_GAP) // len(views) - _VIEW_GAP, room.height) // cells * cells
        boxes = [
            Box(room.x + at * (side + _VIEW_GAP), room.y, side, side) for at in range(len(views))
        ]
        if self._canvas:
            self._draw_views(self._canvas, boxes, part)
        y = room.y + side + 4
        for box, cell in zip(boxes, views, strict=True) if len(views) > 1 else ():
            y = self.lines(box._replace(y=box.bottom + 2), f"around {cell_text(cell)}", _NOTE)
        return self._key(room._replace(y=y + 6), part)

    def caption(self, room: Box, part: Part, style: Style) -> int:
        """Each fact's text follows its label, or goes under it if it is too long."""
        y, muted = room.y, style._replace(color=MUTED)
        for label, text in part.caption:
            indent = text_width(label, muted) + style.size * 2 // 3
            below = self.lines(room._replace(y=y), label, muted)
            if indent + text_width(text, style) <= room.width:
                self.lines(Box(room.x + indent, y, room.width - indent, 0), text, style)
            else:
                below = self.lines(room._replace(y=below), text, style)
            y = below + 6
        return y

    def _draw_views(self, canvas: Canvas, boxes: list[Box], part: Part) -> None:
        stage, views = part.stage, self._lesson.views
        squares = {
            cell: view.draw(canvas, box, stage.codes, stage.colors, part.outlines, 2, stage.counts)
            for box, (cell, view) in zip(boxes, views.items(), strict=True)
        }
        own = next(iter(squares.values()))
        for outline in part.outlines:
            for other in (squares[cell] for cell in outline.cells if cell in squares):
                if outline.linked and outline.arrow:
                    # It runs above the counts of the cells between.
                    a, b = (at._replace(y=at.y - at.height * 3 // 8) for at in (own, other))
                    ends = (b, a) if outline.arrow == "in" else (a, b)
                    draw_link(canvas, ends, canvas.box, outline.color, 5, True)

    def _key(self, room: Box, part: Part) -> int:
        x, y, indent = room.x, room.y, _CHIPS(24)
        for symbol, label in part.key:
            width = min(indent + text_width(label, _NOTE), room.width)
            if x + width > room.right:
                x, y = room.x, y + _NOTE.height + 4
            if self._canvas:
                draw_symbol(self._canvas, Box(x, y, 0, 0), symbol, part.stage.colors[0], _CHIPS)
            self.lines(Box(x + indent, y, width - indent, 0), label, _NOTE)
            x += width + 18
        self.bottom = max(self.bottom, y + _NOTE.height)
        return y + _NOTE.height
