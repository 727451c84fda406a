"""The vocabulary of kernel signatures.

A kernel knows two integers: `int` (signed, 64 bits) and `Bits` (unsigned, 64 bits). It sees an
array as C would, as a flat pointer: no length, no negative index, no reference count. Python
allocates every array and passes it in, whatever its shape, as long as it is C-contiguous.
`array[n:]` is the pointer n items on. An item of `U64s` reads as `Bits`, any other as `int`.

With SOLVERLAB_CHECKED=1 a pointer carries its length and a stray index raises IndexError.
"""

import os
from collections.abc import Callable
from typing import Annotated, Any, cast

import numpy as np

CHECKED = os.environ.get("SOLVERLAB_CHECKED") == "1"

Bits = Annotated[int, "uint64"]
U8s = Annotated[Any, "uint8*"]
U16s = Annotated[Any, "uint16*"]
U32s = Annotated[Any, "uint32*"]
U64s = Annotated[Any, "uint64*"]
I8s = Annotated[Any, "int8*"]
I16s = Annotated[Any, "int16*"]
I32s = Annotated[Any, "int32*"]
I64s = Annotated[Any, "int64*"]

u64 = cast("Callable[[int], Bits]", np.uint64)
i64 = cast("Callable[[Bits], int]", np.int64)
