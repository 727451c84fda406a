"""Real numbers in a kernel's arrays, whose items are integers: each is kept as its 64 bits.

The bits of numbers from 0 to infinity compare as the numbers do, so they also serve as keys.
"""

from typing import Any

from ..core.jit import intrinsic
from ..core.types import I64s

Reals = I64s  # from Python, `array.view(np.int64)`

INFINITY = 0x7FF << 52


@intrinsic
def real(builder: Any, bits: int) -> float:
    from llvmlite import ir

    return builder.bitcast(bits, ir.DoubleType())


@intrinsic
def bits_of(builder: Any, number: float) -> int:
    from llvmlite import ir

    return builder.bitcast(number, ir.IntType(64))
