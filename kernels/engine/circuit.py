"""Turns the planes that a rule asked for into a short list of gates."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

from ..planes import Plane

BOARD = Plane("bordered", (Plane("board"),))
"""The current board, as a rule receives it."""
_INSIDE = Plane("inside")


class Gate(NamedTuple):
    op: str
    args: tuple[int, ...] = ()
    value: int = 0
    """A constant's bit, or the index of a switch's or clock's parameter."""


@dataclass(frozen=True, eq=False)
class Circuit:
    gates: tuple[Gate, ...]
    """Each after its arguments, with nothing computed twice or left unused."""
    outputs: tuple[int, ...]
    parameters: tuple[int, ...]
    idle: "Circuit | None" = None
    """If it has clocks: the same circuit, with the same parameters, for Steps when none is due."""


def build_circuit(outputs: Sequence[Plane], fold_switches: bool) -> Circuit:
    """With `fold_switches` the circuit is shorter; without, its gates fit any setting."""
    circuit = _built(outputs, _Builder(fold_switches, clocks_run=True))
    if not any(gate.op == "clock" for gate in circuit.gates):
        return circuit
    return replace(circuit, idle=_built(outputs, _Builder(fold_switches, clocks_run=False)))


def _built(outputs: Sequence[Plane], builder: "_Builder") -> Circuit:
    lower = cache(lambda plane: builder.lower(plane, [lower(arg) for arg in plane.args]))
    lower(BOARD)  # Read first, since the next board overwrites it.
    roots = [lower(plane & _INSIDE) for plane in outputs]
    return _pruned(list(builder.gates), roots, builder.parameters)


_ZEROS, _ONES = 0, 1


class _Builder:
    def __init__(self, fold_switches: bool, clocks_run: bool) -> None:
        self.fold_switches, self.clocks_run = fold_switches, clocks_run
        self.gates = {Gate("constant", value=0): _ZEROS, Gate("constant", value=1): _ONES}
        self.bordered: set[int] = set()
        self.parameters: list[int] = []

    def lower(self, plane: Plane, args: list[int]) -> int:
        match plane.op:
            case "switch" if self.fold_switches:
                return _ONES if plane.value else _ZEROS
            case "switch" | "clock":
                self.parameters.append(plane.value)
                if plane.op == "clock" and not self.clocks_run:
                    return _ZEROS
                return self.add(Gate(plane.op, value=len(self.parameters) - 1))
            case "and" | "or" | "xor":
                return self.binary(plane.op, *args)
            case "not":
                return self.binary("xor", _ONES, *args)
            case "choose":
                return self.choose(*args)
            case "counterpart" if args == [_ZEROS]:
                return _ZEROS
            case "bordered" if args[0] in self.bordered:
                return args[0]
        index = self.add(Gate(plane.op, tuple(args), plane.value))
        if plane.op == "bordered":
            self.bordered.add(index)
        return index

    def add(self, gate: Gate) -> int:
        return self.gates.setdefault(gate, len(self.gates))

    def binary(self, op: str, a: int, b: int) -> int:
        a, b = sorted((a, b))
        if a == b:
            return _ZEROS if op == "xor" else a
        if a == _ZEROS:
            return _ZEROS if op == "and" else b
        if a == _ONES:
            return self.add(Gate("not", (b,))) if op == "xor" else b if op == "and" else _ONES
        return self.add(Gate(op, (a, b)))

    def choose(self, condition: int, then: int, otherwise: int) -> int:
        if then == _ONES:
            return _ONES if otherwise == _ONES else self.binary("or", condition, otherwise)
        if then == _ZEROS:
            return self.binary("and", self.binary("xor", _ONES, condition), otherwise)
        difference = self.binary("xor", then, otherwise)
        return self.binary("xor", otherwise, self.binary("and", condition, difference))


def _pruned(gates: list[Gate], roots: list[int], parameters: list[int]) -> Circuit:
    needed = set(roots)
    for index in reversed(range(len(gates))):
        if index in needed:
            needed.update(gates[index].args)
    renumbered = {old: new for new, old in enumerate(sorted(needed))}
    kept = (
        gates[old]._replace(args=tuple(renumbered[arg] for arg in gates[old].args))
        for old in renumbered
    )
    return Circuit(tuple(kept), tuple(renumbered[root] for root in roots), tuple(parameters))
