"""The wall follower: keep the right hand on the wall.

In a perfect maze that walk passes every cell, and without its detours it is the route. Once it
repeats its first move, it has seen all that it ever will. A node is a step, and there are at
most two a cell.
"""

import numpy as np

from ...core.jit import jit
from ...core.stop import Flag, poll
from ...core.trace import note
from ...core.types import I64s
from ...interface import Result
from ...registry import solver
from ...runtime.budget import Budget
from ..problems import Route
from ..shared.grid import Cell, Cells, Sides
from ..shared.moves import Direction
from ..shared.trail import GOAL, NOWHERE, SEEN, marked, only_perfect, open_sides, reached_by, routed
from ..sides import SIDES


def _preferred(heading: Direction, sides: Sides) -> Direction:
    """Right if that side is open, else straight on, else left, else back."""
    choices = [(heading + turn) % 4 for turn in (1, 0, 3, 2)]
    return next((choice for choice in choices if sides >> choice & 1), 0)


_TURNS = np.array([_preferred(way, sides) for way in range(4) for sides in range(16)], np.uint8)


@jit
def _turn(heading: Direction, sides: Sides) -> Direction:
    """`_preferred`, looked up."""
    return _TURNS[16 * heading + sides]


@jit
def _mark_if_new(cells: Cells, cell: Cell, heading: Direction) -> None:
    cells[cell] |= reached_by(heading) * (cells[cell] & SEEN == 0)


@jit
def _follow(cells: Cells, steps_by_heading: I64s, start: Cell, flag: Flag) -> tuple[Cell, int]:
    cell, nodes = start, 1
    heading = first_heading = _turn(0, open_sides(cells[start]))
    cells[start] |= SEEN
    note("node", start)
    while not cells[cell] & GOAL:
        is_round = cell == start and heading == first_heading and nodes > 1
        if is_round or not open_sides(cells[cell]) or poll(flag, nodes):
            return NOWHERE, nodes
        step = steps_by_heading[heading]
        cell += step
        _mark_if_new(cells, cell, heading)
        heading = _turn(heading, open_sides(cells[cell]))
        nodes += 1
        note("node", cell, cell - step)
    return cell, nodes


@solver("route", "wall-follower", limits=only_perfect, unit="step walked")
def wall_follower(problem: Route, budget: Budget, seed: int) -> Result:
    """Keep the right hand on the wall, for perfect mazes."""
    grid = marked(problem, budget, extra_bytes=2)
    steps_by_heading = grid.steps.take(SIDES)
    goal, nodes = _follow(grid.cells, steps_by_heading, grid.at(problem.entry), budget.flag)
    return routed(problem, grid, goal, nodes)
