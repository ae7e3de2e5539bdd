"""Turns the planes that a rule asked for into a short list of gates."""

import math
from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, TypeVar

from ..planes import MAX_INTERVAL, Plane

BOARD = Plane("board")
"""The current board, as a rule receives it. Its border is always filled."""
_INSIDE = Plane("inside")
MOVES = {"west": (-1, 0), "east": (1, 0), "above": (0, -1), "below": (0, 1)}
"""How far to the right and below lies the cell that each of these gates reads."""
_Node = TypeVar("_Node")
_Made = TypeVar("_Made")


class Gate(NamedTuple):
    op: str
    args: tuple[int, ...] = ()
    value: int = 0
    """A constant's bit, or the index of a switch's or clock's parameter."""


@dataclass(frozen=True)
class Wiring:
    """All that a kernel is compiled from. Settings that differ only in parameters share it."""

    gates: tuple[Gate, ...]
    """Each after its arguments, with nothing computed twice or left unused."""
    outputs: tuple[int, ...]
    """The next board comes first."""
    idle: "Wiring | None" = None
    """If it has clocks: the shorter wiring for Steps when none is due."""

    @cached_property
    def scratch_planes(self) -> int:
        """At least as many as a Step stores on its way."""
        return sum({"bordered": 1, "counterpart": 2}.get(gate.op, 0) for gate in self.gates)


@dataclass(frozen=True, eq=False)
class Circuit:
    wiring: Wiring
    parameters: tuple[int, ...]
    """Each switch's bit and each clock's interval."""

    @cached_property
    def clocks(self) -> tuple[int, ...]:
        """The interval of each clock."""
        return tuple(self.parameters[g.value] for g in self.wiring.gates if g.op == "clock")

    @cached_property
    def crosses(self) -> bool:
        """Whether it reads any cell's counterpart."""
        return any(gate.op == "counterpart" for gate in self.wiring.gates)

    @cached_property
    def keeps_space_empty(self) -> bool:
        """Whether far from any live cell, the next board and all that neighbors see are zeros."""
        gates, bits = self.wiring.gates, self._in_empty_space
        seen = (bit for bit, gate in zip(bits, gates, strict=True) if gate.op == "bordered")
        return not (self.clocks or self.crosses or any(seen) or bits[self.wiring.outputs[0]])

    @property
    def outputs_in_empty_space(self) -> list[bool]:
        """Each output's bit far from any live cell, if it `keeps_space_empty`."""
        return [self._in_empty_space[index] for index in self.wiring.outputs]

    @cached_property
    def _in_empty_space(self) -> list[bool]:
        bits = list[bool]()
        for op, args, value in self.wiring.gates:
            ones = sum(bits[arg] for arg in args)
            is_set = self.parameters[value] if op == "switch" else op == "inside" or value
            logic = {"and": ones == 2, "xor": ones == 1, "not": ones == 0}
            bits.append(logic.get(op, ones > 0) if args else bool(is_set))
        return bits

    @cached_property
    def radius(self) -> int:
        """How many cells away an output's inputs can lie, leaving aside the jumps of `crosses`."""
        reach: list[tuple[int, int]] = []
        for op, args, _ in self.wiring.gates:
            x, y = (max((reach[arg][axis] for arg in args), default=0) for axis in (0, 1))
            across, down = map(abs, MOVES.get(op, (0, 0)))
            reach.append((x + across, y + down))
        return max(map(max, reach))


def bottom_up(
    roots: Sequence[_Node],
    inputs: Callable[[_Node], Sequence[_Node]],
    make: Callable[[_Node, list[_Made]], _Made],
) -> dict[_Node, _Made]:
    """What `make` gives for each root and all its inputs, theirs first.

    A circuit may be deeper than Python can recurse.
    """
    made: dict[_Node, _Made] = {}
    waiting = list(reversed(roots))
    while waiting:
        node = waiting.pop()
        if node in made:
            continue
        if missing := [each for each in inputs(node) if each not in made]:
            waiting += [node, *reversed(missing)]
        else:
            made[node] = make(node, [made[each] for each in inputs(node)])
    return made


def telling_generations(clocks: Iterable[int]) -> list[int]:
    """For each set of these clocks, the first generation whose Step has them all due."""
    generations = {1}
    for interval in set(clocks):
        generations |= {math.lcm(each, interval) for each in generations}
    return sorted(each for each in generations if each <= MAX_INTERVAL)


def build_circuit(
    outputs: Sequence[Plane], fold_switches: bool = True, due: Container[int] | None = None
) -> Circuit:
    """With `fold_switches` the circuit is shorter; without, its wiring fits any setting.

    With `due`, it is only for the Steps when the clocks of just these intervals are due.
    """
    builder = _Builder(fold_switches, due)
    wiring = _wired(outputs, builder)
    if any(gate.op == "clock" for gate in wiring.gates):
        wiring = replace(wiring, idle=_wired(outputs, _Builder(fold_switches, due=())))
    return Circuit(wiring, tuple(builder.parameters))


def gates_behind(gates: Sequence[Gate], roots: Iterable[int]) -> set[int]:
    """`roots` and all the gates that they are made from."""
    found = set(roots)
    for index in reversed(range(len(gates))):
        if index in found:
            found.update(gates[index].args)
    return found


def _wired(outputs: Sequence[Plane], builder: "_Builder") -> Wiring:
    roots = [plane & _INSIDE for plane in outputs]
    lowered = bottom_up(roots, lambda plane: plane.args, builder.lower)
    return _pruned(list(builder.gates), [lowered[root] for root in roots])


_ZEROS, _ONES = 0, 1


class _Builder:
    """Numbers the gates, leaving out those whose result is a constant or is there already."""

    def __init__(self, fold_switches: bool, due: Container[int] | None) -> None:
        self.fold_switches, self.due = fold_switches, due
        self.gates = {Gate("constant", value=0): _ZEROS, Gate("constant", value=1): _ONES}
        self.bordered: set[int] = set()
        self.parameters: list[int] = []

    def lower(self, plane: Plane, args: list[int]) -> int:
        match plane.op:
            case "switch" if self.fold_switches:
                return _ONES if plane.value else _ZEROS
            case "switch" | "clock":
                self.parameters.append(plane.value)
                if plane.op == "clock" and self.due is not None:
                    return _ONES if plane.value in self.due else _ZEROS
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
        if plane.op in ("board", "bordered"):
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


def _pruned(gates: list[Gate], roots: list[int]) -> Wiring:
    renumbered = {old: new for new, old in enumerate(sorted(gates_behind(gates, roots)))}
    kept = (
        Gate(op, tuple(map(renumbered.__getitem__, args)), value)
        for op, args, value in map(gates.__getitem__, renumbered)
    )
    return Wiring(tuple(kept), tuple(renumbered[root] for root in roots))
