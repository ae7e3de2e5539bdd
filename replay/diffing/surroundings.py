"""What can be said of some cells of a Step, and of the cells around them."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...kernels import Cells, World
from ...kernels.grid import Mask

Indexes: TypeAlias = NDArray[np.intp]
"""Cells as `y * width + x`."""


class Range(NamedTuple):
    """The cells that may have caused a cell's mistake."""

    words: str
    radius: int
    through_pairs: bool = False


AT = Range("", 0)
_ALONE = (AT, Range("at or beside a cell ", 1), Range("within two of a cell ", 2))
_PAIRED = (
    *_ALONE,
    Range("in a pair with an end ", 0, through_pairs=True),
    Range("at or beside a pair with an end ", 1, through_pairs=True),
)


def ranges(world: World) -> tuple[Range, ...]:
    return _PAIRED if world.matching else _ALONE


def place_words(world: World) -> dict[str, str]:
    """Each place that a cell can be in, by name. No array's name begins with a space."""
    board = "a bounded board" if world.grid.topology == "bounded" else "a torus"
    sides = ("top row", "bottom row", "left column", "right column")
    places = {" edge": f"on the edge of {board}", " corner": f"in a corner of {board}"}
    places |= {f" {side}": f"in the {side} of {board}" for side in sides}
    places |= {" rows": f"on the top or bottom edge of {board}"}
    places |= {" columns": f"on the left or right edge of {board}"}
    places |= {" first": "at 0,0", " last": "at the board's last position"}
    if world.matching:
        places |= {" adjacent": "paired with a neighbor", " leads": "before its counterpart"}
        places |= {" next": "paired with the next or previous cell in row order"}
        places |= {" follows": "after its counterpart"}
    return places


class Surroundings:
    """The cells within a range of each of `cells`, as one row for each."""

    def __init__(self, world: World, cells: Indexes, within: Range) -> None:
        self._world, self._cells, self._within = world, cells, within

    def values(self, name: str) -> Cells:
        """An evidence array's values, or 1 where the cell is in the place `name`."""
        evidence = self._world.evidence or {}
        if name in evidence:
            return evidence[name].ravel().take(self._indexes)
        return self._places[name]().view(np.uint8)

    @cached_property
    def _indexes(self) -> Indexes:
        grid, (_, radius, through_pairs) = self._world.grid, self._within
        dy, dx = np.mgrid[-radius : radius + 1, -radius : radius + 1].reshape(2, -1)
        y, x = np.divmod(self._cells[:, np.newaxis], grid.width)
        rows, columns = (
            np.pad(np.arange(side), radius, "wrap" if grid.topology == "torus" else "edge")
            for side in grid.shape
        )
        near: Indexes = rows[y + dy + radius] * grid.width + columns[x + dx + radius]
        return np.hstack([near, self._partners(near)]) if through_pairs else near

    def _partners(self, cells: Indexes) -> Indexes:
        assert self._world.matching
        return self._world.matching.partners.take(cells).astype(np.intp)

    @cached_property
    def _places(self) -> dict[str, Callable[[], Mask]]:
        cells, grid = self._indexes, self._world.grid
        y, x = np.divmod(cells, grid.width)
        top, bottom, left, right = y == 0, y == grid.height - 1, x == 0, x == grid.width - 1

        def adjacent() -> Mask:
            other_y, other_x = np.divmod(self._partners(cells), grid.width)
            return np.asarray(np.maximum(abs(other_x - x), abs(other_y - y)) <= 1)

        return {
            " edge": lambda: top | bottom | left | right,
            " corner": lambda: (top | bottom) & (left | right),
            " top row": lambda: top,
            " bottom row": lambda: bottom,
            " left column": lambda: left,
            " right column": lambda: right,
            " rows": lambda: top | bottom,
            " columns": lambda: left | right,
            " first": lambda: top & left,
            " last": lambda: bottom & right,
            " adjacent": adjacent,
            " next": lambda: abs(cells - self._partners(cells)) == 1,
            " leads": lambda: cells < self._partners(cells),
            " follows": lambda: cells > self._partners(cells),
        }
