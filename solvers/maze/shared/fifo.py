"""The queue of a breadth-first search, kept short enough to stay in the cache.

The queue moves along its array. At the end the kernel pauses, and what is waiting is carried back
to the front. So the kernel needs no test for wrapping round, and a pause can see the time limit.
"""

from collections.abc import Callable

import numpy as np

from ...interface import Result
from ...runtime.budget import Budget
from ..problems import Route
from .grid import Cell
from .trail import NOWHERE, already_there, marked, routed, set_out

Kernel = Callable[..., tuple[Cell, int, int]]  # returns its goal or NOWHERE, the head and the tail

AHEAD = 24  # moves between asking memory for a cell and needing it
_CAPACITY = 2**16


def search_with_queue(problem: Route, budget: Budget, kernel: Kernel) -> Result:
    if problem.entry in problem.goals:
        return already_there(problem)
    grid = marked(problem, budget, extra_bytes=1)
    queue = np.empty(_CAPACITY, np.uint32)
    nodes, tail = 0, set_out(grid.cells, grid.at(problem.entry), grid.stride, queue, 0)
    while True:
        goal, head, tail = kernel(grid.cells, grid.stride, queue, tail, len(queue) - AHEAD)
        nodes += head
        if goal != NOWHERE or head == tail or budget.expired:
            return routed(problem, grid, goal, nodes)
        waiting, tail = queue[head:tail], tail - head
        if 4 * tail > len(queue):
            queue = np.empty(2 * len(queue), np.uint32)
        queue[:tail] = waiting
