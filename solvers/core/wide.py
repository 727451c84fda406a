"""Kernels for words of 128 bits, from the source that was written for 64.

In a wide variant, `Bits` and each item of `U64s` have 128 bits, and so have the primitives below.
From Python, such a word is a `Word`, and such an array has the type `WORDS`. Importing this module
imports numba and teaches it a type, so import it only where a wide kernel is about to run.
"""

from collections.abc import Mapping
from typing import Annotated, Any

from llvmlite import ir

from . import bits, rng
from .compiler.uint128 import WORDS, Word, uint128, widened
from .jit import intrinsic, jit
from .types import u64
from .variants import Variant

__all__ = ["WORDS", "Word", "wide"]

Wide = Annotated[int, uint128]
ZERO, ONE, ALL = Word(0), Word(1), Word(2**128 - 1)


@intrinsic
def popcount(builder: Any, word: Wide) -> int:
    return builder.trunc(builder.ctpop(word), ir.IntType(64))


@intrinsic
def lsb(builder: Any, word: Wide) -> int:
    return builder.trunc(builder.cttz(word, ir.IntType(1)(0)), ir.IntType(64))


@jit
def msb(word: Wide) -> int:
    return 64 + bits.msb(u64(word >> 64)) if word >> 64 else bits.msb(u64(word))


@jit
def bit(index: int) -> Wide:
    return ONE << (index & 127)


@jit
def has(word: Wide, index: int) -> bool:
    return (word >> (index & 127)) & ONE != 0


@jit
def low_bits(count: int) -> Wide:
    return ALL if count >= 128 else bit(count) - ONE


@jit
def mix(word: Wide) -> Wide:
    """A hash of 64 bits."""
    return rng.mix(u64(word) + rng.mix(u64(word >> 64)))


def wide(meanings: Mapping[str, Any]) -> Variant:
    """The variant for 128 bits. `meanings` are the caller's own names that change with it."""
    constants = {"ZERO": ZERO, "ONE": ONE, "ALL": ALL, "u64": uint128}
    counts = {"popcount": popcount, "lsb": lsb, "msb": msb}
    words = {"bit": bit, "has": has, "low_bits": low_bits, "mix": mix}
    return Variant("wide", {**constants, **counts, **words, **meanings}, widened)
