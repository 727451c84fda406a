"""Bit primitives on 64-bit words. Each compiles to an instruction or two."""

from typing import Any

from .jit import intrinsic, jit
from .types import Bits, u64

ZERO = u64(0)
ONE = u64(1)
ALL = u64(2**64 - 1)


@intrinsic
def _ctpop(builder: Any, word: Bits) -> int:
    return builder.ctpop(word)


@intrinsic
def _cttz(builder: Any, word: Bits) -> int:
    return builder.cttz(word, _integer(1)(0))  # 0: the word may be zero


@intrinsic
def _ctlz(builder: Any, word: Bits) -> int:
    return builder.ctlz(word, _integer(1)(0))


@intrinsic
def _mul_high(builder: Any, left: Bits, right: Bits) -> Bits:
    wide = _integer(128)
    product = builder.mul(builder.zext(left, wide), builder.zext(right, wide))
    return builder.trunc(builder.lshr(product, wide(64)), _integer(64))


def _integer(bits: int) -> Any:
    from llvmlite import ir

    return ir.IntType(bits)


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
