"""Warnsdorff's rule with Arnd Roth's tie-break: take the square farthest from the centre.

Ties that remain go to the first in the move order. The time is linear in the area, and it may
stick, above all on narrow boards. A node is one placement of the knight.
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
from ..search.moves import DOWN, PLACEMENT, RIGHT, move_of, ranked, step

_PER_MOVE = 2**37  # one onward move outweighs any distance


@jit
def walk(
    degrees: U8s, rows: int, cols: int, closed: bool, tour: I32s, placed: int, flag: Flag
) -> int:
    """Extend the tour until the knight has no move, and return its length."""
    cell, square = set_up(degrees, rows, cols, closed, tour, placed), tour[placed - 1]
    y, x = 2 * (square // cols) - rows + 1, 2 * (square % cols) - cols + 1  # in half squares
    while not stopped(flag):
        note("node", square, depth=placed - 1)
        degrees[cell] = TAKEN
        best = ranked(FREE_BELOW * _PER_MOVE, 0)
        for move in range(8):
            onward_moves = lose_a_move(degrees, neighbour(cell, move, cols))
            # All moves are equally long, so the one that points most outward lands farthest.
            outward = y * DOWN[move] + x * RIGHT[move]
            best = min(best, ranked(onward_moves * _PER_MOVE - outward, move))
        if best > ranked(9 * _PER_MOVE, 0):  # no free square has so many
            break
        move = move_of(best)
        y, x = y + 2 * DOWN[move], x + 2 * RIGHT[move]
        cell = neighbour(cell, move, cols)
        square += step(move, cols)
        tour[placed] = square
        placed += 1
    return placed


@solver("tour", "warnsdorff-roth", unit=PLACEMENT)
def warnsdorff_roth(problem: Tour, budget: Budget, seed: int) -> Result:
    """Warnsdorff's rule; ties go to the square farthest from the centre."""
    return run_heuristic(walk, problem, budget)
