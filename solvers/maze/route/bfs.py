"""Breadth-first search.

Visit the cells in order of their distance from the entry, so the first goal reached is the nearest.
Linear time. A node is a move taken from the queue; in a loop, one may lead to a cell already seen.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from ...core.jit import jit
from ...core.memory import prefetch
from ...core.types import U8s, U32s
from ...interface import Result
from ...registry import solver
from ...runtime.budget import Budget
from ..problems import Route
from ..shared.trail import GOAL, NOWHERE, add_moves, already_there, arrive, marked, routed, set_out

_ROOM = 2**16  # moves; a queue this short stays in the cache
_AHEAD = 24  # moves between asking memory for a cell and needing it


@jit
def _advance(cells: U8s, stride: int, queue: U32s, tail: int, room: int) -> tuple[int, int, int]:
    """Search until the queue is empty or reaches the end of its array.

    Returns the goal, or NOWHERE, and the queue's head and tail.
    """
    head = 0
    while head < tail < room - _AHEAD:
        prefetch(cells, queue[head + _AHEAD] >> 2)
        move = queue[head]
        head += 1
        if cells[move >> 2] & GOAL:
            arrive(cells, move)
            return move >> 2, head, tail
        tail = add_moves(queue, tail, move >> 2, arrive(cells, move), stride)
    return NOWHERE, head, tail


def search(problem: Route, budget: Budget, advance: Callable[..., Any]) -> Result:
    """Run the kernel or its twin, and move the queue back to the front whenever it pauses."""
    if problem.entry in problem.goals:
        return already_there()
    grid = marked(problem, budget, extra_bytes=1)
    queue = np.empty(_ROOM, np.uint32)
    nodes, tail = 0, set_out(grid.cells, grid.at(problem.entry), grid.stride, queue, 0)
    while True:
        goal, head, tail = advance(grid.cells, grid.stride, queue, tail, len(queue))
        nodes += head
        if goal != NOWHERE or head == tail or budget.expired:
            return routed(problem, grid, goal, nodes)
        waiting, tail = queue[head:tail], tail - head
        if 4 * tail > len(queue):
            queue = np.empty(2 * len(queue), np.uint32)
        queue[:tail] = waiting


@solver("route", "bfs")
def bfs(problem: Route, budget: Budget, seed: int) -> Result:
    """Breadth-first search from the entry."""
    return search(problem, budget, _advance)
