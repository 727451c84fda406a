"""Breadth-first search, made fast. Read `bfs_plain.py` first: this is it with three changes.

The queue holds moves, not cells. All four of a cell's moves are written without a branch, and
`arrive` looks up in a table whether a cell was seen, only when the move's turn comes. So a node
is a move taken from the queue, and in a loop one may lead to a cell already seen.

The queue is short enough to stay in the cache. It moves along its array; at the end the kernel
pauses, and what is waiting is carried back to the front. So the kernel needs no test for wrapping
round, and a pause can see the time limit.

The cell of a move that is still some way back in the queue is fetched from memory meanwhile.
"""

from collections.abc import Callable

import numpy as np

from ...core.jit import jit
from ...core.memory import prefetch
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
    arrive,
    marked,
    note_move,
    routed,
    set_out,
)

Kernel = Callable[..., tuple[Cell, int, int]]

AHEAD = 24  # moves between asking memory for a cell and needing it
_CAPACITY = 2**16


@jit
def _search(cells: Cells, stride: int, queue: Moves, tail: int, end: int) -> tuple[Cell, int, int]:
    """The goal or NOWHERE, and the queue's head and tail. It pauses at the `end` of the array."""
    head = 0
    while head < tail < end:
        prefetch(cells, cell_of(queue[head + AHEAD]))
        move = queue[head]
        head += 1
        if TRACED:
            note_move(move, stride)
        cell = cell_of(move)
        if cells[cell] & GOAL:
            arrive(cells, move)
            return cell, head, tail
        tail = add_moves(queue, tail, cell, arrive(cells, move), stride)
    return NOWHERE, head, tail


def search_with_queue(problem: Route, budget: Budget, kernel: Kernel) -> Result:
    """Run `_search`, or its twin, from pause to pause."""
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


@solver("route", "bfs", unit="move tried")
def bfs(problem: Route, budget: Budget, seed: int) -> Result:
    """Breadth-first search: a wave spreads from the entry until it meets the exit."""
    return search_with_queue(problem, budget, _search)
