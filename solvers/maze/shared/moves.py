"""A move is one number, so that a queue or a stack of them is one array of 32-bit items."""

from ...core.bits import lsb
from ...core.jit import jit
from ...core.types import U32s, u64
from .grid import Cell, Side, Sides

Direction = int  # 0 to 3 for N, E, S, W
Move = int  # 4 * the cell that it leads to + its direction
Moves = U32s


@jit
def move_to(cell: Cell, direction: Direction) -> Move:
    return 4 * cell + direction


@jit
def cell_of(move: Move) -> Cell:
    return move >> 2


@jit
def direction_of(move: Move) -> Direction:
    return move & 3


@jit
def side_of(direction: Direction) -> Side:
    return 1 << direction


@jit
def direction_through(side: Side) -> Direction:
    return lsb(u64(side))


@jit
def turned(direction: Direction, right_turns: int) -> Direction:
    return (direction + right_turns) & 3


@jit
def reverse(direction: Direction) -> Direction:
    return direction ^ 2


@jit
def is_level(direction: Direction) -> bool:
    """Is it east or west?"""
    return direction & 1 != 0


@jit
def leads(sides: Sides, direction: Direction) -> int:
    """1 if the side in this direction is among them, else 0."""
    return sides >> direction & 1
