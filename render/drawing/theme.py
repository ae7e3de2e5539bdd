"""The colors around the board: dark text on white, as a printed figure has."""

from functools import cache, lru_cache
from itertools import chain

import numpy as np

from ...kernels import Cells
from .palette import rgb

PAPER = "#ffffff"
INK = "#1c2128"
MUTED = "#606a75"
FAINT = "#e3e7eb"
ALERT = "#c4321c"
MARKER = "#ffffff"
HALO = "#000000"
RUN_A, RUN_B = "#2f95ff", "#ff4f9a"

_SHADES = 16


def blend(ground: str, color: str, share: float) -> str:
    """`color` laid on `ground`, covering `share` of it."""
    pairs = zip(rgb(ground), rgb(color), strict=True)
    return "#" + bytes(round(under + (over - under) * share) for under, over in pairs).hex()


@cache
def ink_on(ground: str, strong: bool) -> str:
    """Black or white, whichever shows on `ground`; a little of it, unless it is `strong`."""
    red, green, blue = rgb(ground)
    ink = HALO if 0.3 * red + 0.59 * green + 0.11 * blue > 110 else MARKER
    return ink if strong else blend(ground, ink, 0.7)


@lru_cache(maxsize=64)
def ramp(ground: str, color: str, shades: int) -> list[str]:
    """Even steps from `ground` to `color`, both included."""
    return [blend(ground, color, at / (shades - 1)) for at in range(shades)]


_RAMPS = {color: ramp(PAPER, color, _SHADES) for color in (INK, MUTED, ALERT, RUN_A, RUN_B)}
FIXED_COLORS = tuple(dict.fromkeys([PAPER, FAINT, HALO, *chain(*_RAMPS.values())]))
"""Every picture's color table begins with these, so smoothed text is shaded only once."""
FIRST_INDEX = 1
"""Index 0 is never painted: in a GIF it means a pixel that did not change."""


def shaded(coverage: Cells, color: str) -> Cells:
    """Color indices for `color` laid on the paper, with `coverage` from 0 to 255."""
    return _indices(color)[coverage // (256 // _SHADES)]


@cache
def _indices(color: str) -> Cells:
    return np.array([FIRST_INDEX + FIXED_COLORS.index(shade) for shade in _RAMPS[color]], np.uint8)
