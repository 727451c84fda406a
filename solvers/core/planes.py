"""Bit planes: one bit a cell for grids of any size.

A plane is a (height, words) array of uint64. Cell (x, y) is bit x % 64 of word x // 64 in row y,
and the bits past the width are always zero.

    row y:  | x = 63 ... 1 0 | x = 127 ... 65 64 | 0 0 0 ... 129 128 |
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from .bits import bit, has
from .jit import jit
from .types import U64s

Plane = NDArray[np.uint64]


def new_plane(width: int, height: int) -> Plane:
    """A plane with no cell set."""
    return np.zeros((height, (width + 63) // 64), np.uint64)


def from_grid(grid: NDArray[np.uint8]) -> Plane:
    """The plane of the non-zero items of a (height, width) array."""
    height, width = grid.shape
    plane = new_plane(width, height)
    plane.view(np.uint8)[:, : (width + 7) // 8] = np.packbits(grid, axis=1, bitorder="little")
    return plane


def to_grid(plane: Plane, width: int) -> NDArray[np.uint8]:
    """A (height, width) array of 0 and 1."""
    return np.unpackbits(plane.view(np.uint8), axis=1, count=width, bitorder="little")


def full_row(width: int) -> Plane:
    """One row with every cell set. `plane & full_row(width)` clears the bits past the width."""
    return from_grid(np.ones((1, width), np.uint8))


def beside(plane: Plane, dx: int, dy: int) -> Plane:
    """The plane in which cell (x, y) holds the bit of (x + dx, y + dy), for steps under 64.

    Cells beyond the edge count as clear. A negative dx can leave bits past the width.
    """
    moved = np.zeros_like(plane)
    rows = max(0, len(plane) - abs(dy))
    source, target = plane[max(0, dy) :][:rows], moved[max(0, -dy) :][:rows]
    if dx > 0:
        np.right_shift(source, dx, out=target)
        target[:, :-1] |= source[:, 1:] << (64 - dx)
    elif dx < 0:
        np.left_shift(source, -dx, out=target)
        target[:, 1:] |= source[:, :-1] >> (64 + dx)
    else:
        target[:] = source
    return moved


def count_cells(plane: Plane) -> int:
    """How many cells are set."""
    return int(np.bitwise_count(plane).sum())


def cells_of(plane: Plane) -> Iterator[tuple[int, int]]:
    """The (x, y) of each set cell, in reading order."""
    for y in np.flatnonzero(plane.any(axis=1)).tolist():
        for x in np.flatnonzero(to_grid(plane[y : y + 1], 64 * plane.shape[1])).tolist():
            yield x, y


@jit
def get_cell(plane: U64s, words: int, x: int, y: int) -> bool:
    return has(plane[y * words + (x >> 6)], x)


@jit
def set_cell(plane: U64s, words: int, x: int, y: int) -> None:
    plane[y * words + (x >> 6)] |= bit(x)
