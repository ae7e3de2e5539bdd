"""Steps packed boards on whichever runner finishes the job first."""

import math
import os
import threading
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice
from typing import Literal, TypeAlias, get_args

import numpy as np
from numpy.typing import NDArray

from ..errors import unknown
from ..family import AnyFamily
from ..grid import Grid
from ..matching import Matching
from ..planes import Number, Plane
from ..rules import Rules
from .circuit import BOARD, Circuit, build_circuit
from .compiled_machine import CompiledMachine, is_loaded
from .layout import Layout, Rows, Words
from .machine import Machine
from .numpy_machine import NumpyMachine

Runner: TypeAlias = Literal["auto", "numpy", "compiled"]
BitPlanes: TypeAlias = dict[str, list[Rows]]
"""The planes of each array, least significant first."""
_Outputs: TypeAlias = Literal["board", "departures", "evidence"]

RUNNER_VARIABLE = "LIFEREPLAY_RUNNER"
# Between numba's start with a warm cache and with a cold one, so neither case loses much.
_COMPILE_SECONDS = 0.9
_SECONDS_PER_CALL, _SECONDS_PER_WORD, _CALLS_PER_CROSSING = 0.4e-6, 0.3e-9, 60
# A compiled call cannot be interrupted, so each is kept to a fraction of a second.
_CELL_STEPS_PER_CALL = 1 << 30
# Below this NumPy's calls cost more than their work, so Steps are repeated to share the calls.
_FEW_CELLS = 1 << 14


@dataclass(frozen=True)
class Stepper:
    """Holds no state, so threads may share it. Boards are `Rows`, one frame unless stated."""

    family: AnyFamily
    rules: Rules
    grid: Grid
    matching: Matching | None = None
    runner: Runner = "auto"
    """Until `planned` settles it, `auto` runs on NumPy."""

    def planned(self, steps: int) -> "Stepper":
        """This stepper with the runner that suits a job of `steps` Steps in all."""
        runner = os.environ.get(RUNNER_VARIABLE, "auto") if self.runner == "auto" else self.runner
        if runner not in get_args(Runner):
            raise unknown("runner", runner, get_args(Runner))
        if runner == "auto":
            repays = self._numpy_seconds(steps) > _COMPILE_SECONDS
            runner = "compiled" if repays or is_loaded(self._circuit("board", True)) else "numpy"
        return replace(self, runner="compiled" if runner == "compiled" else "numpy")

    @property
    def cycle(self) -> int:
        """The Steps after which the rule's clocks repeat; 1 if it has none."""
        circuit = self._circuit("board", False)
        return math.lcm(*(circuit.parameters[g.value] for g in circuit.gates if g.op == "clock"))

    @property
    def steps_per_call(self) -> int:
        return max(1, _CELL_STEPS_PER_CALL // max(self.grid.cells, 1 << 14))

    def advance(self, board: Rows, generation: int, steps: int) -> Rows:
        """The board `steps` Steps later."""
        machine = self._loaded("board", board)
        for done in range(0, steps, self.steps_per_call):
            machine.run(generation + done, min(self.steps_per_call, steps - done))
        return machine.layout.read(machine.outputs[0])

    def boards(self, board: Rows, generation: int, steps: int) -> Rows:
        """The board after each of the next `steps` Steps."""
        return Layout(self.grid).read(self._history("board", board, generation, steps)[0])

    def history(self, board: Rows, generation: int, steps: int) -> Words:
        """`[plane, step, word]`: each Step's board, then the cells of each departure counter.

        The words are in `Layout`'s order with every other bit zero, which is all that counting
        and comparing need; `Layout.read` turns them into boards.
        """
        return self._history("departures", board, generation, steps)

    def evidence(self, board: Rows, generation: int, steps: int) -> BitPlanes:
        """The bit planes of `occupancy` and all evidence, for each of the next `steps` Steps."""
        if steps == 1:  # Spares a large board the copy into a history.
            return self.transitions(board, np.array([generation]))
        if self.grid.cells < _FEW_CELLS and self.runner != "compiled":
            previous = np.concatenate([board, self.boards(board, generation, steps)[:-1]])
            return self.transitions(previous, generation + np.arange(steps))
        history = self._history("evidence", board, generation, steps)
        return self._named(map(Layout(self.grid).read, history))

    def transitions(self, boards: Rows, generations: NDArray[np.int64]) -> BitPlanes:
        """Like `evidence`, for the one Step after each of `boards`."""
        frames = 1 if self.runner == "compiled" else len(boards)
        parts = []
        for start in range(0, len(boards), frames):
            machine = self._loaded("evidence", boards[start : start + frames])
            machine.run(generations[start : start + frames], 1)
            parts.append([machine.layout.read(output) for output in machine.outputs])
        return self._named(
            iter(parts[0]) if len(parts) == 1 else map(np.concatenate, zip(*parts, strict=True))
        )

    def _named(self, planes: Iterator[Rows]) -> BitPlanes:
        arrays = _planes(self.family, self.rules, "evidence")
        return {name: list(islice(planes, len(bits))) for name, bits in arrays.items()}

    def _history(self, outputs: _Outputs, board: Rows, generation: int, steps: int) -> Words:
        machine = self._loaded(outputs, board)
        history = np.empty((len(machine.outputs), steps, machine.layout.words), np.uint64)
        machine.run(generation, steps, history)
        return history

    def _circuit(self, outputs: _Outputs, compiled: bool) -> Circuit:
        # Default rules get a kernel of their own; the others share a few, so sweeps seldom compile.
        fold_switches = not compiled or self.rules == self.family.rules()
        return _circuit(self.family, self.rules, outputs, fold_switches)

    def _loaded(self, outputs: _Outputs, boards: Rows) -> Machine:
        compiled = self.runner == "compiled"
        circuit = self._circuit(outputs, compiled)
        machine = _machine(circuit, self.grid, len(boards), compiled, threading.get_ident())
        if self.matching:
            machine.partner_bits = _partner_bits(self.matching, self.grid)
        machine.load(boards)
        return machine

    def _numpy_seconds(self, steps: int) -> float:
        gates = self._circuit("board", False).gates
        calls = len(gates) + _CALLS_PER_CROSSING * sum(g.op == "counterpart" for g in gates)
        return steps * calls * (_SECONDS_PER_CALL + _SECONDS_PER_WORD * self.grid.cells / 64)


@lru_cache(maxsize=64)
def _planes(family: AnyFamily, rules: Rules, outputs: _Outputs) -> dict[str, tuple[Plane, ...]]:
    board, evidence = family.step(BOARD, rules)
    arrays = {n: v if isinstance(v, Number) else Number((v,)) for n, v in evidence.items()}
    planes: dict[str, tuple[Plane, ...]] = {"occupancy": (board,)}
    if outputs == "evidence":
        for name, bits in family.evidence.items():
            if bits not in (1, 4) or len(arrays[name].bits) > bits:
                raise TypeError(f"{family.name} must declare 1 or 4 bits that hold all of {name}")
            planes[name] = arrays[name].bits
    elif outputs == "departures":
        departures = (counter for counter in family.counters if counter.departure)
        planes |= {c.name: (arrays[c.array].among(c.values),) for c in departures}
    return planes


@lru_cache(maxsize=64)
def _circuit(family: AnyFamily, rules: Rules, outputs: _Outputs, fold_switches: bool) -> Circuit:
    planes = [bit for bits in _planes(family, rules, outputs).values() for bit in bits]
    return build_circuit(planes, fold_switches)


@lru_cache(maxsize=12)
def _machine(circuit: Circuit, grid: Grid, frames: int, compiled: bool, thread: int) -> Machine:
    """One for each `thread`, since a machine's planes are its working memory."""
    return (CompiledMachine if compiled else NumpyMachine)(circuit, Layout(grid, frames))


@lru_cache(maxsize=2)
def _partner_bits(matching: Matching, grid: Grid) -> NDArray[np.uint32]:
    matching.require_perfect()  # The compiled loops index with these unchecked.
    return Layout(grid).partner_bits(matching.partners)
