"""The numba side of a compiled circuit: its hand-written loops, and the compiler call.

numba keys its cache on a function's name and its source file. Generated kernels are named
after their own text and claim this file, so a change to either never meets a stale entry.
"""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numba.extending import intrinsic, register_jitable
from numpy.typing import NDArray

from .layout import Words

# Unsigned throughout: numba tests signed indices for wraparound, which stops vectorisation.
ZERO, ONE, SIX, LAST_BIT, WORD, ALL_BITS = map(np.uint64, (0, 1, 6, 63, 64, 2**64 - 1))
_SIGNATURE = "void(u8[:, ::1], u8[::1], u4[::1], u4[::1], u8[::1], u8, u8, u8[:, :, ::1])"
# Nothing here allocates, so reference counting would only cost time.
_loop: Callable[[Callable[..., None]], Callable[..., None]] = register_jitable(_nrt=False)


def compile_kernel(name: str, source: str) -> Callable[..., None]:
    namespace = dict(globals())
    exec(compile(source, __file__, "exec"), namespace)
    options: dict[str, Any] = {"nogil": True, "error_model": "numpy", "_nrt": False}
    kernel: Callable[..., None]
    try:
        kernel = numba.njit(_SIGNATURE, cache=True, **options)(namespace[name])
    except (RuntimeError, OSError):  # No folder can hold the cache.
        kernel = numba.njit(_SIGNATURE, **options)(namespace[name])
    return kernel


def _trailing_zeros(context: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], context.get_constant(numba.boolean, False))

    return word(word), generate


def _set_bits(context: Any, word: Any) -> Any:
    return word(word), lambda context, builder, signature, args: builder.ctpop(args[0])


lowest_bit: Any = intrinsic(_trailing_zeros)
bit_count: Any = intrinsic(_set_bits)


@_loop
def wrap(
    plane: Words, stride: np.uint64, stop: np.uint64, height: np.uint64, padding: np.uint64
) -> None:
    """Fill the border with the opposite edges."""
    last = stop - stride
    for row in range(ZERO, stride):
        plane[np.uint64(row)] = plane[last + row] >> padding
    if padding:
        for row in range(ZERO, stride):
            plane[last + row] |= plane[stride + row] >> (WORD - padding)
    else:
        for row in range(ZERO, stride):
            plane[stop + row] = plane[stride + row]
    for top in range(ZERO, stop + stride, stride):
        plane[np.uint64(top)] = plane[top + height]
        plane[top + height + ONE] = plane[top + ONE]


@_loop
def cross(
    source: Words,
    target: Words,
    partner_bits: NDArray[np.uint32],
    queue: NDArray[np.uint32],
    start: np.uint64,
    stop: np.uint64,
) -> None:
    """Set in `target` the partner of every bit that is set in `source`.

    A branch for each bit would be mispredicted, so bits are queued four at a time, whether or
    not the word has that many, and the queue then advances by the true count.
    """
    for index in range(start, stop):
        target[index] = ZERO
    queued, nearly_full = ZERO, np.uint64(len(queue)) - WORD
    for index in range(start, stop):
        word, first_bit, slot = source[index], (index - start) << SIX, queued
        queued += bit_count(word)
        while True:
            for _ in range(4):
                queue[slot] = first_bit + lowest_bit(word)
                word &= word - ONE
                slot += ONE
            if not word:
                break
        if queued > nearly_full or index + ONE == stop:
            for entry in range(ZERO, queued):
                bit = np.uint64(partner_bits[queue[entry]])
                target[start + (bit >> SIX)] |= ONE << (bit & LAST_BIT)
            queued = ZERO


@_loop
def remember(planes: Words, history: Words, step: np.uint64, start: np.uint64) -> None:
    for output in range(history.shape[0]):
        for index in range(np.uint64(history.shape[2])):
            history[output, step, index] = planes[output, start + index]
