"""What `diff` finds."""

import msgspec

from ...kernels import Cell, Explanation
from ...kernels.explanation import Cause
from ..errors import Problem


class SettingDifference(msgspec.Struct, frozen=True):
    name: str
    """`family`, `size`, `topology`, `matching`, `length`, `edits` or a rule."""
    a: str
    b: str
    generation: int | None = None
    """Where it begins, if not with the runs."""


class ArrayDifference(msgspec.Struct, frozen=True):
    count: int
    cells: tuple[Cell, ...]
    """The first few, in reading order."""
    values: tuple[tuple[int, int], ...]
    """A's and B's value at each of `cells`."""


class Divergence(msgspec.Struct, frozen=True):
    generation: int
    arrays: dict[str, ArrayDifference]
    """Those that differ, `occupancy` first."""
    cell: Cell
    """The first that differs in `array`."""
    frames: tuple[int | None, int | None]
    """Its stored frame in A and in B; None inside a gap."""
    explanations: tuple[Explanation | None, Explanation | None]
    """Of `cell`; None for a run that is too damaged to explain."""
    array: str
    """The earliest stage of the Step among `arrays`."""
    shared: tuple[str, ...]
    """What the cells that differ in `array` have in common."""
    events: tuple[Cause, ...]
    """If `array` is the board: the overrides or swaps of this Step that bear on `cell`."""


class GenerationCount(msgspec.Struct, frozen=True):
    generation: int
    cells: int
    """Cells whose occupancy differs."""
    evidence: bool
    """Whether any evidence differs."""


class Difference(msgspec.Struct, frozen=True):
    equal: bool
    a: str
    b: str
    settings: tuple[SettingDifference, ...]
    damage: tuple[tuple[Problem, ...], tuple[Problem, ...]]
    notes: tuple[SettingDifference, ...]
    """How the files were made or stored. These alone leave two runs equal."""
    compared: tuple[int, int] | None
    """The first and last generation whose cells were compared."""
    first: Divergence | None
    generations: tuple[GenerationCount, ...]
    """Each generation that differs."""
    meets_again: int | None
    """The first generation at which the boards are equal after having differed."""
