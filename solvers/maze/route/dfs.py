"""Depth-first search: follow one branch to its end before trying the next.

It is `bfs` with a stack for the queue. The route it finds is the shortest only where it is the only
one. Linear time; a node is a cell taken from the stack.
"""

from solvers.budget import Budget
from solvers.core.jit import jit
from solvers.core.stop import Flag, poll
from solvers.core.types import I64s, U8s, U32s
from solvers.interface import Result
from solvers.maze.problems import Route
from solvers.maze.route.trail import GOAL, NOWHERE, SEEN, expand, marked, only_perfect, routed
from solvers.registry import solver


@jit
def _search(cells: U8s, steps: I64s, start: int, stack: U32s, flag: Flag) -> tuple[int, int]:
    cells[start] |= SEEN
    stack[0] = start
    nodes, depth = 0, 1
    while depth:
        depth -= 1
        cell = stack[depth]
        nodes += 1
        if cells[cell] & GOAL:
            return cell, nodes
        depth = expand(cells, steps, cell, stack, depth)
        if poll(flag, nodes):
            break
    return NOWHERE, nodes


@solver("route", "dfs", limits=only_perfect)
def dfs(problem: Route, budget: Budget, seed: int) -> Result:
    """Depth-first search, for perfect mazes."""
    grid = marked(problem, budget, extra_bytes=5)
    start = grid.index(problem.entry)
    goal, nodes = _search(grid.cells, grid.steps, start, grid.per_cell(), budget.flag)
    return routed(problem, grid, goal, nodes)
