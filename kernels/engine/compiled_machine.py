"""Runs a circuit as a kernel that numba compiles."""

import hashlib
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from .circuit import Circuit
from .layout import Layout, Words
from .machine import ALL_BITS, Generations, Machine
from .step_text import StepText, is_due

_kernels: dict[str, Callable[..., None]] = {}
_NO_HISTORY = np.zeros((0, 0, 0), np.uint64)
_QUEUE_LENGTH = 4096
_TEMPLATE = """\
def KERNEL(planes, parameters, partner_bits, queue, shape, generation, steps, history):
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
        self._queue = np.zeros(_QUEUE_LENGTH, np.uint32)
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
            self._queue,
            self._shape,
            np.asarray(generation).item(),
            steps,
            _NO_HISTORY if history is None else history,
        )


class _Source(NamedTuple):
    text: str
    scratch: int
    """The planes that it needs besides the outputs and the mask of cells."""


@lru_cache(maxsize=64)
def _source(circuit: Circuit) -> _Source:
    step = StepText(circuit)
    lines, scratch = step.lines, step.scratch
    if circuit.idle:
        idle = StepText(circuit.idle)
        due = " or ".join(is_due(gate) for gate in circuit.gates if gate.op == "clock")
        lines = [f"if {due}:", *_indented(lines), "else:", *_indented(idle.lines)]
        scratch = max(scratch, idle.scratch)
    planes = (f"p{n} = planes[{n}]" for n in range(len(circuit.outputs) + 1 + scratch))
    body = _indented(_indented(lines))
    return _Source(
        _TEMPLATE.format(planes="\n".join(_indented(planes)), body="\n".join(body)), scratch
    )


def _indented(lines: Iterable[str]) -> list[str]:
    return [f"    {line}" for line in lines]


def _load(text: str) -> Callable[..., None]:
    if text not in _kernels:
        from .loops import compile_kernel

        name = "step_" + hashlib.sha256(text.encode()).hexdigest()[:20]
        _kernels[text] = compile_kernel(name, text.replace("KERNEL", name))
    return _kernels[text]
