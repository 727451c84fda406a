"""Warnsdorff's rule (1823): always move to the square with the fewest onward moves.

Ties go to the first in the move order. It never takes a move back, so the time is linear in the
area, and it may stick. A node is one placement of the knight.
"""

from ...core.jit import jit
from ...core.stop import Flag, stopped
from ...core.trace import note
from ...core.types import I32s, U8s
from ...interface import Result
from ...registry import solver
from ...runtime.budget import Budget
from ..problems import Tour
from ..search.degrees import FREE_BELOW, TAKEN, lose_a_move, neighbour, run_heuristic, set_up
from ..search.moves import PLACEMENT, move_of, ranked, step


@jit
def walk(
    degrees: U8s, rows: int, cols: int, closed: bool, tour: I32s, placed: int, flag: Flag
) -> int:
    """Extend the tour until the knight has no move, and return its length."""
    cell, square = set_up(degrees, rows, cols, closed, tour, placed), tour[placed - 1]
    while not stopped(flag):
        note("node", square, depth=placed - 1)
        degrees[cell] = TAKEN
        best = no_move = ranked(FREE_BELOW, 0)
        for move in range(8):
            onward_moves = lose_a_move(degrees, neighbour(cell, move, cols))
            best = min(best, ranked(onward_moves, move))
        if best == no_move:
            break
        cell = neighbour(cell, move_of(best), cols)
        square += step(move_of(best), cols)
        tour[placed] = square
        placed += 1
    return placed


@solver("tour", "warnsdorff", unit=PLACEMENT)
def warnsdorff(problem: Tour, budget: Budget, seed: int) -> Result:
    """Warnsdorff's rule: always move to the square with the fewest onward moves."""
    return run_heuristic(walk, problem, budget)
