"""What the compiled code shares."""

from collections.abc import Callable
from typing import Any, TypeVar

import numba
import numpy as np
from llvmlite import ir
from numba.extending import intrinsic

from engine.compiled import compiled

BLOCK = 16  # float32 numbers in a cache line
Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile a function that allocates nothing, so that passing it arrays needs no reference counting."""
    return compiled(nogil=True, _nrt=False, error_model="numpy", forceinline=True)(function)


@kernel
def scramble(value: Any) -> int:
    """SplitMix64's finaliser: a one-to-one map of 64-bit integers that spreads every bit."""
    bits = np.uint64(value)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64(bits ^ (bits >> np.uint64(31)))  # type: ignore[return-value]


@intrinsic
def _prefetch(typing_context: Any, address: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pointer, flag = ir.IntType(8).as_pointer(), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [pointer, flag, flag, flag])
        function = builder.module.declare_intrinsic("llvm.prefetch", [pointer], kind)
        for_reading, keep_close, data = flag(0), flag(3), flag(1)
        builder.call(function, [builder.inttoptr(arguments[0], pointer), for_reading, keep_close, data])
        return context.get_dummy_value()

    return numba.void(numba.intp), generate


@kernel
def prefetch(array: np.ndarray, index: int) -> None:
    """Start loading `array[index]` into the processor's cache, without waiting for it."""
    _prefetch(np.intp(array.ctypes.data) + index * array.strides[0])


@intrinsic
def _add_block(typing_context: Any, target: Any, source: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        block = ir.VectorType(ir.FloatType(), BLOCK).as_pointer()
        target, source = (builder.inttoptr(address, block) for address in arguments)
        total = builder.fadd(builder.load(target, align=4), builder.load(source, align=4))
        builder.store(total, target, align=4)
        return context.get_dummy_value()

    return numba.void(numba.intp, numba.intp), generate


@kernel
def add_row(target: np.ndarray, source: np.ndarray, start: int) -> None:
    """`target += source[start : start + len(target)]`, for float32 in whole blocks.

    LLVM's own vectoriser is made for long loops, and leaves much of so short a row to scalar code.
    """
    for at in range(0, len(target), BLOCK):
        _add_block(np.intp(target.ctypes.data) + 4 * at, np.intp(source.ctypes.data) + 4 * (start + at))
