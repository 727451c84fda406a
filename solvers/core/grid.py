"""Rectangles of up to 64 squares as one word: square = row * cols + col.

0  1  2  3      A move of (down, right) adds down * cols + right to a square. An 8x8 board
4  5  6  7      has no spare bit for a guard column, so a shift first masks off the
8  9 10 11      squares that would leave the board.
"""

from .bits import ZERO, low_bits, rotate
from .jit import jit
from .types import Bits

MAX_SQUARES = 64


@jit
def full(rows: int, cols: int) -> Bits:
    """Every square of the board."""
    return low_bits(rows * cols)


@jit
def movable(rows: int, cols: int, down: int, right: int) -> Bits:
    """The squares from which a move stays on the board."""
    if abs(right) >= cols:
        return ZERO
    in_one_row = low_bits(cols - abs(right)) << max(0, -right)
    squares = ZERO
    for row in range(max(0, -down), min(rows, rows - down)):
        squares |= in_one_row << (row * cols)
    return squares


@jit
def shift(squares: Bits, can_move: Bits, offset: int) -> Bits:
    """Move all squares at once, given the move's `movable` mask and its offset."""
    return rotate(squares & can_move, offset)


def symmetries(rows: int, cols: int) -> list[list[int]]:
    """Where each square goes under each distinct reflection or rotation, the identity first."""
    images = []
    for row_order in (range(rows), range(rows)[::-1]):
        for col_order in (range(cols), range(cols)[::-1]):
            images.append(tuple(r * cols + c for r in row_order for c in col_order))
            if rows == cols:
                images.append(tuple(c * cols + r for r in row_order for c in col_order))
    return [list(image) for image in dict.fromkeys(images)]
