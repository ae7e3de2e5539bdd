"""Runs a circuit as a tape of NumPy calls on arrays that are allocated once."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .circuit import Circuit, Gate
from .layout import Layout, Words
from .machine import ALL_BITS, Generations, Machine

_UFUNCS: dict[str, np.ufunc] = {
    "and": np.bitwise_and,
    "or": np.bitwise_or,
    "xor": np.bitwise_xor,
    "not": np.invert,
}
_VIEWS = {"above": -1, "below": 1}


class NumpyMachine(Machine):
    def __init__(self, circuit: Circuit, layout: Layout) -> None:
        super().__init__(layout, len(circuit.outputs))
        self._parameters = circuit.parameters
        self._generation: Generations = 0
        self._tape: list[tuple[Callable[..., object], tuple[Any, ...]]] = []
        self._spare = layout.span(layout.new_planes(1)[0])
        planes = self._assign_planes(circuit)
        for gate, plane in zip(circuit.gates, planes, strict=True):
            self._record(gate, [planes[arg] for arg in gate.args], plane)
        for output, index in zip(self.outputs, circuit.outputs, strict=True):
            if not np.shares_memory(output, planes[index]):
                self._call(np.copyto, output, layout.span(planes[index]))

    def run(self, generation: Generations, steps: int, history: Words | None = None) -> None:
        tape = self._tape
        for step in range(steps):
            self._generation = generation + step
            for function, args in tape:
                function(*args)
            if history is not None:
                history[:, step] = self.outputs

    def _assign_planes(self, circuit: Circuit) -> list[Words]:
        """A plane for each gate, reused once its last reader has run, to stay in cache."""
        owner = [g.args[0] if g.op in _VIEWS else i for i, g in enumerate(circuit.gates)]
        last_read = {owner[arg]: i for i, gate in enumerate(circuit.gates) for arg in gate.args}
        # A constant comes first on the tape, so in the board's plane it would erase the input.
        fixed = {i: self.planes[n] for n, i in enumerate(circuit.outputs) if circuit.gates[i].args}
        planes: list[Words] = []
        free: list[Words] = []
        for index, gate in enumerate(circuit.gates):
            if gate.op in _VIEWS:
                planes.append(self._moved(planes[gate.args[0]], _VIEWS[gate.op]))
            elif gate.op in ("board", "inside"):
                planes.append(self.planes[0 if gate.op == "board" else len(self.outputs)])
            elif index in fixed:
                planes.append(fixed[index])
            else:
                planes.append(free.pop() if free else self._new_plane())
            free += (
                planes[done]
                for done in {owner[arg] for arg in gate.args}
                if last_read[done] == index
                and done not in fixed
                and circuit.gates[done].op not in ("board", "inside")
            )
        return planes

    def _new_plane(self) -> Words:
        """With a spare word at each end, for `_moved`."""
        return np.zeros(self.planes.shape[1] + 2, np.uint64)[1:-1]

    def _moved(self, plane: Words, rows: int) -> Words:
        assert plane.base is not None
        return plane.base[1 + rows :][: len(plane)]

    def _call(self, function: Callable[..., object], *args: object) -> None:
        self._tape.append((function, args))

    def _shift(self, ufunc: np.ufunc, words: Words, bits: int, out: Words) -> None:
        self._call(ufunc, words, np.array(bits, np.uint64), out)

    def _record(self, gate: Gate, args: list[Words], plane: Words) -> None:
        span, stride = self.layout.span, self.layout.stride
        out = span(plane)
        match gate.op:
            case op if op in _UFUNCS:
                self._call(_UFUNCS[op], *map(span, args), out)
            case "constant":
                self._call(out.fill, ALL_BITS * bool(gate.value))
            case "clock":
                self._call(self._tick, self._parameters[gate.value], self.layout.shaped(out))
            case "west":
                self._shift(np.right_shift, span(args[0]), 1, out)
                self._shift(np.left_shift, span(args[0], -stride), 63, self._spare)
                self._call(np.bitwise_or, out, self._spare, out)
            case "east":
                self._shift(np.left_shift, span(args[0]), 1, out)
                self._shift(np.right_shift, span(args[0], stride), 63, self._spare)
                self._call(np.bitwise_or, out, self._spare, out)
            case "bordered":
                self._call(np.bitwise_and, span(args[0]), self.inside, out)
                if self.layout.grid.topology == "torus":
                    self._record_wrap(self.layout.shaped(plane))
            case "counterpart":
                self._call(np.bitwise_and, span(args[0]), self.inside, out)
                self._call(self._cross, self.layout.shaped(out))

    def _record_wrap(self, plane: Words) -> None:
        padding, height = self.layout.padding, self.layout.grid.height
        self._shift(np.right_shift, plane[-2], padding, plane[0])
        if padding:
            spare = self.layout.shaped(self._spare)[0]
            self._shift(np.right_shift, plane[1], 64 - padding, spare)
            self._call(np.bitwise_or, plane[-2], spare, plane[-2])
        else:
            self._call(plane[-1].__setitem__, ..., plane[1])
        rows = plane.reshape(-1, self.layout.rows)
        self._call(rows[:, 0].__setitem__, ..., rows[:, height])
        self._call(rows[:, height + 1].__setitem__, ..., rows[:, 1])

    def _tick(self, interval: int, plane: Words) -> None:
        due = np.asarray(ALL_BITS * ((self._generation + 1) % interval == 0))
        if due.ndim:
            plane[:, : len(due)] = due[:, np.newaxis]
        else:
            plane.fill(due)

    def _cross(self, plane: Words) -> None:
        """Move every set bit to its partner."""
        if not np.count_nonzero(plane):
            return
        frames = plane.swapaxes(0, 1)
        bits = np.unpackbits(frames.ravel().view(np.uint8), bitorder="little")
        sources = bits.view(np.bool_).nonzero()[0]
        partners: NDArray[np.integer[Any]]
        if len(frames) == 1:
            partners = self.partner_bits.take(sources)
        else:
            earlier = sources // len(self.partner_bits) * len(self.partner_bits)
            partners = self.partner_bits.take(sources - earlier) + earlier
        bits[sources] = 0
        bits[partners] = 1
        frames[:] = np.packbits(bits, bitorder="little").view(np.uint64).reshape(frames.shape)
