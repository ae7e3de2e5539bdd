"""Follows a pattern on the endless plane, to tell which boards give the same run."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...kernels import AnyFamily, Cells, Grid, InputError, World
from ...kernels.engine.tracing import circuit_of
from ...kernels.grid import MAX_SIDE, live_box
from ...kernels.progress import Progress, no_progress

# Boards grow by these sides. Four to a doubling waste little area, and keep the kernels few.
_SIDES = [side << doublings for doublings in range(7) for side in (80, 96, 112, 128)]
_MIN_STRIDE = 32


def has_open_plane(world: World) -> bool:
    """Whether its rules mean anything without edges: no matching, and empty space stays empty."""
    from ...kernels.measure.counts import empty_stays_empty  # A soup's `record` does without it.

    empty = np.zeros((_SIDES[0], _SIDES[0]), np.uint8)
    return not world.family.matched and empty_stays_empty(_like(world, empty))


def first_at_edge(world: World, steps: int, progress: Progress = no_progress) -> int | None:
    """The first generation, up to `steps` Steps on, at which the pattern reaches the edge."""
    if steps and not has_open_plane(world):
        return world.generation + 1
    colony = _Colony(world)
    for _ in colony.follow(steps, progress):
        if min(colony.clearances()) < 0:
            return colony.generation
    return None


def with_room(world: World, steps: int, progress: Progress = no_progress) -> World:
    """The opening `world` on a board whose edge it does not reach in `steps` Steps.

    A side grows only if it must, and equally at both ends.
    """
    colony = _Colony(world)
    for _ in colony.follow(steps, progress):
        while min(colony.clearances()) < 0:
            colony.grid = _grown(colony)
    if colony.grid == world.grid:
        return world
    sides = zip(colony.grid.shape, world.grid.shape, strict=True)
    board = np.pad(world.board, [((new - old) // 2,) for new, old in sides])
    return _like(world, board, world.generation, world.settings.density)


def allowed_size(family: AnyFamily, width: int, height: int) -> tuple[int, int]:
    """This size, or the square around it if the family cannot use it."""
    side = max(width, height)
    return (side, side) if family.size_flaw(Grid(width, height)) else (width, height)


@dataclass
class _Box:
    """A generation's live cells, cropped."""

    cells: Cells
    corner: tuple[int, int]
    """The row and column of the top left, counted from the middle of the board."""

    @classmethod
    def around(cls, board: Cells, top: int, left: int) -> "_Box":
        rows, columns = live_box(board)
        return cls(board[rows, columns], (top + rows.start, left + columns.start))

    def equals(self, other: "_Box") -> bool:
        return self.corner == other.corner and np.array_equal(self.cells, other.cells)


class _Colony:
    """A world's live cells on the plane. Only the box around them is stepped."""

    def __init__(self, world: World) -> None:
        self.world, self.grid, self.generation = world, world.grid, world.generation
        self._box = _Box.around(world.board, *(-(side // 2) for side in world.grid.shape))
        self._radius = max(circuit_of(world.family, world.rules).radius, 1)

    def clearances(self) -> list[int]:
        """How far it may spread up or down, and sideways, before it is at the edge of `grid`.

        There it has a cell in the outermost line, or some cell sees both of its ends at once.
        """
        axes = zip(self.grid.shape, self._box.corner, self._box.cells.shape, strict=True)
        gaps = [(side // 2 + at, side - side // 2 - at - length) for side, at, length in axes]
        return [min(min(pair) - 1, sum(pair) // 2 - self._radius) for pair in gaps]

    def follow(self, steps: int, progress: Progress) -> Iterator[None]:
        """Stop at each generation that could be the first at the edge, until none can be."""
        end, cycle = self.generation + steps, self.world.clock
        stops, seen, seen_at = 0, self._box, self.generation
        while steps and self._box.cells.size:
            yield
            if self.generation == end:
                return
            self._advance(end - self.generation)
            progress(self.generation - self.world.generation, steps)
            if (self.generation - seen_at) % cycle == 0 and self._box.equals(seen):
                return
            if (stops := stops + 1).bit_count() == 1:  # Brent's way to find a cycle of any length.
                seen, seen_at = self._box, self.generation

    def _advance(self, most: int) -> None:
        cells, (top, left) = self._box.cells, self._box.corner
        unseen = min(self.clearances()) // self._radius + 1
        steps = min(most, unseen, max(_MIN_STRIDE, max(cells.shape) // 16))
        margin = steps * self._radius
        height, width = (_side_of(length + 2 * margin) for length in cells.shape)
        board = np.zeros(allowed_size(self.world.family, width, height)[::-1], np.uint8)
        board[margin : margin + cells.shape[0], margin : margin + cells.shape[1]] = cells
        board = _like(self.world, board, self.generation).step(steps).board
        self._box = _Box.around(board, top - margin, left - margin)
        self.generation += steps


def _grown(colony: _Colony) -> Grid:
    """The colony's grid, with the next larger side wherever it is at the edge."""
    sides = list(zip(colony.grid.shape, colony.clearances(), strict=True))
    if any(side == MAX_SIDE and clearance < 0 for side, clearance in sides):
        raise InputError(
            f"{colony.world.settings.opening} reaches the edge of the largest board, "
            f"{MAX_SIDE}x{MAX_SIDE}, at generation {colony.generation}; take fewer Steps, or "
            "accept a finite world with --size or --topology"
        )
    height, width = (_side_of(side + 1) if clearance < 0 else side for side, clearance in sides)
    return Grid(*allowed_size(colony.world.family, width, height), colony.grid.topology)


def _side_of(length: int) -> int:
    return next(side for side in _SIDES if side >= length)


def _like(world: World, cells: Cells, generation: int = 0, density: float | None = None) -> World:
    """A world with these cells, and `world`'s family and settings."""
    return World.create(
        world.family,
        rules=world.rules.as_dict(),
        topology=world.grid.topology,
        seed=world.settings.seed,
        density=density,
        cells=cells,
        name=world.settings.opening,
        generation=generation,
    )
