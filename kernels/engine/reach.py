"""Follows a circuit backward, to find the cells that a Step's result depends on."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ..family import AnyFamily, StepView
from ..grid import Grid, Mask
from ..packing import OCCUPANCY
from ..rules import Rules
from .circuit import MOVES, Circuit, build_circuit, gates_behind
from .tracing import circuit_of, traced

_WORTH_CUTTING = 1 / 4


class Reach(NamedTuple):
    deciding: Mask
    """The cells whose events in this Step bear on the result."""
    inputs: Mask
    """The cells of the previous board that the result depends on."""


def reach(family: AnyFamily, step: StepView[Any], cells: Mask) -> Reach:
    """What lies behind the states that `step` gave to `cells`."""
    intervals = circuit_of(family, step.rules, tuple(family.arrays), fold_switches=True).clocks
    due = frozenset(each for each in intervals if step.generation % each == 0)
    circuit, shared = _circuit_when(family, step.rules, due)
    whole, part = np.zeros((2, *cells.shape), bool), _part_in_reach(cells, circuit)
    wiring = circuit.wiring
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
        elif op in MOVES:
            mask = _moved(mask, step.grid, *MOVES[op])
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
def _circuit_when(family: AnyFamily, rules: Rules, due: frozenset[int]) -> tuple[Circuit, set[int]]:
    """The result's circuit, and the last of its gates that the family's events are made from."""
    arrays = traced(family, rules)
    events = [arrays[each.array].among(each.values) for each in family.departures]
    circuit = build_circuit([*arrays[OCCUPANCY].bits, *events], fold_switches=False, due=due)
    gates, (result, *others) = circuit.wiring.gates, circuit.wiring.outputs
    varying: set[int] = set()  # The other gates are alike in all cells.
    for index, (op, args, _) in enumerate(gates):
        if op == "board" or varying.intersection(args):
            varying.add(index)
    shared = gates_behind(gates, [result]) & gates_behind(gates, others) & varying
    earlier = gates_behind(gates, [arg for each in shared for arg in gates[each].args])
    return circuit, shared - earlier


def _either(first: Mask, second: Mask) -> Mask:
    return first if first is second else first | second


def _moved(cells: Mask, grid: Grid, dx: int, dy: int) -> Mask:
    axis, by = (1, dx) if dx else (0, dy)
    moved = np.roll(cells, by, axis)
    if grid.topology == "bounded":
        moved.swapaxes(0, axis)[slice(1) if by > 0 else slice(-1, None)] = False
    return moved
