"""What the route solvers share: marks on the grid, and the way back along them.

    bit    7      6      5 4          3 2 1 0
         GOAL   SEEN   direction     open sides

The direction is the move that first reached the cell: 0 to 3 for N, E, S, W. A move in a queue
or on a stack is 4 * the cell it leads to + its direction.
"""

import numpy as np
from numpy.typing import NDArray

from ...core.jit import jit
from ...core.planes import count_cells
from ...core.types import I64s, U8s, U32s
from ...interface import Result
from ...runtime.budget import Budget
from ..maze import planes_of
from ..memo import once_per_problem
from ..problems import Route, recipe_of
from ..sides import ALL_WALLS, LETTERS
from .grid import Grid, unpacked

GOAL, SEEN = 0x80, 0x40
NOWHERE = 0  # a guard, so never a cell that a search ends on
LETTER_CODES = np.array(list(LETTERS.encode()), np.uint8)

# For each byte and direction: the byte after such a move arrives, and the sides that lead on.
_BYTE, _DIRECTION = np.divmod(np.arange(256 * 4), 4)
_IS_NEW = _BYTE & SEEN == 0
MARKED = (_BYTE | _IS_NEW * (SEEN | _DIRECTION << 4)).astype(np.uint8)
ONWARD = (_IS_NEW * (_BYTE & ALL_WALLS & ~(1 << (_DIRECTION ^ 2)))).astype(np.uint8)


def marked(problem: Route, budget: Budget, extra_bytes: int) -> Grid:
    """The problem's grid with its goals marked."""
    grid = unpacked(problem, budget, extra_bytes)
    for goal in problem.goals:
        grid.cells[grid.at(goal)] |= GOAL
    return grid


@jit
def reached_by(direction: int) -> int:
    """The mark for a cell that a move in this direction has reached."""
    return SEEN | direction << 4


@jit
def direction_of(byte: int) -> int:
    return byte >> 4 & 3


@jit(inline=True)
def arrive(cells: U8s, move: int) -> int:
    """Mark the cell that a move leads to. Returns its sides onward: none, if it was seen before."""
    cell, direction = move >> 2, move & 3
    case = 4 * cells[cell] + direction
    cells[cell] = MARKED[case]
    return ONWARD[case]


@jit(inline=True)
def add_moves(todo: U32s, end: int, cell: int, sides: int, stride: int) -> int:
    """Add the moves through a cell's sides to a list, and return its new end.

    A maze's walls cannot be guessed, so there is no branch: all four moves are written, and the
    end passes only those that exist.
    """
    steps = (-stride, 1, stride, -1)
    for direction in range(4):
        todo[end] = 4 * (cell + steps[direction]) + direction
        end += sides >> direction & 1
    return end


@jit
def set_out(cells: U8s, cell: int, stride: int, todo: U32s, end: int) -> int:
    """Mark a cell that a search starts from, and add its moves."""
    cells[cell] |= SEEN
    return add_moves(todo, end, cell, cells[cell] & ALL_WALLS, stride)


def passage_count(problem: Route) -> int:
    return sum(map(count_cells, planes_of(problem.maze)))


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
    first = _trace(grid.cells, grid.steps, grid.at(problem.entry), goal, letters, room)
    return Result(answer=spelt(letters[first:]), nodes=nodes)


def spelt(letters: NDArray[np.uint8]) -> str:
    return str(letters.data, "ascii")


def already_there() -> Result:
    return Result(answer="", nodes=1)


def no_route(nodes: int) -> Result:
    return Result("impossible", nodes=nodes, message="no route leads from the entry to the exit")


@once_per_problem
def has_loops(problem: Route) -> bool:
    recipe = recipe_of(problem)
    return recipe.braider is not None if recipe else problem.maze.loop_count() > 0


def only_perfect(problem: Route) -> str | None:
    """The limit of a solver that finds some route, which is the shortest where it is the only."""
    if has_loops(problem):
        return "it finds the shortest route only in a maze without loops"
    return "it cannot tell the nearest of several goals" if len(problem.goals) > 1 else None
