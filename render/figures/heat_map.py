"""Turns a count for each cell into a scene, whose legend is its scale."""

from itertools import pairwise

import numpy as np

from ...kernels import World
from ...kernels.histogram import value_counts
from ...replay.runs.heat import CHANGED, Heat
from ...replay.text import counted
from ..drawing.projection import Projection
from .narration import rule_lines, subtitles
from .scene import Entry, Panel, Scene, Symbol

# From dark to bright, so that the order survives in gray and in color blindness.
_RAMP = "#452a8c", "#6f2f9e", "#9c3596", "#c84378", "#ec6253", "#fa9440", "#fbc850", "#fcfdbf"


def heat_scene(
    counts: Heat, kind: str, steps: range, world: World, projection: Projection, edited: bool
) -> Scene:
    """`world` is the one after the last of the `steps`."""
    levels = _levels(counts)
    codes = np.zeros(counts.shape, np.uint8)
    for level in levels:
        codes += counts >= level.start
    brightest = len(_RAMP) - 1
    shades = np.linspace(brightest, 0, len(levels)).round().astype(int)[::-1]
    colors = world.family.outcomes[0].color, *(_RAMP[shade] for shade in shades)
    labels, cells = ["with none", *map(_label, levels)], value_counts(codes)
    legend = map(Entry, (Symbol("cell", color) for color in colors), cells, labels)
    what = "changes" if kind == CHANGED else f"{kind}s"
    note = f"The number of {what} of each cell in {counted(len(steps), 'Step')}."
    note += " A pixel shows the highest count among its cells." * (projection.shrink > 1)
    note += " The run was edited in this range; these are its last rules." * edited
    return Scene(
        grid=world.grid,
        generation=steps[-1],
        since=steps[0],
        panels=[Panel(kind, codes, colors, projection.shown(codes, range(len(colors))))],
        title=world.family.title,
        subtitles=subtitles(world, projection),
        settings_heading="Rules",
        settings=rule_lines(world),
        legend_heading=f"Cells, by their {what}",
        legend=[*legend][::-1],
        population="",
        note=note,
    )


def _levels(counts: Heat) -> list[range]:
    """The counts that each color stands for, from the lowest above zero. They grow by a factor."""
    peak = int(counts.max())
    if not peak:
        return []
    edges = [int(counts.min(where=counts > 0, initial=peak))]
    for left in range(len(_RAMP), 0, -1):
        if edges[-1] <= peak:
            even = edges[-1] * ((peak + 1) / edges[-1]) ** (1 / left)
            edges.append(max(round(even), edges[-1] + 1) if left > 1 else peak + 1)
    return [range(start, stop) for start, stop in pairwise(edges)]


def _label(level: range) -> str:
    return f"with {level[0]:,}" + f"–{level[-1]:,}" * (len(level) > 1)
