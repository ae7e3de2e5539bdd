import numpy as np
import pytest
from PIL import Image, ImageSequence

from lifereplay import replay
from lifereplay.render.drawing.canvas import Canvas
from lifereplay.render.drawing.lettering import text_width


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def record():
    def record(source="mutual-aid", path="run.h5", steps=6, **options):
        if source in ("mutual-aid", "switchboard", "life"):
            options.setdefault("size", 24)
        return replay.record(source, path, steps=steps, **options).path

    return record


@pytest.fixture
def decode():
    """Every frame of a picture file, as `[y, x]` arrays of 0xRRGGBB."""

    def decode(path):
        with Image.open(path) as image:
            frames = [np.asarray(each.convert("RGB")) for each in ImageSequence.Iterator(image)]
        return [frame @ np.array([1 << 16, 1 << 8, 1]) for frame in frames]

    return decode


@pytest.fixture
def written(monkeypatch):
    """The lines of text that pictures are given, each with the box that its letters need."""

    class Lines(list):
        @property
        def text(self):
            return " ".join(text for text, _, _ in self)

    lines, write = Lines(), Canvas.write

    def spy(canvas, box, text, style, right=False):
        width = text_width(text, style)
        needed = box._replace(x=box.right - width if right else box.x, width=width)
        fits = width <= box.width and style.height <= box.height
        lines.append((text, needed._replace(height=style.height), fits))
        write(canvas, box, text, style, right)

    monkeypatch.setattr(Canvas, "write", spy)
    return lines
