"""Bit planes: one bit a cell for grids of any size.

A plane is a (height, words) array of uint64. Cell (x, y) is bit x % 64 of word x // 64 in row y,
and the bits past the width are always zero.

    row y:  | x = 63 ... 1 0 | x = 127 ... 65 64 | 0 0 0 ... 129 128 |
"""

import numpy as np
from numpy.typing import NDArray

from solvers.core.bits import bit, has, popcount
from solvers.core.jit import jit
from solvers.core.types import U64s

Plane = NDArray[np.uint64]


def new_plane(width: int, height: int) -> Plane:
    """A plane with no cell set."""
    return np.zeros((height, (width + 63) // 64), np.uint64)


@jit
def get_cell(plane: U64s, words: int, x: int, y: int) -> bool:
    return has(plane[y * words + (x >> 6)], x)


@jit
def set_cell(plane: U64s, words: int, x: int, y: int) -> None:
    plane[y * words + (x >> 6)] |= bit(x)


@jit
def clear_cell(plane: U64s, words: int, x: int, y: int) -> None:
    plane[y * words + (x >> 6)] &= ~bit(x)


@jit
def count_cells(plane: U64s, size: int) -> int:
    """How many cells are set in the plane's `size` words."""
    total = 0
    for index in range(size):
        total += popcount(plane[index])
    return total
