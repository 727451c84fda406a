"""Dead-end filling: wall up every dead end but the entry and the exit, until none is left.

What stays open of a perfect maze is the route. It always looks at the whole maze, in linear time.
A node is a cell filled or walked.
"""

from ...core.bits import lsb
from ...core.jit import jit
from ...core.stop import Flag, poll
from ...core.types import I64s, U8s, u64
from ...interface import Result
from ...registry import solver
from ...runtime.budget import Budget
from ..problems import Route
from ..shared.grid import is_dead_end, opposite
from ..shared.trail import GOAL, NOWHERE, SEEN, marked, only_perfect, reached_by, routed
from ..sides import ALL_WALLS


@jit
def _fill(cells: U8s, size: int, steps: I64s, start: int, flag: Flag) -> tuple[int, int]:
    cells[start] |= SEEN  # a cell with a mark is never taken for a dead end
    nodes = 0
    for first in range(size):
        cell = first
        while is_dead_end(cells[cell]):
            side, cells[cell] = cells[cell], 0
            cell += steps[side]
            cells[cell] ^= opposite(side)
            nodes += 1
            if poll(flag, nodes):
                return NOWHERE, nodes
    cell, came_from = start, 0
    while not cells[cell] & GOAL:
        side = cells[cell] & ALL_WALLS & ~came_from
        nodes += 1
        if not side:
            return NOWHERE, nodes
        cell, came_from = cell + steps[side], opposite(side)
        cells[cell] |= reached_by(lsb(u64(side)))
    return cell, nodes + 1


@solver("route", "dead-end-fill", limits=only_perfect)
def dead_end_fill(problem: Route, budget: Budget, seed: int) -> Result:
    """Wall up dead ends until only the route is left, for perfect mazes."""
    grid = marked(problem, budget, extra_bytes=1)
    start = grid.at(problem.entry)
    goal, nodes = _fill(grid.cells, len(grid.cells), grid.steps, start, budget.flag)
    return routed(problem, grid, goal, nodes)
