"""Runs a circuit as fused loops, one for each plane that other cells must see."""

import hashlib
from collections.abc import Callable
from functools import lru_cache

import numpy as np

from .circuit import Circuit, Gate
from .layout import Layout, Words
from .machine import ALL_BITS, Generations, Machine

_kernels: dict[str, Callable[..., None]] = {}
_NO_HISTORY = np.zeros((0, 0, 0), np.uint64)
_OPERATORS = {"and": "&", "or": "|", "xor": "^"}
_TEMPLATE = """\
def KERNEL(planes, parameters, partner_bits, shape, generation, steps, history):
    stride, stop, height, padding, torus = shape[0], shape[1], shape[2], shape[3], shape[4]
{planes}
    for step in range(ZERO, steps):
{body}
        remember(planes, history, step, stride)
"""


def is_loaded(circuit: Circuit) -> bool:
    """Whether this process has already paid for the circuit's kernel."""
    return bool(_kernels) and _source(circuit).text in _kernels


class CompiledMachine(Machine):
    def __init__(self, circuit: Circuit, layout: Layout) -> None:
        source = _source(circuit)
        super().__init__(layout, len(circuit.outputs), source.scratch)
        self._kernel = _load(source.text)
        switches = {gate.value for gate in circuit.gates if gate.op == "switch"}
        self._parameters = np.array(
            [ALL_BITS * bool(v) if i in switches else v for i, v in enumerate(circuit.parameters)],
            np.uint64,
        )
        grid, stop = layout.grid, layout.stride + layout.words
        self._shape = np.array(
            [layout.stride, stop, grid.height, layout.padding, grid.topology == "torus"], np.uint64
        )

    def run(self, generation: Generations, steps: int, history: Words | None = None) -> None:
        self._kernel(
            self.planes,
            self._parameters,
            self.partner_bits,
            self._shape,
            np.asarray(generation).item(),
            steps,
            _NO_HISTORY if history is None else history,
        )


@lru_cache(maxsize=64)
def _source(circuit: Circuit) -> "_Source":
    return _Source(circuit)


def _load(text: str) -> Callable[..., None]:
    if text not in _kernels:
        from .loops import compile_kernel

        name = "step_" + hashlib.sha256(text.encode()).hexdigest()[:20]
        _kernels[text] = compile_kernel(name, text.replace("KERNEL", name))
    return _kernels[text]


class _Source:
    """The Python text of a circuit's kernel. Plane `n` is `pn`, the outputs coming first."""

    def __init__(self, circuit: Circuit) -> None:
        self._gates = circuit.gates
        self._inside = len(circuit.outputs)
        self._lines: list[str] = []
        self._stored: dict[int, int] = {}
        self._words: dict[tuple[int, int], str] = {}
        self.scratch = 0
        for index, gate in enumerate(circuit.gates):
            self._prepare(index, gate)
        self._loop(dict(enumerate(circuit.outputs)))
        planes = range(self._inside + 1 + self.scratch)
        self.text = _TEMPLATE.format(
            planes="\n".join(f"    p{plane} = planes[{plane}]" for plane in planes),
            body="\n".join(f"        {line}" for line in self._lines),
        )

    def _prepare(self, index: int, gate: Gate) -> None:
        """Write whatever must happen before a loop can read `gate`."""
        match gate.op:
            case "board":
                self._stored[index] = 0
            case "inside":
                self._stored[index] = self._inside
            case "switch":
                self._lines.append(f"s{index} = parameters[{gate.value}]")
            case "clock":
                due = f"(generation + step + ONE) % parameters[{gate.value}] == ZERO"
                self._lines.append(f"s{index} = ALL_BITS if {due} else ZERO")
            case "bordered":
                plane = self._stored[index] = self._store(gate.args[0])
                self._lines.append(f"if torus: wrap(p{plane}, stride, stop, height, padding)")
            case "counterpart":
                source, target = self._store(gate.args[0]), self._new_plane()
                self._stored[index] = target
                self._lines.append(f"cross(p{source}, p{target}, partner_bits, stride, stop)")

    def _new_plane(self) -> int:
        self.scratch += 1
        return self._inside + self.scratch

    def _store(self, index: int) -> int:
        plane = self._new_plane()
        self._loop({plane: index}, f" & p{self._inside}[i]")
        self._stored.setdefault(index, plane)
        return plane

    def _loop(self, gate_of_plane: dict[int, int], suffix: str = "") -> None:
        self._words = {}
        self._lines.append("for i in range(stride, stop):")
        words = {plane: self._word(index, 0) for plane, index in gate_of_plane.items()}
        self._lines += (f"    p{plane}[i] = {word}{suffix}" for plane, word in words.items())

    def _word(self, index: int, row: int) -> str:
        """The variable that holds a gate's word, `row` rows below the loop's."""
        if (index, row) not in self._words:
            expression = self._expression(index, row)
            self._words[index, row] = name = f"w{len(self._lines)}"
            self._lines.append(f"    {name} = {expression}")
        return self._words[index, row]

    def _expression(self, index: int, row: int) -> str:
        op, args, value = self._gates[index]
        at = {-1: "i - ONE", 0: "i", 1: "i + ONE"}[row]
        if index in self._stored:
            return f"p{self._stored[index]}[{at}]"
        match op:
            case "constant":
                return "ALL_BITS" if value else "ZERO"
            case "switch" | "clock":
                return f"s{index}"
            case "not":
                return f"~{self._word(args[0], row)}"
            case "above" | "below":
                return self._word(args[0], -1 if op == "above" else 1)
            case "west":
                beside = f"p{self._stored[args[0]]}[{at} - stride]"
                return f"({self._word(args[0], row)} >> ONE) | ({beside} << LAST_BIT)"
            case "east":
                beside = f"p{self._stored[args[0]]}[{at} + stride]"
                return f"({self._word(args[0], row)} << ONE) | ({beside} >> LAST_BIT)"
        return f"{self._word(args[0], row)} {_OPERATORS[op]} {self._word(args[1], row)}"
