"""The cases that a run may ask, after `--set`, `--size` and `--topology`."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain

from ....kernels import AnyFamily, Grid, InputError, Rules
from ....kernels.grid import MAX_SIDE, TOPOLOGIES, Size, Topology, parse_size, parse_topology
from ....kernels.rules import setting_key
from ...scenarios.family_files import load_family
from .settings import Choices, choices


@dataclass(frozen=True, eq=False)
class Scope:
    family: AnyFamily
    rules: Rules
    """The defaults, with the given settings."""
    free: Mapping[str, Choices]
    """The settings that were not given."""
    size: tuple[int, int] | None
    topologies: tuple[Topology, ...]

    @classmethod
    def of(
        cls,
        family: str | AnyFamily,
        rules: Mapping[str, object] | None,
        size: Size | None,
        topology: str | None,
    ) -> "Scope":
        family = load_family(family)
        given = set(map(setting_key, rules or {}))
        free = {name: each for name, each in choices(family).items() if name.lower() not in given}
        sides = None if size is None else parse_size(size)
        if sides:
            family.require_size(Grid(*sides))
        topologies = TOPOLOGIES if topology is None else (parse_topology(topology),)
        return cls(family, family.make_rules(rules), free, sides, topologies)

    def allows(self, width: int, height: int) -> bool:
        if self.size:
            return self.size == (width, height)
        try:
            self.family.require_size(Grid(width, height))
        except InputError:
            return False
        return True

    def grid(self, width: int, height: int, topology: Topology) -> Grid:
        """That size, or else the nearest that is allowed."""
        if self.size:
            return Grid(*self.size, topology)
        side = max(3, round((width * height) ** 0.5))
        squares = ((each, each) for each in chain(range(side, MAX_SIDE + 1), range(side, 2, -1)))
        for size in chain([(width, height)], squares):
            if self.allows(*size):
                return Grid(*size, topology)
        raise InputError(f"{self.family.title} takes no square board; give a --size that it takes")
