"""Bit primitives on 64-bit words. Each compiles to an instruction or two."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from .jit import jit
from .types import Bits, u64

ZERO = u64(0)
ONE = u64(1)
ALL = u64(2**64 - 1)

_WORD = ir.IntType(64)
_ZERO_IS_DEFINED = ir.IntType(1)(0)


@intrinsic
def _ctpop(context: Any, word: Any) -> Any:
    return types.int64(types.uint64), lambda _, builder, __, args: builder.ctpop(args[0])


@intrinsic
def _cttz(context: Any, word: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], _ZERO_IS_DEFINED)

    return types.int64(types.uint64), emit


@intrinsic
def _ctlz(context: Any, word: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.ctlz(args[0], _ZERO_IS_DEFINED)

    return types.int64(types.uint64), emit


@intrinsic
def _mul_high(context: Any, left: Any, right: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        wide = ir.IntType(128)
        product = builder.mul(builder.zext(args[0], wide), builder.zext(args[1], wide))
        return builder.trunc(builder.lshr(product, wide(64)), _WORD)

    return types.uint64(types.uint64, types.uint64), emit


@jit
def popcount(bits: Bits) -> int:
    """How many bits are set."""
    return _ctpop(bits)


@jit
def lsb(bits: Bits) -> int:
    """The index of the lowest set bit; 64 when there is none."""
    return _cttz(bits)


@jit
def msb(bits: Bits) -> int:
    """The index of the highest set bit; -1 when there is none."""
    return 63 - _ctlz(bits)


@jit
def bit(index: int) -> Bits:
    """The word with only this bit set. The index is taken modulo 64."""
    return ONE << (index & 63)


@jit
def has(bits: Bits, index: int) -> bool:
    """Is this bit set? The index is taken modulo 64."""
    return (bits >> (index & 63)) & ONE != 0


@jit
def lowest(bits: Bits) -> Bits:
    """Only the lowest set bit."""
    return bits & (ZERO - bits)


@jit
def drop_lowest(bits: Bits) -> Bits:
    """All but the lowest set bit."""
    return bits & (bits - ONE)


@jit
def low_bits(count: int) -> Bits:
    """The lowest `count` bits, for 0 to 64: a machine's shift by 64 does nothing."""
    return ALL if count >= 64 else bit(count) - ONE


@jit
def rotate(bits: Bits, left: int) -> Bits:
    """Rotate towards the high end; a negative count goes the other way."""
    return (bits << (left & 63)) | (bits >> (-left & 63))


@jit
def mul_high(left: Bits, right: Bits) -> Bits:
    """The upper half of the 128-bit product."""
    return _mul_high(left, right)
