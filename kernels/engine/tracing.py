"""Calls a family's `step` once for each setting of its rules, to learn its circuits."""

from functools import lru_cache

from ..family import AnyFamily, Counter
from ..packing import OCCUPANCY
from ..planes import Number, Plane
from ..rules import Rules
from .circuit import BOARD, Circuit, build_circuit


@lru_cache(maxsize=64)
def traced(family: AnyFamily, rules: Rules) -> dict[str, Number]:
    """The planes of `occupancy` and of each evidence array."""
    board, evidence = family.step(BOARD, rules)
    given = {OCCUPANCY: board, **evidence}
    arrays = {n: v if isinstance(v, Number) else Number((v,)) for n, v in given.items()}
    for name, bits in family.arrays.items():
        if bits not in (1, 4) or len(arrays[name].bits) > bits:
            raise TypeError(f"{family.name} must declare 1 or 4 bits that hold all of {name}")
    return arrays


@lru_cache(maxsize=64)
def circuit_of(family: AnyFamily, rules: Rules, names: tuple[str, ...] = (OCCUPANCY,)) -> Circuit:
    """The circuit whose outputs are the bits of these arrays, of which `occupancy` is the first."""
    arrays = traced(family, rules)
    return _built(family, rules, [bit for name in names for bit in arrays[name].bits])


@lru_cache(maxsize=64)
def counting_circuit(family: AnyFamily, rules: Rules, counters: tuple[Counter, ...]) -> Circuit:
    """Its outputs are the next board, the cells that change, and the cells of each counter."""
    arrays = traced(family, rules)
    (board,) = arrays[OCCUPANCY].bits
    counted = (arrays[counter.array].among(counter.values) for counter in counters)
    return _built(family, rules, [board, board ^ BOARD, *counted])


def _built(family: AnyFamily, rules: Rules, outputs: list[Plane]) -> Circuit:
    # Default rules get a kernel of their own; the others share a few, so sweeps seldom compile.
    return build_circuit(outputs, fold_switches=rules == family.rules())
