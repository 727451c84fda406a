"""What the route solvers share: marks on the grid, and the way back along them.

    bit    7      6      5 4          3 2 1 0
         GOAL   SEEN   direction     open sides

The direction is the move that first reached the cell: 0 to 3 for N, E, S, W.
"""

import numpy as np
from numpy.typing import NDArray

from solvers.budget import Budget
from solvers.core.jit import jit
from solvers.core.types import I64s, U8s, U32s
from solvers.interface import Result
from solvers.maze.grid import Grid, unpacked
from solvers.maze.problems import Route
from solvers.maze.sides import LETTERS

GOAL, SEEN = 0x80, 0x40
NOWHERE = 0  # a guard, so never a cell that a search ends on
LETTER_CODES = np.array(list(LETTERS.encode()), np.uint8)


def marked(problem: Route, budget: Budget, extra_bytes: int) -> Grid:
    """The problem's grid with its goals marked."""
    grid = unpacked(problem, budget, extra_bytes)
    for goal in problem.goals:
        grid.cells[grid.index(goal)] |= GOAL
    return grid


@jit
def reached_by(direction: int) -> int:
    """The mark for a cell that a move in this direction has reached."""
    return SEEN | direction << 4


@jit
def direction_of(byte: int) -> int:
    return byte >> 4 & 3


@jit(inline=True)
def expand(cells: U8s, steps: I64s, cell: int, todo: U32s, end: int) -> int:
    """Mark the cell's unseen neighbours and add them to `todo` at `end`. Returns its new end."""
    sides = cells[cell]
    for direction in range(4):
        other = cell + steps[1 << direction]
        if sides >> direction & 1 and not cells[other] & SEEN:
            cells[other] |= reached_by(direction)
            todo[end] = other
            end += 1
    return end


@jit
def _trace(cells: U8s, steps: I64s, start: int, cell: int, letters: U8s, end: int) -> int:
    """Spell the way from `start` to `cell` so that it ends at `end`. Returns where it begins."""
    while cell != start:
        direction = direction_of(cells[cell])
        end -= 1
        letters[end] = LETTER_CODES[direction]
        cell -= steps[1 << direction]
    return end


def routed(problem: Route, grid: Grid, goal: int, nodes: int) -> Result:
    """The result of a search that reached `goal`, or NOWHERE."""
    if goal == NOWHERE:
        return no_route(nodes)
    room = nodes + 1  # nearly every cell on the way was a node
    letters = np.empty(room, np.uint8)
    first = _trace(grid.cells, grid.steps, grid.index(problem.entry), goal, letters, room)
    return Result(answer=spelt(letters[first:]), nodes=nodes)


def spelt(letters: NDArray[np.uint8]) -> str:
    return str(letters.data, "ascii")


def no_route(nodes: int) -> Result:
    return Result("impossible", nodes=nodes, message="no route leads from the entry to the exit")


def only_perfect(problem: Route) -> str | None:
    """The limit of a solver that finds some route, which is the shortest where it is the only."""
    if problem._has_loops:
        return "it finds the shortest route only in a maze without loops"
    return "it cannot tell the nearest of several goals" if len(problem.goals) > 1 else None
