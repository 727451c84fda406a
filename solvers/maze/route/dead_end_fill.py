"""Dead-end filling: wall up every dead end but the entry and the exit, until none is left.

What stays open of a perfect maze is the route. It always looks at the whole maze, in linear time.
A node is a cell filled or walked.
"""

from ...core.jit import jit
from ...core.stop import Flag, poll
from ...core.trace import note
from ...interface import Result
from ...registry import solver
from ...runtime.budget import Budget
from ..problems import Route
from ..shared.grid import Cell, Cells, Steps, is_dead_end, opposite
from ..shared.moves import direction_through
from ..shared.trail import GOAL, NOWHERE, SEEN, marked, only_perfect, open_sides, reached_by, routed


@jit(inline=True)
def _wall_up(cells: Cells, steps: Steps, dead_end: Cell) -> Cell:
    """Close a dead end's one passage. Returns the cell that it led to."""
    side, cells[dead_end] = cells[dead_end], 0
    cell = dead_end + steps[side]
    cells[cell] ^= opposite(side)
    return cell


@jit
def _fill(cells: Cells, size: int, steps: Steps, start: Cell, flag: Flag) -> tuple[Cell, int]:
    cells[start] |= SEEN  # a cell with a mark is never taken for a dead end
    nodes = 0
    for first in range(size):
        cell = first
        while is_dead_end(cells[cell]):
            note("node", cell)
            cell = _wall_up(cells, steps, cell)
            nodes += 1
            if poll(flag, nodes):
                return NOWHERE, nodes
    cell, came_from = start, 0
    while True:  # walk what is left
        nodes += 1
        note("node", cell)
        if cells[cell] & GOAL:
            return cell, nodes
        side = open_sides(cells[cell]) & ~came_from
        if not side:
            return NOWHERE, nodes
        cell, came_from = cell + steps[side], opposite(side)
        cells[cell] |= reached_by(direction_through(side))


@solver("route", "dead-end-fill", limits=only_perfect, unit="cell filled or walked")
def dead_end_fill(problem: Route, budget: Budget, seed: int) -> Result:
    """Wall up dead ends until only the route is left, for perfect mazes."""
    grid = marked(problem, budget, extra_bytes=1)
    start = grid.at(problem.entry)
    goal, nodes = _fill(grid.cells, len(grid.cells), grid.steps, start, budget.flag)
    return routed(problem, grid, goal, nodes)
