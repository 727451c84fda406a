"""Breadth-first search.

Visit the cells in order of their distance from the entry, so the first goal reached is the nearest.
Linear time. A node is a cell taken from the queue.
"""

from solvers.budget import Budget
from solvers.core.jit import jit
from solvers.core.stop import Flag, poll
from solvers.core.types import I64s, U8s, U32s
from solvers.interface import Result
from solvers.maze.problems import Route
from solvers.maze.route.trail import GOAL, NOWHERE, SEEN, expand, marked, routed
from solvers.registry import solver


@jit
def _search(cells: U8s, steps: I64s, start: int, queue: U32s, flag: Flag) -> tuple[int, int]:
    cells[start] |= SEEN
    queue[0] = start
    head, tail = 0, 1
    while head < tail:
        cell = queue[head]
        head += 1
        if cells[cell] & GOAL:
            return cell, head
        tail = expand(cells, steps, cell, queue, tail)
        if poll(flag, head):
            break
    return NOWHERE, head


@solver("route", "bfs")
def bfs(problem: Route, budget: Budget, seed: int) -> Result:
    """Breadth-first search from the entry."""
    grid = marked(problem, budget, extra_bytes=5)
    start = grid.index(problem.entry)
    goal, nodes = _search(grid.cells, grid.steps, start, grid.per_cell(), budget.flag)
    return routed(problem, grid, goal, nodes)
