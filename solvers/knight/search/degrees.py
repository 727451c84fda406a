"""The board of the Warnsdorff solvers: a byte for each square, holding its onward moves.

# # # # # #      Two rows above and below, and two columns that serve as both the right and
# # # # # #      the left margin, are TAKEN from the start, like a visited square. So a move
# # 2 3 3 2      needs no test for the edge, and is never the best while a free one exists.
# # 2 2 2 2
# # 2 3 3 2      An index into these bytes is a Cell.
# # # # # #
# # # # # # # #
"""

from collections.abc import Callable

import numpy as np

from ...core.jit import jit
from ...core.types import I32s, U8s
from ...interface import Result
from ...runtime.budget import Budget
from ..problems import Tour
from ..squares import Index, Squares, is_jump
from .moves import Move, begin, step

Cell = int

TAKEN = 64  # its eight neighbours can take at most 8 off again, so it never looks free
FREE_BELOW = 32


@jit
def cell_of(square: Index, cols: int) -> Cell:
    return square + 2 * (square // cols) + 2 * (cols + 2) + 2


@jit
def neighbour(cell: Cell, move: Move, cols: int) -> Cell:
    return cell + step(move, cols + 2)


@jit
def lose_a_move(degrees: U8s, cell: Cell) -> int:
    """One of this cell's neighbours was taken. Returns the onward moves that it has left."""
    degrees[cell] = left = degrees[cell] - 1
    return left


@jit
def set_up(degrees: U8s, rows: int, cols: int, closed: bool, tour: I32s, placed: int) -> Cell:
    """Fill the bytes for the squares played before the last, and return the last one's cell."""
    for cell in range((rows + 4) * (cols + 2) + 2):
        degrees[cell] = TAKEN
    for row in range(rows):
        line = degrees[(row + 2) * (cols + 2) + 2 :]
        far, near = (row >= 2) + (row < rows - 2), (row >= 1) + (row < rows - 1)
        for col in range(cols):
            line[col] = 2 * (far + near)
        for edge in range(min(2, cols)):  # the moves that would cross the left or right edge
            lost = near + (far if edge == 0 else 0)
            line[edge] -= lost
            line[cols - 1 - edge] -= lost
    for index in range(placed - 1):
        cell = cell_of(tour[index], cols)
        degrees[cell] = TAKEN
        for move in range(8):
            lose_a_move(degrees, neighbour(cell, move, cols))
    if closed:  # the way back to the start counts as an onward move
        for move in range(8):
            degrees[neighbour(cell_of(tour[0], cols), move, cols)] += 1
    return cell_of(tour[placed - 1], cols)


def run_heuristic(walk: Callable[..., int], problem: Tour, budget: Budget) -> Result:
    """Run `walk(degrees, rows, cols, closed, tour, placed, flag)`, which gives the length."""
    rows, cols, played = problem.rows, problem.cols, len(problem.played)
    budget.reserve(4 * problem.size + cell_count(problem))
    tour, degrees = begin(problem), np.empty(cell_count(problem), np.uint8)
    placed = walk(degrees, rows, cols, problem.closed, tour, played, budget.flag)
    squares, nodes = Squares(tour, cols), placed - played + 1
    if placed < problem.size:
        message = f"stuck after {placed:,} of {problem.size:,} squares"
        return Result("gave-up", nodes=nodes, message=message)
    if problem.closed and not is_jump(squares[-1], problem.start):
        return Result("gave-up", nodes=nodes, message="the tour it found does not close")
    return Result(answer=squares, nodes=nodes)


def cell_count(problem: Tour) -> int:
    return (problem.rows + 4) * (problem.cols + 2) + 2
