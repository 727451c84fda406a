"""Hints for kernels whose arrays outgrow the cache."""

from typing import Any

from .jit import intrinsic


@intrinsic
def prefetch(builder: Any, array: Any, index: int) -> None:
    """Start fetching `array[index]`, which a later step will need. Any index is harmless."""
    from llvmlite import ir

    number, address = ir.IntType(32), ir.IntType(8).as_pointer()
    kind = ir.FunctionType(ir.VoidType(), [address, number, number, number])
    hint = builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=kind)
    item = builder.gep(builder.extract_value(array, 0), [index], inbounds=True)
    read, keep, data = number(0), number(3), number(1)
    builder.call(hint, [builder.bitcast(item, address), read, keep, data])
