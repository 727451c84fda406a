"""Backtracking in Warnsdorff's order, which takes a move back as soon as it strands a square.

A free square with under two free neighbours is weak: it can only be the next square or the last.
So at most one weak square may lie out of the knight's reach, and it must be fit to end on.

It is complete, linear in the area where the rule does not stick, and exponential at worst.
A node is one placement of the knight.
"""

import numpy as np

from ...core.jit import jit
from ...core.stop import Flag, stopped
from ...core.trace import note
from ...core.types import I32s, U8s
from ...interface import Result
from ...registry import solver
from ...runtime.budget import Budget
from ..existence import obstacle
from ..problems import Tour
from ..search.degrees import FREE_BELOW, TAKEN, Cell, cell_count, cell_of, neighbour, set_up
from ..search.moves import PLACEMENT, Rank, begin, move_of, ranked, score_of, step
from ..squares import Squares

_WEAK_BELOW = 2
_TAKE, _FREE = 1, -1
_NO_MOVE: Rank = FREE_BELOW << 3  # ranks behind every free square


@jit(inline=True)
def _mark(degrees: U8s, cell: Cell, cols: int, sign: int) -> int:
    """Take a square or free it again. Returns the change in the weak squares."""
    weak = -sign * (degrees[cell] % TAKEN < _WEAK_BELOW)
    degrees[cell] += sign * TAKEN
    for move in range(8):
        target = neighbour(cell, move, cols)
        degree = degrees[target]
        degrees[target] = degree - sign
        weak += sign * (min(degree, degree - sign) == _WEAK_BELOW - 1)  # it crossed the line
    return weak


@jit(inline=True)
def _next_move(degrees: U8s, cell: Cell, cols: int, after: Rank, weak: int, may_end: bool) -> Rank:
    """The best move after the one last tried, unless it would strand a square.

    `may_end` says whether the squares in reach have the colour of an open tour's last square.
    """
    best, near = _NO_MOVE, 0
    for move in range(8):
        degree = degrees[neighbour(cell, move, cols)]
        near += degree < _WEAK_BELOW
        rank = ranked(degree, move)
        best = min(best, rank if rank > after else _NO_MOVE)
    left_weak = near - (score_of(best) < _WEAK_BELOW)
    return _NO_MOVE if left_weak > may_end or weak - near + left_weak > 1 else best


@jit
def search(
    degrees: U8s,
    rows: int,
    cols: int,
    closed: bool,
    tour: I32s,
    played: int,
    tried: U8s,
    flag: Flag,
) -> tuple[bool, int]:
    """Finish the tour. Returns whether that can be done, and the nodes."""
    area, placed, nodes, after = rows * cols, played, 1, -1
    cell, square = set_up(degrees, rows, cols, closed, tour, played), tour[played - 1]
    home, weak = cell_of(tour[0], cols), 0
    for index in range((rows + 4) * (cols + 2)):
        weak += degrees[index] < _WEAK_BELOW
    weak += _mark(degrees, cell, cols, _TAKE)
    note("node", square, depth=placed - 1)
    while not stopped(flag):
        can_close = not closed
        for move in range(8 if closed else 0):
            beside = neighbour(home, move, cols)
            can_close |= beside == cell if placed == area else degrees[beside] < FREE_BELOW
        if placed == area and can_close:
            return True, nodes
        may_end = not closed and (area - placed) % 2 == 1
        best = _next_move(degrees, cell, cols, after, weak, may_end)
        if best != _NO_MOVE and can_close:
            cell = neighbour(cell, move_of(best), cols)
            square += step(move_of(best), cols)
            tour[placed], tried[placed] = square, best
            note("node", square, depth=placed)
            placed, nodes, after = placed + 1, nodes + 1, -1
            weak += _mark(degrees, cell, cols, _TAKE)
        elif placed > played:
            note("backtrack", square)
            weak += _mark(degrees, cell, cols, _FREE)
            placed -= 1
            after = tried[placed]
            cell -= step(move_of(after), cols + 2)
            square -= step(move_of(after), cols)
        else:
            break
    return False, nodes


@solver("tour", "warnsdorff-backtrack", unit=PLACEMENT)
def warnsdorff_backtrack(problem: Tour, budget: Budget, seed: int) -> Result:
    """Backtracking in Warnsdorff's order, with dead ends pruned."""
    rows, cols, closed = problem.rows, problem.cols, problem.closed
    if reason := obstacle(rows, cols, problem.start, closed):
        return Result("impossible", message=reason)
    budget.reserve(5 * problem.size + cell_count(problem))
    tour, tried = begin(problem), np.empty(problem.size, np.uint8)
    degrees, played = np.empty(cell_count(problem), np.uint8), len(problem.played)
    found, nodes = search(degrees, rows, cols, closed, tour, played, tried, budget.flag)
    if not found:
        return Result("impossible", nodes=nodes, message="every way on was tried")
    return Result(answer=Squares(tour, cols), nodes=nodes)
