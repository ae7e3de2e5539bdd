"""Follows a circuit backward, to find the cells that a Step's result depends on."""

from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ..family import AnyFamily, StepView
from ..grid import Grid, Mask
from ..packing import OCCUPANCY
from ..rules import Rules
from .circuit import Circuit, Gate, Wiring, build_circuit, wiring_when
from .tracing import traced

# The axis of each move, and how far along it lies the cell that is read.
_MOVES = {"west": (1, -1), "east": (1, 1), "above": (0, -1), "below": (0, 1)}
_WORTH_CUTTING = 1 / 4


class Reach(NamedTuple):
    deciding: Mask
    """The cells whose events in this Step bear on the result."""
    inputs: Mask
    """The cells of the previous board that the result depends on."""


def reach(family: AnyFamily, step: StepView[Any], cells: Mask) -> Reach:
    """What lies behind the states that `step` gave to `cells`."""
    intervals = _intervals(family, step.rules)
    due = frozenset(each for each in intervals if step.generation % each == 0)
    wiring, shared = _wiring(family, step.rules, due)
    whole, part = np.zeros((2, *cells.shape), bool), _part_in_reach(cells, Circuit(wiring, ()))
    cells = cells[part]
    needed, deciding, inputs = {wiring.outputs[0]: cells}, cells, np.zeros_like(cells)
    for index, (op, args, _) in reversed(list(enumerate(wiring.gates))):
        if (mask := needed.pop(index, None)) is None:
            continue
        deciding = _either(deciding, mask) if index in shared else deciding
        if op == "board":
            inputs = mask
        elif op == "counterpart":
            mask = step.pairs.counterparts(mask)
        elif op in _MOVES:
            mask = _moved(mask, step.grid, *_MOVES[op])
        needed |= {arg: _either(needed.get(arg, mask), mask) for arg in args}
    whole[0][part], whole[1][part] = deciding, inputs
    return Reach(*whole)


def _part_in_reach(cells: Mask, circuit: Circuit) -> tuple[Any, ...]:
    """An index for the rows and columns near `cells`, since a mask costs as much as its area."""
    if circuit.crosses:
        return (...,)
    moves = range(-circuit.radius, circuit.radius + 1)
    used = cells.any(axis=1), cells.any(axis=0)
    near = [np.logical_or.reduce([np.roll(each, by) for by in moves]) for each in used]
    return (...,) if near[0].mean() * near[1].mean() > _WORTH_CUTTING else np.ix_(*near)


@lru_cache(maxsize=16)
def _intervals(family: AnyFamily, rules: Rules) -> tuple[int, ...]:
    bits = [bit for number in traced(family, rules).values() for bit in number.bits]
    return build_circuit(bits).clocks


@lru_cache(maxsize=16)
def _wiring(family: AnyFamily, rules: Rules, due: frozenset[int]) -> tuple[Wiring, set[int]]:
    """The result's wiring, and the last of its gates that the family's events are made from."""
    arrays = traced(family, rules)
    events = [arrays[each.array].among(each.values) for each in family.departures]
    wiring = wiring_when([*arrays[OCCUPANCY].bits, *events], due)
    gates, (result, *others) = wiring.gates, wiring.outputs
    shared = _sources(gates, [result]) & _sources(gates, others)
    return wiring, shared - _sources(gates, [arg for each in shared for arg in gates[each].args])


def _sources(gates: Sequence[Gate], roots: Collection[int]) -> set[int]:
    """`roots` and the gates that they are made from, but for those that are alike in all cells."""
    found = set(roots)
    for index in reversed(range(len(gates))):
        if index in found:
            found.update(gates[index].args)
    varying: set[int] = set()
    for index, (op, args, _) in enumerate(gates):
        if op == "board" or varying.intersection(args):
            varying.add(index)
    return found & varying


def _either(first: Mask, second: Mask) -> Mask:
    return first if first is second else first | second


def _moved(cells: Mask, grid: Grid, axis: int, by: int) -> Mask:
    moved = np.roll(cells, by, axis)
    if grid.topology == "bounded":
        moved.swapaxes(0, axis)[slice(1) if by > 0 else slice(-1, None)] = False
    return moved
