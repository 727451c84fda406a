"""How many bits a word has: 64, or 128 for a board that needs them.

Every kernel of the family is written for words of CELLS bits, and compiled for each width that is
used. So a small board runs the same code as if there were no large ones.
"""

import functools
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np

from ...core.types import u64
from ...runtime.clock import untimed

CELLS, CELL_BITS = 64, 6  # the bits of a word, and those of a cell's number
ROW = 40  # words a cell in `lines_through`: half of CELLS lines may cross it, and a zero ends them
_WIDE = {"CELLS": 128, "CELL_BITS": 7, "ROW": 72}


class Width(NamedTuple):
    """What Python needs to call the kernels of one width."""

    cells: int
    row: int
    dtype: Any
    word: Callable[[int], int]
    variant: Callable[[Any], Any] | None

    def kernel(self, kernel: Callable[..., Any]) -> Callable[..., Any]:
        if self.variant is None:
            return kernel
        with untimed():
            wide = self.variant(kernel)
        return lambda *arguments: wide(*map(self._argument, arguments))

    def array(self, words: Iterable[int]) -> Any:
        packed = b"".join(word.to_bytes(self.cells // 8, "little") for word in words)
        return np.frombuffer(packed, self.dtype).copy()

    def _argument(self, given: Any) -> Any:
        return self.word(given) if type(given) is int and given.bit_length() > 63 else given


_NARROW = Width(CELLS, ROW, np.dtype(np.uint64), u64, None)


def width_of(cells: int) -> Width:
    return _NARROW if cells <= CELLS else _wide()


@functools.cache
def _wide() -> Width:
    with untimed():
        from ...core.wide import WORDS, Word, wide

    return Width(_WIDE["CELLS"], _WIDE["ROW"], WORDS, Word, wide(_WIDE))
