"""What the charts share: their style, their title and the file that they are saved as."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from textwrap import fill
from typing import Any

from matplotlib import rc_context
from matplotlib.figure import Figure

from ...kernels.errors import InputError, unknown
from ...kernels.world import require_count
from ...replay.files.output import staged_output
from ...replay.text import printable

# Without dates, a chart of the same data is the same file.
_METADATA = {".png": {"Software": None}, ".svg": {"Date": None}, ".pdf": {"CreationDate": None}}
DEFAULT_DPI, _LEAST_DPI, _MOST_DPI = 110, 30, 1200
_MOST_PIXELS = 1 << 28
_TITLE_CHARACTERS_PER_INCH = 11
# A `$` in a file's name is text, not mathematics.
_STYLE: Any = {"text.parse_math": False, "svg.hashsalt": "lifereplay", "font.size": 9}


def require_chart(path: Path, dpi: int) -> str:
    """The extension of a chart that can be saved so."""
    require_count(dpi, "dpi", _LEAST_DPI, _MOST_DPI)
    if (suffix := path.suffix.lower()) not in _METADATA:
        raise unknown("chart extension", suffix, _METADATA)
    return suffix


@contextmanager
def chart(
    path: Path, title: Iterable[str], inches: tuple[float, float], inputs: Iterable[Path], dpi: int
) -> Iterator[Figure]:
    """A figure to draw on, saved as `path` when the block ends."""
    suffix = require_chart(path, dpi)
    if suffix == ".png" and inches[0] * inches[1] * dpi**2 > _MOST_PIXELS:
        raise InputError(f"this chart is too large at {dpi} dpi", "lower it, or use .svg or .pdf")
    with staged_output(path, inputs=inputs) as partial, rc_context(_STYLE):
        figure = Figure(inches, dpi, layout="constrained")
        width = int(inches[0] * _TITLE_CHARACTERS_PER_INCH)
        figure.suptitle("\n".join(fill(printable(line), width) for line in title))
        yield figure
        with partial.open("wb") as file:
            figure.savefig(file, format=suffix[1:], dpi=dpi, metadata=_METADATA[suffix])
