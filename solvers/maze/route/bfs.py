"""Breadth-first search.

Visit the cells in order of their distance from the entry, so the first goal reached is the nearest.
Linear time. A node is a move taken from the queue; in a loop, one may lead to a cell already seen.
"""

from ...core.jit import jit
from ...core.memory import prefetch
from ...core.trace import TRACED
from ...interface import Result
from ...registry import solver
from ...runtime.budget import Budget
from ..problems import Route
from ..shared.fifo import AHEAD, search_with_queue
from ..shared.grid import Cell, Cells
from ..shared.moves import Moves, cell_of
from ..shared.trail import GOAL, NOWHERE, add_moves, arrive, note_move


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


@solver("route", "bfs", unit="move tried")
def bfs(problem: Route, budget: Budget, seed: int) -> Result:
    """Breadth-first search: a wave spreads from the entry until it meets the exit."""
    return search_with_queue(problem, budget, _search)
