"""A*, as the textbook has it.

Always expand the cell with the least f = g + h: g is the fewest moves found from the entry, and h
is a guess at the rest that is never too high. So the first goal expanded is the nearest. A heap
finds that cell, which makes the time n log n. A node is a cell expanded. `astar.py` is the same
search, made fast.
"""

import numpy as np

from ...core.jit import jit
from ...core.stop import Flag, poll
from ...core.trace import TRACED
from ...core.types import I64s, U32s
from ...interface import Result
from ...registry import solver
from ...runtime.budget import Budget
from ..problems import Route
from ..shared.grid import Cell, Cells, Steps, column_and_row
from ..shared.heap import pop, push
from ..shared.moves import leads, side_of
from ..shared.trail import (
    GOAL,
    NOWHERE,
    Box,
    box_around_goals,
    marked,
    note_cell,
    passage_count,
    routed,
    set_way_in,
)
from ..sides import S

_UNREACHED = 2**32 - 1


@jit
def h(cell: Cell, stride: int, goals: Box) -> int:
    """The moves to the rectangle around the goals if there were no walls: Manhattan distance."""
    top, right, bottom, left = goals
    column, row = column_and_row(cell, stride)
    return max(left - column, 0, column - right) + max(top - row, 0, row - bottom)


@jit
def _search(
    cells: Cells, steps: Steps, start: Cell, goals: Box, g: U32s, keys: I64s, heap: U32s, flag: Flag
) -> tuple[Cell, int]:
    stride, nodes = steps[S], 0
    g[start] = 0
    size = push(keys, heap, 0, h(start, stride, goals), start)
    while size and not poll(flag, nodes):
        size, f, cell = pop(keys, heap, size)
        if f > g[cell] + h(cell, stride, goals):
            continue  # a shorter way to it was found after this one
        nodes += 1
        if TRACED:
            note_cell(cells, steps, start, cell)
        if cells[cell] & GOAL:
            return cell, nodes
        for direction in range(4):
            neighbour = cell + steps[side_of(direction)]
            if leads(cells[cell], direction) and g[cell] + 1 < g[neighbour]:
                g[neighbour] = g[cell] + 1
                set_way_in(cells, neighbour, direction)
                size = push(keys, heap, size, g[neighbour] + h(neighbour, stride, goals), neighbour)
    return NOWHERE, nodes


@solver("route", "astar-plain", unit="cell expanded")
def astar_plain(problem: Route, budget: Budget, seed: int) -> Result:
    """A* as the textbook has it: a heap of cells, by distance so far plus a guess."""
    grid = marked(problem, budget, extra_bytes=29)
    start, goals = grid.at(problem.entry), box_around_goals(problem)
    g = np.full(len(grid.cells), _UNREACHED, np.uint32)
    most = passage_count(problem) + 1  # a passage shortens the way to a cell once at most
    keys, heap = np.empty(most, np.int64), np.empty(most, np.uint32)
    goal, nodes = _search(grid.cells, grid.steps, start, goals, g, keys, heap, budget.flag)
    return routed(problem, grid, goal, nodes)
