"""Calls a family's `step` once for each setting of its rules, to learn its circuits."""

from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

from ..errors import AuthorError, blaming_author
from ..family import AnyFamily, Counter
from ..packing import OCCUPANCY
from ..planes import NOWHERE, Number, Plane
from ..rules import Rules
from .circuit import BOARD, Circuit, build_circuit


@lru_cache(maxsize=64)
def traced(family: AnyFamily, rules: Rules) -> dict[str, Number]:
    """The planes of `occupancy` and of each evidence array."""
    with blaming_author():
        result = family.step(BOARD, rules)
    if flaw := _flaw(family, result):
        code = getattr(family.step, "__code__", None)
        line = f"{Path(code.co_filename).name}, line {code.co_firstlineno}: " if code else ""
        raise AuthorError(f"{line}the step of {family.name} {flaw[0]}", flaw[1])
    given = {OCCUPANCY: result[0], **result[1]}
    return {name: _number(given[name]) for name in family.arrays}


def copies_of_board(family: AnyFamily, rules: Rules) -> list[str]:
    """The 1-bit arrays that only repeat the board which the Step read."""
    arrays = traced(family, rules).items()
    return [name for name, each in arrays if each.bits == (BOARD,) and family.arrays[name] == 1]


def _number(value: Plane | Number) -> Number:
    return Number(value.bits or (NOWHERE,)) if isinstance(value, Number) else Number((value,))


def _flaw(family: AnyFamily, result: object) -> tuple[str, str] | None:
    """What is wrong with the result of `step`, and the remedy."""
    if not (isinstance(result, tuple) and len(result) == 2 and isinstance(result[1], Mapping)):
        return f"returns a {type(result).__name__}", "return Transition(board, evidence)"
    board, evidence = result
    if not (isinstance(board, Plane) or (isinstance(board, Number) and len(board.bits) == 1)):
        kind = "number" if isinstance(board, Number) else type(board).__name__
        return f"returns a {kind} as the board", "return a plane, such as count.at_least(4)"
    for name, bits in family.evidence.items():
        if not isinstance(evidence.get(name), Plane | Number):
            return f"gives no plane or number for {name}", "return each declared evidence array"
        if bits not in (1, 4) or len(_number(evidence[name]).bits) > bits:
            return f"gives more of {name} than its bits hold", "declare 1 bit, or 4 for 0 to 15"
    return None


@lru_cache(maxsize=64)
def circuit_of(
    family: AnyFamily,
    rules: Rules,
    names: tuple[str, ...] = (OCCUPANCY,),
    fold_switches: bool = False,
) -> Circuit:
    """The circuit whose outputs are the bits of these arrays, of which `occupancy` is the first."""
    outputs = [bit for name in names for bit in traced(family, rules)[name].bits]
    return build_circuit(outputs) if fold_switches else _built(family, rules, outputs)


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
