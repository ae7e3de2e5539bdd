"""Writes a picture's shapes as SVG or PDF, through matplotlib, with its text as text."""

import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from matplotlib import patches, style, text
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure
from matplotlib.path import Path as Outline
from matplotlib.transforms import Affine2D, Bbox, Transform
from numpy.typing import ArrayLike

from ...kernels import Cells
from ...replay.text import printable
from ..drawing.canvas import Picture
from ..drawing.palette import rgb
from ..drawing.shapes import Box, Curve, Fill, Polygon, Ring, Shape, Text, Tiles

_PIXELS_PER_INCH = 96  # As in CSS, so that a browser shows an SVG at the size of its PNG.
_POINTS_PER_PIXEL = 72 / _PIXELS_PER_INCH
_MOST_RECTANGLES = 20_000  # About a megabyte of SVG; a busier board becomes an image.
_IMAGE_SIDE = 2048
_SETTINGS = {
    "svg.fonttype": "none",
    "svg.hashsalt": "lifereplay",
    "pdf.fonttype": 42,
    "font.sans-serif": ["DejaVu Sans", "Verdana"],
    "text.parse_math": False,
    "text.hinting": "none",
    "path.simplify": False,
}
# Without dates, the same picture is the same file.
_METADATA = {"svg": {"Date": None, "Creator": None}, "pdf": {"CreationDate": None}}


def write_vector(path: Path, picture: Picture, kind: str) -> None:
    """`kind` is `svg` or `pdf`."""
    height, width = picture.pixels.shape
    with style.context(["default", _SETTINGS]), warnings.catch_warnings(), path.open("wb") as file:
        warnings.filterwarnings("ignore", "Glyph")  # A letter that the font lacks becomes a box.
        figure = Figure((width / _PIXELS_PER_INCH, height / _PIXELS_PER_INCH))
        from_pixels = Affine2D().scale(1 / width, -1 / height).translate(0, 1) + figure.transFigure
        figure.add_artist(_Sheet(picture.shapes, from_pixels))
        figure.savefig(file, format=kind, metadata=_METADATA[kind])


class _Sheet(Artist):
    """Draws shapes in their order, and keeps no artist for any of them."""

    def __init__(self, shapes: Sequence[Shape], from_pixels: Transform) -> None:
        super().__init__()
        self._shapes, self._from_pixels = shapes, from_pixels

    def draw(self, renderer: RendererBase) -> None:
        for shape in self._shapes:
            for artist in self._artists(shape):
                artist.set_figure(self.figure)
                artist.set_transform(self._from_pixels)
                if isinstance(shape, Ring | Polygon | Curve):
                    artist.set_clip_box(self._placed(shape.clip))
                artist.draw(renderer)

    def _artists(self, shape: Shape) -> Iterator[Artist]:
        match shape:
            case Fill(boxes, color) if boxes:
                yield _rectangles(boxes, color)
            case Tiles():
                yield from self._tiles(shape)
            case Text() if shape.text:
                yield _text(shape)
            case Ring(center, radius, width, color):
                yield patches.Annulus(center, radius, width, facecolor=color, linewidth=0)
            case Polygon(points, color):
                yield patches.Polygon(points, facecolor=color, linewidth=0)
            case Curve(points, stroke, color):
                line = stroke * _POINTS_PER_PIXEL
                yield patches.PathPatch(
                    Outline(points), fill=False, color=color, linewidth=line, joinstyle="round"
                )

    def _tiles(self, tiles: Tiles) -> Iterator[Artist]:
        """A rectangle for each run of like cells in a row, over the color of an empty one."""
        codes, (x, y, _, _), zoom = tiles.codes, tiles.box, tiles.zoom
        begins = np.ones(codes.shape, bool)
        begins[:, 1:] = codes[:, 1:] != codes[:, :-1]
        if np.count_nonzero(begins & (codes > 0)) > _MOST_RECTANGLES:
            yield self._image(tiles)
            return
        yield _rectangles([tiles.box], tiles.colors[0])
        starts = np.flatnonzero(begins)
        rows, columns = np.divmod(starts, codes.shape[1])
        lengths, run_codes = np.diff(starts, append=codes.size), codes[rows, columns]
        runs = np.column_stack([columns, rows, lengths, np.ones_like(rows)]) * zoom + (x, y, 0, 0)
        for code in np.unique(run_codes).tolist():
            if tiles.colors[code] != tiles.colors[0]:
                yield _rectangles(runs[run_codes == code], tiles.colors[code])

    def _image(self, tiles: Tiles) -> Artist:
        # Some PDF readers smooth an image, which shows less if each cell is several pixels.
        zoom = max(_IMAGE_SIDE // max(tiles.codes.shape), 1)
        colors = np.array([(*rgb(color), 255) for color in tiles.colors], np.uint8)
        codes = tiles.codes.repeat(zoom, axis=0).repeat(zoom, axis=1)
        return _Image(colors[codes], self._placed(tiles.box))

    def _placed(self, box: Box) -> Bbox:
        return Bbox(self._from_pixels.transform([[box.x, box.bottom], [box.right, box.y]]))


class _Image(Artist):
    """RGBA pixels stored as they are, which matplotlib's own images would resample."""

    def __init__(self, pixels: Cells, place: Bbox) -> None:
        super().__init__()
        self._pixels, self._place = pixels, place

    def draw(self, renderer: RendererBase) -> None:
        place, context = self._place, renderer.new_gc()
        downward = Affine2D().scale(place.width, -place.height)
        renderer.draw_image(context, place.x0, place.y1, self._pixels, downward)
        context.restore()


def _rectangles(boxes: ArrayLike, color: str) -> Artist:
    """One path for all, since abutting paths would show a seam."""
    x, y, width, height = np.asarray(boxes).T
    corners = [[x, y], [x + width, y], [x + width, y + height], [x, y + height]]
    path = Outline.make_compound_path_from_polys(np.transpose(corners, (2, 0, 1)))
    return patches.PathPatch(path, facecolor=color, linewidth=0, snap=False)


def _text(shape: Text) -> Artist:
    box, font = shape.box, shape.style
    return text.Text(
        {"left": box.x, "center": box.center[0], "right": box.right}[shape.align],
        box.y + font.baseline,
        printable(shape.text),
        color=font.color,
        horizontalalignment=shape.align,
        fontsize=font.size * _POINTS_PER_PIXEL,
        fontweight="bold" if font.bold else "normal",
    )
