"""The knight's moves, and boards of up to 64 squares as bitboards."""

import functools

import numpy as np
from numpy.typing import NDArray

from ...core import grid
from ...core.bits import ZERO, bit, popcount
from ...core.jit import jit
from ...core.trace import TRACED, note
from ...core.types import Bits, U64s, i64
from ...problem import Problem
from ...runtime import clock
from ..problems import Tour
from ..squares import Index

Move = int  # a place in MOVES
Rank = int  # a score with a move in its low bits: `min` finds the best, and the first of equals

PLACEMENT = "knight placement"  # the node of most solvers here
_AREA = 8 * grid.MAX_SQUARES  # where a table of targets holds the number of squares

# Every solver tries the moves in this order.
MOVES = ((2, 1), (1, 2), (-1, 2), (-2, 1), (-2, -1), (-1, -2), (1, -2), (2, -1))
DOWN = np.array([down for down, _ in MOVES])
RIGHT = np.array([right for _, right in MOVES])


@jit
def step(move: Move, width: int) -> int:
    """What a move adds to an index into rows of this width."""
    return DOWN[move] * width + RIGHT[move]


@jit
def opposite(move: Move) -> Move:
    return move ^ 4


@jit
def ranked(score: int, move: Move) -> Rank:
    return score << 3 | move


@jit
def move_of(rank: Rank) -> Move:
    return rank & 7


@jit
def score_of(rank: Rank) -> int:
    return rank >> 3


def one_word(problem: Problem) -> str | None:
    """The limit of every solver that keeps the board in one word."""
    if problem.size > grid.MAX_SQUARES:
        return f"it takes boards of up to {grid.MAX_SQUARES} squares"
    return None


@jit
def _fill_targets(rows: int, cols: int, targets: U64s) -> None:
    for move in range(8):
        can_move = grid.movable(rows, cols, DOWN[move], RIGHT[move])
        for square in range(rows * cols):
            targets[square * 8 + move] = grid.shift(bit(square), can_move, step(move, cols))


@functools.lru_cache(maxsize=64)
def target_table(rows: int, cols: int) -> NDArray[np.uint64]:
    """For each square and move, the bit of the square it lands on, or 0 off the board."""
    with clock.untimed():
        targets = np.zeros(_AREA + 1, np.uint64)
        targets[_AREA] = rows * cols
        _fill_targets(rows, cols, targets)
        return targets


@functools.lru_cache(maxsize=64)
def attack_table(rows: int, cols: int) -> NDArray[np.uint64]:
    """For each square, all the squares one move away."""
    return np.bitwise_or.reduce(target_table(rows, cols)[: 8 * rows * cols].reshape(-1, 8), axis=1)


@jit
def target_of(targets: U64s, square: Index, move: Move) -> Bits:
    return targets[square * 8 + move]


@jit
def open_moves(targets: U64s, square: Index, free: Bits) -> Bits:
    """Bit k is set where move k lands on a free square, so the lowest bit is the next in order."""
    moves = ZERO
    for move in range(8):
        moves |= bit(move) if target_of(targets, square, move) & free else ZERO
    return moves


@jit
def note_placed(targets: U64s, square: Index, free: Bits) -> None:
    """For a trace. The free squares tell how deep the search is."""
    if TRACED:
        note("node", square, depth=i64(targets[_AREA]) - 1 - popcount(free))


def begin(problem: Tour) -> NDArray[np.int32]:
    """Room for the tour, with the played squares filled in."""
    tour = np.empty(problem.size, np.int32)
    for index, (row, col) in enumerate(problem.played):
        tour[index] = row * problem.cols + col
    return tour
