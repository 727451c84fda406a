"""Breadth-first search, as the textbook has it.

Take a cell from the front of a queue, and put its unseen neighbours at the back. Cells are visited
in order of their distance from the entry, so the first goal is the nearest. Linear time; a node is
a cell expanded. `bfs.py` is the same search, made fast.
"""

from ...core.jit import jit
from ...core.stop import Flag, poll
from ...core.trace import TRACED
from ...core.types import U32s
from ...interface import Result
from ...registry import solver
from ...runtime.budget import Budget
from ..problems import Route
from ..shared.grid import Cell, Cells, Steps
from ..shared.moves import leads, side_of
from ..shared.trail import GOAL, NOWHERE, SEEN, marked, note_cell, reached_by, routed


@jit
def _search(cells: Cells, steps: Steps, start: Cell, queue: U32s, flag: Flag) -> tuple[Cell, int]:
    cells[start] |= SEEN
    queue[0], head, tail = start, 0, 1
    while head < tail and not poll(flag, head):
        cell = queue[head]
        head += 1
        if TRACED:
            note_cell(cells, steps, start, cell)
        if cells[cell] & GOAL:
            return cell, head
        for direction in range(4):
            neighbour = cell + steps[side_of(direction)]
            if leads(cells[cell], direction) and not cells[neighbour] & SEEN:
                cells[neighbour] |= reached_by(direction)  # seen, and the way back
                queue[tail] = neighbour
                tail += 1
    return NOWHERE, head


@solver("route", "bfs-plain", unit="cell expanded")
def bfs_plain(problem: Route, budget: Budget, seed: int) -> Result:
    """Breadth-first search as the textbook has it: a queue of cells, each seen once."""
    grid = marked(problem, budget, extra_bytes=5)
    start = grid.at(problem.entry)
    goal, nodes = _search(grid.cells, grid.steps, start, grid.per_cell(), budget.flag)
    return routed(problem, grid, goal, nodes)
