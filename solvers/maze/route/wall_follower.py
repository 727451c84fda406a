"""The wall follower: keep the right hand on the wall.

In a perfect maze that walk passes every cell, and without its detours it is the route. Once it
repeats its first move, it has seen all that it ever will. A node is a step, and there are at
most two a cell.
"""

import numpy as np

from ...core.jit import jit
from ...core.stop import Flag, poll
from ...core.types import I64s, U8s
from ...interface import Result
from ...registry import solver
from ...runtime.budget import Budget
from ..problems import Route
from ..shared.trail import GOAL, NOWHERE, SEEN, marked, only_perfect, reached_by, routed
from ..sides import ALL_WALLS


def _turn(heading: int, sides: int) -> int:
    """Right if that side is open, else straight on, else left, else back."""
    choices = [(heading + turn) % 4 for turn in (1, 0, 3, 2)]
    return next((choice for choice in choices if sides >> choice & 1), 0)


_TURNS = np.array([_turn(heading, sides) for heading in range(4) for sides in range(16)], np.uint8)


@jit
def _follow(cells: U8s, steps: I64s, start: int, flag: Flag) -> tuple[int, int]:
    cell, nodes = start, 1
    heading = first_heading = _TURNS[cells[start] & ALL_WALLS]
    cells[start] |= SEEN
    while not cells[cell] & GOAL:
        is_round = cell == start and heading == first_heading and nodes > 1
        if is_round or not cells[cell] & ALL_WALLS or poll(flag, nodes):
            return NOWHERE, nodes
        cell += steps[1 << heading]
        cells[cell] |= reached_by(heading) * (cells[cell] & SEEN == 0)
        heading = _TURNS[16 * heading + (cells[cell] & ALL_WALLS)]
        nodes += 1
    return cell, nodes


@solver("route", "wall-follower", limits=only_perfect)
def wall_follower(problem: Route, budget: Budget, seed: int) -> Result:
    """Keep the right hand on the wall, for perfect mazes."""
    grid = marked(problem, budget, extra_bytes=2)
    goal, nodes = _follow(grid.cells, grid.steps, grid.at(problem.entry), budget.flag)
    return routed(problem, grid, goal, nodes)
