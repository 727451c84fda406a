"""A board's lines as arrays, and the kernels that ask who can complete one."""

import functools
from typing import Any

from ...core.bits import ZERO, drop_lowest, lsb
from ...core.jit import jit
from ...core.trace import TRACED, note
from ...core.types import Bits, U64s
from ...runtime.clock import untimed
from ..problems.board import Cell, lines
from .width import ROW, width_of

LOSS, DRAW, WIN = -1, 0, 1
POSITION = "position entered"  # what most rungs count as one node


@functools.lru_cache(maxsize=64)
def line_array(rows: int, cols: int, k: int) -> Any:
    return width_of(rows * cols).array(lines(rows, cols, k))


@functools.lru_cache(maxsize=64)
def lines_through(rows: int, cols: int, k: int) -> Any:
    """For each cell, a row with the lines that cross it."""
    with untimed():
        width, through = width_of(rows * cols), []
        for cell in range(rows * cols):
            crossing = [line for line in lines(rows, cols, k) if line >> cell & 1]
            through += crossing + [0] * (width.row - len(crossing))
        return width.array(through)


@jit(inline=True)
def has_line(through: U64s, marks: Bits, cell: Cell) -> bool:
    """Do the marks hold a whole line through this cell?"""
    lines = through[cell * ROW :]
    while lines[0]:
        if lines[0] & ~marks == 0:
            return True
        lines = lines[1:]
    return False


@jit(inline=True)
def gaps_through(through: U64s, marks: Bits, cell: Cell) -> Bits:
    """The cells, free or not, that would each complete a line of these marks through this cell."""
    gaps, index = ZERO, cell * ROW
    while through[index]:
        missing = through[index] & ~marks
        gaps |= ZERO if drop_lowest(missing) else missing
        index += 1
    return gaps


@jit(inline=True)
def value_of(succeeded: bool, attacking: bool) -> int:
    """The bound that a yes or a no gives: an attacker wins or draws, a defender draws or loses."""
    return int(succeeded) + int(attacking) - 1


@jit(inline=True)
def deeper(depth: int) -> int:
    """Only a trace reads the depth. Left unchanged, the compiler drops it from the recursion."""
    return depth + 1 if TRACED else depth


@jit
def note_cutoffs(moves: Bits, depth: int) -> None:
    if TRACED:
        while moves:
            note("cutoff", at=lsb(moves), depth=depth)
            moves = drop_lowest(moves)
