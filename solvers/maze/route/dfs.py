"""Depth-first search: follow one branch to its end before trying the next.

It is `bfs` with a stack for the queue. The route it finds is the shortest only where it is the only
one. Linear time; a node is a move taken from the stack.
"""

from ...core.jit import jit
from ...core.stop import Flag, poll
from ...core.types import U8s, U32s
from ...interface import Result
from ...registry import solver
from ...runtime.budget import Budget
from ..problems import Route
from ..shared.trail import (
    GOAL,
    NOWHERE,
    add_moves,
    already_there,
    arrive,
    marked,
    only_perfect,
    routed,
    set_out,
)


@jit
def _search(cells: U8s, stride: int, start: int, stack: U32s, flag: Flag) -> tuple[int, int]:
    nodes, depth = 0, set_out(cells, start, stride, stack, 0)
    while depth:
        move = stack[depth - 1]
        nodes += 1
        sides = arrive(cells, move)
        if cells[move >> 2] & GOAL:
            return move >> 2, nodes
        depth = add_moves(stack, depth - 1, move >> 2, sides, stride)
        if poll(flag, nodes):
            break
    return NOWHERE, nodes


@solver("route", "dfs", limits=only_perfect)
def dfs(problem: Route, budget: Budget, seed: int) -> Result:
    """Depth-first search, for perfect mazes."""
    if problem.entry in problem.goals:
        return already_there()
    grid = marked(problem, budget, extra_bytes=5)
    start = grid.at(problem.entry)
    goal, nodes = _search(grid.cells, grid.stride, start, grid.per_cell(), budget.flag)
    return routed(problem, grid, goal, nodes)
