"""The lines of a board as bitboards, and the kernels that ask who can complete one.

0 1 2      A line is a word with k bits set: the top row of 3x3 is 0b000_000_111. A side's
3 4 5      marks are one word too, so it holds a line when `line & ~marks == 0`. An 8x8 board
6 7 8      has no spare bit for a guard column, which is why lines are masks and not shifts.
"""

import functools
from collections.abc import Iterator
from typing import Any

import numpy as np

from ...core import grid
from ...core.bits import ZERO, drop_lowest
from ...core.jit import jit
from ...core.types import Bits, U64s
from ...runtime.clock import untimed

LOSS, DRAW, WIN = -1, 0, 1
ROW = 40  # words a cell in `lines_through`: at most 32 lines cross a cell, and a zero ends them


def cells_of(bits: int) -> Iterator[int]:
    """The cells in a word, lowest first."""
    while bits:
        yield (bits & -bits).bit_length() - 1
        bits &= bits - 1


@functools.lru_cache(maxsize=64)
def lines(rows: int, cols: int, k: int) -> tuple[int, ...]:
    """Every k cells in a row. Lines that overlap along one row, column or diagonal are adjacent."""
    found = []
    for down, right in ((0, 1), (1, 0), (1, 1), (1, -1)):
        starts = [
            (row * right - col * down, row * cols + col)
            for row in range(rows - (k - 1) * down)
            for col in range(cols)
            if 0 <= col + (k - 1) * right < cols
        ]
        step = down * cols + right
        found += [sum(1 << start + i * step for i in range(k)) for _, start in sorted(starts)]
    return tuple(dict.fromkeys(found))


@functools.lru_cache(maxsize=64)
def line_array(rows: int, cols: int, k: int) -> Any:
    return np.array(lines(rows, cols, k), np.uint64)


@functools.lru_cache(maxsize=64)
def lines_through(rows: int, cols: int, k: int) -> Any:
    """For each cell, a row with the lines that cross it."""
    with untimed():
        through = np.zeros((grid.MAX_SQUARES, ROW), np.uint64)
        for cell in range(rows * cols):
            crossing = [line for line in lines(rows, cols, k) if line >> cell & 1]
            through[cell, : len(crossing)] = crossing
        return through


@jit(inline=True)
def has_line(through: U64s, marks: Bits, cell: int) -> bool:
    """Do the marks hold a whole line through this cell?"""
    index = cell * ROW
    while through[index]:
        if through[index] & ~marks == 0:
            return True
        index += 1
    return False


@jit(inline=True)
def gaps_through(through: U64s, marks: Bits, cell: int) -> Bits:
    """The cells, free or not, that would each complete a line of these marks through this cell."""
    gaps, index = ZERO, cell * ROW
    while through[index]:
        missing = through[index] & ~marks
        gaps |= ZERO if drop_lowest(missing) else missing
        index += 1
    return gaps
