"""Lays a lesson out in large type: all its stages side by side, or one slide for each."""

from collections.abc import Callable, Iterator
from typing import TypeVarTuple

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
_Arguments = TypeVarTuple("_Arguments")


def lesson_still(lesson: Lesson) -> Picture:
    page = _Page(lesson, len(lesson.parts) * (_COLUMN + _GAP) - _GAP + 2 * _MARGIN)
    y, columns = page.heading(), range(_MARGIN, page.width - _MARGIN, _COLUMN + _GAP)
    for at, (x, part) in enumerate(zip(columns, lesson.parts, strict=True)):
        below = page.lines(Box(x, y, _COLUMN, 0), _title(at, part), _TITLE) + 6
        page.views(Box(x, below, _COLUMN, _TALLEST_VIEW), part)
    y = page.bottom + 16
    for x, part in zip(columns, lesson.parts, strict=True):
        page.caption(Box(x, y, _COLUMN, 0), part, _CAPTION)
    return next(_pictures([page]))


def lesson_slides(lesson: Lesson) -> Iterator[Picture]:
    pages = [_Page(lesson, _SLIDE_WIDTH) for _ in lesson.parts]
    for at, (page, part) in enumerate(zip(pages, lesson.parts, strict=True)):
        y, x = page.tabs(page.heading(), at), _MARGIN + _SLIDE_VIEWS + _GAP
        page.views(Box(_MARGIN, y, _SLIDE_VIEWS, _SLIDE_TALLEST_VIEW), part)
        page.caption(Box(x, y, page.width - _MARGIN - x, 0), part, _SLIDE_CAPTION)
    return _pictures(pages)


def _pictures(pages: list["_Page"]) -> Iterator[Picture]:
    """Each page at the height that all of them fit in."""
    canvas = Canvas(pages[0].width, max(page.bottom for page in pages) + _MARGIN * 3 // 4)
    for page in pages:
        canvas.clear(canvas.box)
        for draw in page.pieces:
            draw(canvas)
        yield canvas.picture()


def _title(at: int, part: Part) -> str:
    return f"{at + 1}. {part.stage.name.capitalize()}"


def _balanced(room: Box, headline: str) -> Box:
    """The narrowest room in which it takes no more lines, so that no word is left alone."""
    widths = range(room.width, room.width // 2, -_GAP)
    lines = [len(wrapped(headline, _HEADLINE, width, _MAX_LINES + 1)) for width in widths]
    return room._replace(width=widths[lines.count(lines[0]) - 1]) if lines[0] == 2 else room


class _Page:
    """Sets a lesson's pieces from a given top downward. A y that a method gives is its end."""

    def __init__(self, lesson: Lesson, width: int) -> None:
        self._lesson, self.width, self.bottom = lesson, width, 0
        self.pieces: list[Callable[[Canvas], None]] = []
        """What to draw, once the height is known."""

    def add(self, draw: Callable[[Canvas, *_Arguments], None], *arguments: *_Arguments) -> None:
        self.pieces.append(lambda canvas: draw(canvas, *arguments))

    def lines(self, room: Box, text: str, style: Style) -> int:
        y = room.y
        for line in wrapped(text, style, room.width, _MAX_LINES):
            self.add(Canvas.write, Box(room.x, y, room.width, style.height), line, style)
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
            rule = tab._replace(y=tab.bottom, height=4)
            style = _TITLE if at == shown else Style(_TITLE.size, MUTED)
            self.add(Canvas.write, tab, _title(at, part), style)
            self.add(Canvas.fill, rule, INK if at == shown else FAINT)
        return y + _TITLE.height + 24

    def views(self, room: Box, part: Part) -> None:
        """The close-ups side by side, over their names and their key."""
        views, cells = self._lesson.views, 2 * self._lesson.radius + 1
        side = min((room.width + _VIEW_GAP) // len(views) - _VIEW_GAP, room.height) // cells * cells
        boxes = [
            Box(room.x + at * (side + _VIEW_GAP), room.y, side, side) for at in range(len(views))
        ]
        self.add(self._draw_views, boxes, part)
        y = room.y + side + 4
        for box, cell in zip(boxes, views, strict=True) if len(views) > 1 else ():
            y = self.lines(box._replace(y=box.bottom + 2), f"around {cell_text(cell)}", _NOTE)
        self._key(room._replace(y=y + 6), part)

    def caption(self, room: Box, part: Part, style: Style) -> None:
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

    def _key(self, room: Box, part: Part) -> None:
        x, y, indent = room.x, room.y, _CHIPS(24)
        for symbol, label in part.key:
            width = min(indent + text_width(label, _NOTE), room.width)
            if x + width > room.right:
                x, y = room.x, y + _NOTE.height + 4
            self.add(draw_symbol, Box(x, y, 0, 0), symbol, part.stage.colors[0], _CHIPS)
            self.lines(Box(x + indent, y, width - indent, 0), label, _NOTE)
            x += width + 18
        self.bottom = max(self.bottom, y + _NOTE.height)
