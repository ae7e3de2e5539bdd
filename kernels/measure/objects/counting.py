"""The census of a board: how many of each object it holds, and what else is alive."""

from collections import Counter

import msgspec

from ...engine.tracing import circuit_of
from ...world import World

REMAINDERS = {
    "active": "still active",
    "edge": "held by an edge",
    "counterpart": "dependent on a counterpart",
    "clock": "dependent on a clock",
    "large": "in something too large to examine",
    "background": "under a rule that fills empty space",
}


class ObjectCount(msgspec.Struct, frozen=True, gc=False):
    apgcode: str
    name: str | None
    """Its common name, if it has one and runs exactly as it does in Life."""
    count: int
    period: int
    displacement: tuple[int, int]
    """The cells that it moves in a period along each axis, unsigned and the greater first."""
    cells: int
    """The live cells of all `count` of them on this board."""

    @property
    def moves(self) -> bool:
        return any(self.displacement)


class Census(msgspec.Struct, frozen=True):
    generation: int
    population: int
    objects: tuple[ObjectCount, ...]
    """The commonest first."""
    remainder: dict[str, int]
    """The live cells that are in no object, under each key of `REMAINDERS` that has any."""


def census(world: World) -> Census:
    """Count the still lifes, oscillators and ships on a world's board."""
    from .catalog import Kind  # These load only when needed, since every `info` imports this file.
    from .separation import findings_in

    counts: Counter[Kind | str] = Counter()
    cells: Counter[Kind | str] = Counter()
    for (kind, size), count in Counter(findings_in(world)).items():
        counts[kind] += count
        cells[kind] += count * size
    objects = [
        ObjectCount(kind.apgcode, kind.name, count, kind.period, kind.displacement, cells[kind])
        for kind, count in counts.items()
        if isinstance(kind, Kind)
    ]
    objects.sort(key=lambda each: (-each.count, each.apgcode))
    remainder = {reason: cells[reason] for reason in REMAINDERS if cells[reason]}
    return Census(world.generation, world.population, tuple(objects), remainder)


def ships_in_cycle(world: World, period: int) -> tuple[ObjectCount, ...]:
    """The ships of a world that repeats every `period` Steps. Most such worlds need no search."""
    # To come back a ship must cross a torus, and it moves at most the rule's radius in a Step.
    farthest = period * circuit_of(world.family, world.rules).radius
    if world.grid.topology != "torus" or farthest < min(world.grid.shape):
        return ()
    return tuple(each for each in census(world).objects if each.moves)
