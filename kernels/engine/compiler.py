"""Compiles a function for the processor at hand. It takes milliseconds, so nothing is stored."""

import ctypes
import threading
from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeAlias

from numpy.typing import NDArray

from .circuit import Circuit, Wiring
from .code import Code, Value

Kernel: TypeAlias = Callable[..., int]
"""Takes whole numbers and `address`es, and lets other threads run meanwhile."""

_NO_BYTES = ctypes.c_char * 0
_one_at_a_time = threading.RLock()


def address(array: NDArray[Any]) -> int:
    """Where `array` lies. The caller must hold on to it until the kernel returns."""
    if array.flags.carray:  # Thrice as quick, but only for what is writable and contiguous.
        return ctypes.addressof(_NO_BYTES.from_buffer(array))  # type: ignore[arg-type]
    return array.ctypes.data


@lru_cache(maxsize=256)  # So that what is ready need not wait for what another thread compiles.
def compiled(
    write: Callable[..., Value | None], arguments: int, circuit: Circuit | None = None
) -> Kernel:
    """The function that `write` writes, given a circuit's wiring. Its result is 0 by default."""
    with _one_at_a_time:
        return _compile(write, arguments, circuit.wiring if circuit else None)


def run_kernel(write: Callable[[Code], Value | None], *arguments: int) -> int:
    """Call the function that `write` writes."""
    return compiled(write, len(arguments))(*arguments)


def call(code: Code, write: Callable[[Code], None], *arguments: Value) -> None:
    """Write a call to the function that `write` writes, which is compiled once for all callers."""
    function: Any = compiled(write, len(arguments))
    code.callees.append(function)
    code.call(ctypes.cast(function, ctypes.c_void_p).value or 0, *arguments)


@lru_cache(maxsize=128)  # Circuits that differ only in their parameters share a kernel.
def _compile(write: Callable[..., Value | None], arguments: int, wiring: Wiring | None) -> Kernel:
    import llvmlite.binding as llvm  # Large, and many commands never take a Step.

    code = Code("kernel", arguments)
    code.give((write(code, wiring) if wiring else write(code)) or code.constant(0))
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    processor = llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(
        llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten(), opt=1, jit=True
    )
    module = llvm.parse_assembly(str(code.builder.module))
    passes = llvm.create_new_module_pass_manager()
    passes.add_sroa_pass()  # Keeps variables in registers. The loops are written as they run.
    passes.run(module, llvm.create_pass_builder(processor, llvm.PipelineTuningOptions()))
    engine = llvm.create_mcjit_compiler(module, processor)
    engine.finalize_object()
    signature = ctypes.CFUNCTYPE(ctypes.c_uint64, *[ctypes.c_uint64] * arguments)
    kernel = signature(engine.get_function_address("kernel"))
    vars(kernel)["owners"] = engine, code.callees  # The machine code lives as long as they do.
    return kernel
