"""Warnsdorff's rule with Ira Pohl's tie-break (1967): apply the rule again, one move deeper.

Among the squares with the fewest onward moves, take the one whose free neighbours have the
fewest in sum. Ties that remain go to the first in the move order. The time is linear in the
area, and it may stick. A node is one placement of the knight.
"""

from ...core.bits import ZERO, bit, drop_lowest, lsb
from ...core.jit import jit
from ...core.stop import Flag, stopped
from ...core.trace import note
from ...core.types import I32s, U8s
from ...interface import Result
from ...registry import solver
from ...runtime.budget import Budget
from ..problems import Tour
from ..search.degrees import FREE_BELOW, TAKEN, Cell, lose_a_move, neighbour, run_heuristic, set_up
from ..search.moves import PLACEMENT, move_of, ranked, score_of, step

_WORST = 2**30  # ranks behind any sum


@jit(inline=True)
def _moves_beyond(degrees: U8s, cell: Cell, cols: int) -> int:
    total = 0
    for move in range(8):
        degree = degrees[neighbour(cell, move, cols)]
        total += degree if degree < FREE_BELOW else 0
    return total


@jit
def walk(
    degrees: U8s, rows: int, cols: int, closed: bool, tour: I32s, placed: int, flag: Flag
) -> int:
    """Extend the tour until the knight has no move, and return its length."""
    cell, square = set_up(degrees, rows, cols, closed, tour, placed), tour[placed - 1]
    while not stopped(flag):
        note("node", square, depth=placed - 1)
        degrees[cell] = TAKEN
        best = ranked(FREE_BELOW, 0)
        for move in range(8):
            onward_moves = lose_a_move(degrees, neighbour(cell, move, cols))
            best = min(best, ranked(onward_moves, move))
        if score_of(best) == FREE_BELOW:
            break
        ties = ZERO  # a bit for each move that is as good as the best
        for move in range(8):
            ties |= bit(move) if degrees[neighbour(cell, move, cols)] == score_of(best) else ZERO
        if drop_lowest(ties):  # more than one
            best = _WORST
            while ties:
                beyond = _moves_beyond(degrees, neighbour(cell, lsb(ties), cols), cols)
                best = min(best, ranked(beyond, lsb(ties)))
                ties = drop_lowest(ties)
        cell = neighbour(cell, move_of(best), cols)
        square += step(move_of(best), cols)
        tour[placed] = square
        placed += 1
    return placed


@solver("tour", "warnsdorff-pohl", unit=PLACEMENT)
def warnsdorff_pohl(problem: Tour, budget: Budget, seed: int) -> Result:
    """Warnsdorff's rule; ties are settled by looking one move deeper."""
    return run_heuristic(walk, problem, budget)
