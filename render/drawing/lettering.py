"""Text as color indices. FreeType is slow, so each word and digit is drawn only once."""

import re
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from ...kernels import Cells
from ...replay.text import printable
from .theme import INK, shaded

_PIECES = re.compile(r"[^\d ]+| |\d")
_MAX_CHARACTERS = 400


class Style(NamedTuple):
    size: int
    color: str = INK
    bold: bool = False

    @property
    def height(self) -> int:
        return round(self.size * 1.4)

    @property
    def baseline(self) -> int:
        return round(self.size * 1.05)


@lru_cache(maxsize=256)
def lettered(text: str, style: Style) -> Cells:
    """One line, `style.height` tall."""
    return np.concatenate(_pieces(text, style), axis=1)


def text_width(text: str, style: Style) -> int:
    return sum(piece.shape[1] for piece in _pieces(text, style))


@lru_cache(maxsize=256)
def fitted(text: str, style: Style, width: int) -> str:
    """`text`, cut short with an ellipsis if it is wider than `width`."""
    shown = text = text[:_MAX_CHARACTERS]
    while text and (needed := text_width(shown, style)) > width:
        text = text[: (len(text) - 1) * width // needed]
        shown = text + "…"
    return shown


@lru_cache(maxsize=64)
def wrapped(text: str, style: Style, width: int, limit: int) -> tuple[str, ...]:
    """At most `limit` lines, broken at spaces. The last takes whatever is left."""
    lines: list[str] = []
    for word in text.split():
        if lines and (len(lines) == limit or text_width(f"{lines[-1]} {word}", style) <= width):
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return tuple(lines)


@lru_cache(maxsize=64)
def coverage(text: str, size: int, bold: bool) -> Cells:
    """How much of each pixel the letters cover, from 0 to 255."""
    font, text, style = _font(size, bold), printable(text), Style(size)
    image = Image.new("L", (round(font.getlength(text)), style.height))
    ImageDraw.Draw(image).text((0, style.baseline), text, 255, font, anchor="ls")
    return np.asarray(image)


def _pieces(text: str, style: Style) -> list[Cells]:
    return [_piece(piece, style) for piece in _PIECES.findall(text[:_MAX_CHARACTERS]) or [""]]


@lru_cache(maxsize=1024)
def _piece(text: str, style: Style) -> Cells:
    return shaded(coverage(text, style.size, style.bold), style.color)


@lru_cache(maxsize=32)
def _font(size: int, bold: bool) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    """Matplotlib's own font, found without importing it; Pillow's where a packager removed it."""
    package = find_spec("matplotlib")
    folder = Path(package.origin if package and package.origin else "").parent
    path = folder / "mpl-data/fonts/ttf" / f"DejaVuSans{'-Bold' * bold}.ttf"
    if not path.is_file():
        return ImageFont.load_default(size)
    return ImageFont.truetype(path, size, layout_engine=ImageFont.Layout.BASIC)
