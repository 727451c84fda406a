"""Hints for kernels whose arrays outgrow the cache."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from .types import address


@intrinsic
def prefetch(context: Any, array: Any, index: Any) -> Any:
    """Start fetching `array[index]`, which a later step will need. Any index is harmless."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        number = ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, number, number, number])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        target = builder.bitcast(address(builder, *args), cgutils.voidptr_t)
        builder.call(hint, [target, number(0), number(3), number(1)])  # read, keep, data
        return context.get_dummy_value()

    return types.void(array, types.int64), emit
