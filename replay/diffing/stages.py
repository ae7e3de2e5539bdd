"""The order in which a Step computes its arrays, read from the rule's planes."""

from collections.abc import Iterable
from functools import lru_cache

from ...kernels import AnyFamily, Rules
from ...kernels.engine.circuit import bottom_up
from ...kernels.engine.tracing import traced
from ...kernels.packing import OCCUPANCY
from ...kernels.planes import Plane, sources

_WITHIN_A_CELL = {"and", "or", "xor", "not", "choose", "switch", "constant", "clock"}


def earliest_stage(family: AnyFamily, rules: Rules, arrays: Iterable[str]) -> str:
    """The one of `arrays` that a Step computes first, where a mistake in several began."""
    return min(arrays, key=stage_order(family, rules).index)


@lru_cache(maxsize=64)
def stage_order(family: AnyFamily, rules: Rules) -> tuple[str, ...]:
    """Every array after those that it is computed from. The board and `outcome` end the list."""
    planes = {name: traced(family, rules)[name].bits for name in family.arrays}

    hops: dict[Plane, int] = bottom_up(
        [plane for bits in planes.values() for plane in bits],
        lambda plane: plane.args,
        lambda plane, before: max(before, default=0) + reads_other_cells(plane),
    )

    def lateness(name: str) -> tuple[int, int]:
        return max(hops[plane] for plane in planes[name]), len(sources(planes[name]))

    last = (OCCUPANCY, "outcome")
    return (*sorted((name for name in planes if name not in last), key=lateness), *last)


def reads_other_cells(plane: Plane) -> bool:
    return plane.op not in _WITHIN_A_CELL
