"""Depth-first search: follow one branch to its end before trying the next.

It is `bfs` with a stack for the queue. The route it finds is the shortest only where it is the only
one. Linear time; a node is a move taken from the stack.
"""

import numpy as np

from ...core.jit import jit
from ...core.stop import Flag, poll
from ...core.trace import TRACED
from ...interface import Result
from ...registry import solver
from ...runtime.budget import Budget
from ..problems import Route
from ..shared.grid import Cell, Cells
from ..shared.moves import Moves, cell_of
from ..shared.trail import (
    GOAL,
    NOWHERE,
    add_moves,
    already_there,
    any_route,
    arrive,
    marked,
    note_move,
    routed,
    set_out,
)


@jit
def _search(cells: Cells, stride: int, start: Cell, stack: Moves, flag: Flag) -> tuple[Cell, int]:
    nodes, depth = 0, set_out(cells, start, stride, stack, 0)
    while depth:
        move = stack[depth - 1]
        nodes += 1
        if TRACED:
            note_move(move, stride)
        cell, onward = cell_of(move), arrive(cells, move)
        if cells[cell] & GOAL:
            return cell, nodes
        depth = add_moves(stack, depth - 1, cell, onward, stride)
        if poll(flag, nodes):
            break
    return NOWHERE, nodes


@solver("route", "dfs", limits=any_route, unit="move tried")
def dfs(problem: Route, budget: Budget, seed: int) -> Result:
    """Depth-first search: one branch to its end, then the next."""
    if problem.entry in problem.goals:
        return already_there(problem)
    moves_a_cell = 1 if problem.shortest else 3  # a cell is stacked once where there is no loop
    grid = marked(problem, budget, extra_bytes=1 + 4 * moves_a_cell)
    stack = np.empty(moves_a_cell * len(grid.cells), np.uint32)
    goal, nodes = _search(grid.cells, grid.stride, grid.at(problem.entry), stack, budget.flag)
    return routed(problem, grid, goal, nodes)
