"""What a picture shows, before it is laid out.

The scenes of one animation all have the same number of panels, subtitles, settings and entries.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from ...kernels import Cells, Explanation, Grid
from ...kernels.explanation import AFTER
from ..drawing.marks import Rings


class Panel(NamedTuple):
    label: str
    codes: Cells
    colors: Sequence[str]
    """By code."""
    shown: Cells
    """The codes that the projection keeps."""
    rings: Sequence[Rings] = ()
    stage: str = AFTER
    counts: Cells | None = None
    """The whole board's, to write in the cells."""


class Symbol(NamedTuple):
    shape: Literal["cell", "ring", "outline", "dashes"]
    color: str


class Entry(NamedTuple):
    """A line of the legend."""

    symbol: Symbol | None
    number: int | None
    label: str


class Scene(NamedTuple):
    grid: Grid
    generation: int
    panels: Sequence[Panel]
    title: str
    subtitles: Sequence[str]
    settings_heading: str
    settings: Sequence[tuple[str, str]]
    legend_heading: str
    legend: Sequence[Entry]
    population: str
    note: str
    alert: bool = False
    """Whether the note is news, such as an edit, rather than a key."""
    explanation: Explanation | None = None
    before: Panel | None = None
    """The board that the last Step read, if it is that Step that is outlined."""
    since: int | None = None
    """The first generation, if it shows all those up to `generation` at once."""
