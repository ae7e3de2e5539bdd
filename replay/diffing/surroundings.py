"""What can be said of some cells of a Step, and of the cells around them."""

from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...kernels import Cells, World
from ...kernels.evidence import values_at
from ...kernels.grid import Mask

Indexes: TypeAlias = NDArray[np.intp]
"""Cells as `y * width + x`."""


BOARD_WORDS = {"bounded": "a bounded board", "torus": "a torus"}


class Vicinity(NamedTuple):
    """The cells that may have caused a cell's mistake."""

    words: str
    radius: int
    through_pairs: bool = False


AT = Vicinity("", 0)
_ALONE = (AT, Vicinity("at or beside a cell ", 1), Vicinity("within two of a cell ", 2))
_PAIRED = (
    *_ALONE,
    Vicinity("in a pair with an end ", 0, through_pairs=True),
    Vicinity("at or beside a pair with an end ", 1, through_pairs=True),
)


def vicinities(world: World) -> tuple[Vicinity, ...]:
    return _PAIRED if world.matching else _ALONE


def surroundings(world: World, cells: Indexes, within: Vicinity) -> dict[str, Cells]:
    """Tables with a row for each of `cells`, and a column for each cell in its vicinity.

    One for each evidence array holds its values. One for each place holds 1 for a cell in it.
    """
    near = _near(world, cells, within)
    evidence = world.evidence or {}
    places = {words: mask.view(np.uint8) for words, mask in _places(world, near).items()}
    return {name: values_at(evidence, name, near) for name in reversed([*evidence])} | places


def _near(world: World, cells: Indexes, within: Vicinity) -> Indexes:
    grid, radius = world.grid, within.radius
    dy, dx = np.indices((2 * radius + 1,) * 2).reshape(2, -1) - radius
    y, x = np.divmod(cells[:, np.newaxis], grid.width)
    mode: Literal["wrap", "clip"] = "wrap" if grid.topology == "torus" else "clip"
    near = np.ravel_multi_index((y + dy, x + dx), grid.shape, mode)
    if world.matching and within.through_pairs:
        return np.hstack([near, world.matching.partners.take(near)])
    return near


def _places(world: World, cells: Indexes) -> dict[str, Mask]:
    """Which of `cells` are in each place, by the words for it."""
    grid, board = world.grid, BOARD_WORDS[world.grid.topology]
    y, x = np.divmod(cells, grid.width)
    top, bottom, left, right = y == 0, y == grid.height - 1, x == 0, x == grid.width - 1
    places = {
        f"on the edge of {board}": top | bottom | left | right,
        f"in a corner of {board}": (top | bottom) & (left | right),
        f"in the top row of {board}": top,
        f"in the bottom row of {board}": bottom,
        f"in the left column of {board}": left,
        f"in the right column of {board}": right,
        f"on the top or bottom edge of {board}": top | bottom,
        f"on the left or right edge of {board}": left | right,
        "at 0,0": top & left,
        "at the board's last position": bottom & right,
    }
    if not world.matching:
        return places
    partners = world.matching.partners.take(cells).astype(np.intp)
    other_y, other_x = np.divmod(partners, grid.width)
    return places | {
        "paired with a neighbor": np.maximum(abs(other_x - x), abs(other_y - y)) <= 1,
        "before its counterpart": cells < partners,
        "paired with the next or previous cell in row order": abs(cells - partners) == 1,
        "after its counterpart": cells > partners,
    }
