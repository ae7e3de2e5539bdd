"""A circuit as data: written from a family's `step`, checked, and turned back into planes."""

import math
import operator
from collections.abc import Sequence
from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

from ..engine.circuit import BOARD, Circuit
from ..engine.tracing import circuit_of, traced
from ..family import AnyFamily, Transition
from ..packing import OCCUPANCY
from ..planes import MAX_INTERVAL, NOWHERE, Number, Plane, counterpart, every, neighbor, sources
from ..rules import Rules
from .declaration import Declaration, require

MAX_GATES, MAX_DEPTH, MAX_CLOCKS, MAX_RADIUS, MAX_PASSES, MAX_WORK = 2048, 160, 8, 16, 32, 4096

Op: TypeAlias = Literal[
    "board", "constant", "clock", "not", "and", "or", "xor",
    "west", "east", "above", "below", "counterpart",
]  # fmt: skip
Gate: TypeAlias = tuple[Op, int, int]
"""The two numbers are earlier gates, or a constant's bit or clock's interval, or else 0."""

_BINARY = {"and": operator.and_, "or": operator.or_, "xor": operator.xor}
_SIDEWAYS, _UPRIGHT = {"west": -1, "east": 1}, ("above", "below")
_MOVES = (*_SIDEWAYS, *_UPRIGHT, "counterpart")
_STORED = "bordered", "counterpart"


class StoredCircuit(Struct, frozen=True):
    gates: tuple[Gate, ...]
    outputs: dict[str, Annotated[tuple[int, ...], Meta(min_length=1, max_length=4)]]
    """The gates that hold each array's bits, least significant first."""


def inputs_of(gate: Gate) -> tuple[int, ...]:
    op = gate[0]
    return gate[1:] if op in _BINARY else gate[1:2] if op == "not" or op in _MOVES else ()


def stored_circuit(family: AnyFamily, rules: Rules) -> StoredCircuit:
    circuit = circuit_of(family, rules, tuple(family.arrays), fold_switches=True)
    gates: list[Gate] = []
    numbers = _restated(circuit, gates)
    bits, arrays = (numbers[output] for output in circuit.wiring.outputs), traced(family, rules)
    outputs = {name: tuple(next(bits) for _ in arrays[name].bits) for name in family.arrays}
    return StoredCircuit(tuple(gates), outputs)


def _restated(circuit: Circuit, gates: list[Gate]) -> list[int]:
    """Adds its gates, but for the engine's masks and borders. Gives the new number of each."""
    numbers: list[int] = []
    own = circuit.wiring.gates
    for op, args, value in own:
        unmasked = [numbers[arg] for arg in args if own[arg].op != "inside"]
        if op == "bordered" or (op == "and" and len(unmasked) == 1):
            numbers.append(unmasked[0])
            continue
        if op == "inside":
            op, value = "constant", 1
        operands = unmasked or [circuit.parameters[value] if op == "clock" else value]
        first, second = [*operands, 0][:2]
        numbers.append(len(gates))
        gates.append((op, first, second))  # type: ignore[arg-type]
    return numbers


def check_circuit(circuit: StoredCircuit, declared: Declaration) -> None:
    """Refuses what a kernel could not safely run, or the compiler not finish in seconds."""
    gates, arrays = circuit.gates, declared.arrays
    require(len(gates) <= MAX_GATES, f"its circuit has more than {MAX_GATES:,} gates")
    require(circuit.outputs.keys() == arrays.keys(), "its outputs are not the declared arrays")
    for name, bits in circuit.outputs.items():
        is_valid = len(bits) <= arrays[name] and all(0 <= bit < len(gates) for bit in bits)
        require(is_valid, f"the outputs for {name} are not gates that fit its bits")
    for index, gate in enumerate(gates):
        op, value, _ = gate
        require(all(0 <= arg < index for arg in inputs_of(gate)), f"gate {index} reads a later one")
        require(op != "constant" or value in (0, 1), f"gate {index} is not 0 or 1")
        require(op != "clock" or 1 <= value <= MAX_INTERVAL, f"gate {index} has no valid interval")
        require(op != "counterpart" or declared.matched, "it reads counterparts but is not matched")
    clocks = [interval for op, interval, _ in gates if op == "clock"]
    require(len(clocks) <= MAX_CLOCKS, f"its circuit has more than {MAX_CLOCKS} clocks")
    require(
        math.lcm(*clocks) <= MAX_INTERVAL, f"its clocks do not repeat in {MAX_INTERVAL:,} Steps"
    )
    _check_extent(gates)
    _check_cost(transition_of(circuit))


def _check_extent(gates: Sequence[Gate]) -> None:
    extents: list[tuple[int, ...]] = []
    for gate in gates:
        before = [extents[arg] for arg in inputs_of(gate)] or [(0, 0, 0)]
        own = 1 + (gate[0] in _MOVES), gate[0] in _SIDEWAYS, gate[0] in _UPRIGHT
        depth, *radii = (max(column) + more for *column, more in zip(*before, own, strict=True))
        require(depth <= MAX_DEPTH, f"its circuit is more than {MAX_DEPTH} gates deep")
        require(max(radii) <= MAX_RADIUS, f"its circuit reads more than {MAX_RADIUS} cells away")
        extents.append((depth, *radii))


def _check_cost(transition: Transition) -> None:
    """Each pass over the board is compiled with every gate back to the passes before it."""
    numbers = (each for each in transition.evidence.values() if isinstance(each, Number))
    waiting = [(transition.board, *(bit for number in numbers for bit in number.bits))]
    passes: set[tuple[str, Plane]] = set()
    work = 0
    while waiting:
        seen = sources(waiting.pop(), stop_at=lambda plane: plane.op in _STORED)
        for plane in seen:
            if plane.op in _STORED and (plane.op, plane.args[0]) not in passes:
                passes.add((plane.op, plane.args[0]))
                waiting.append(plane.args)
        work += len(seen)
        require(len(passes) <= MAX_PASSES, f"its circuit moves more than {MAX_PASSES} planes")
        require(work <= MAX_WORK, f"its circuit takes more than {MAX_WORK:,} gates to compile")


def transition_of(circuit: StoredCircuit) -> Transition:
    """What the family's `step` returned, in planes that mean the same."""
    planes = _planes(circuit.gates)
    arrays = {n: Number(tuple(planes[bit] for bit in bits)) for n, bits in circuit.outputs.items()}
    return Transition(arrays.pop(OCCUPANCY).bits[0], arrays)


def _planes(gates: Sequence[Gate]) -> list[Plane]:
    planes: list[Plane] = []
    moved_sideways = {arg for op, arg, _ in gates if op in _SIDEWAYS}
    # Gates as planes that are right in the rows above and below the board too. Sums along a row
    # are, so a count of neighbors needs one pass and not three.
    with_rows: dict[int, Plane] = {}
    for index, (op, first, second) in enumerate(gates):
        if op in _BINARY:
            plane = _BINARY[op](planes[first], planes[second])
            if first in with_rows and second in with_rows:
                with_rows[index] = _BINARY[op](with_rows[first], with_rows[second])
        elif op in _SIDEWAYS:
            with_rows[index] = plane = neighbor(planes[first], _SIDEWAYS[op], 0)
        elif op in _UPRIGHT:
            plane = Plane(op, (with_rows.get(first, neighbor(planes[first], 0, 0)),))
        elif op in ("not", "counterpart"):
            plane = ~planes[first] if op == "not" else counterpart(planes[first])
        elif op == "clock":
            plane = every(first)
        else:
            plane = BOARD if op == "board" else ~NOWHERE if first else NOWHERE
        if index in moved_sideways:
            with_rows[index] = neighbor(plane, 0, 0)
        planes.append(plane)
    return planes
