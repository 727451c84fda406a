"""What the route solvers share: marks on the grid, and the way back along them.

    bit    7      6      5 4          3 2 1 0
         GOAL   SEEN   direction     open sides

The direction is that of the move which reached the cell.
"""

import numpy as np
from numpy.typing import NDArray

from ...core.jit import jit
from ...core.planes import count_cells
from ...core.trace import note
from ...core.types import U8s
from ...interface import Result
from ...runtime.budget import Budget
from ..maze import planes_of
from ..problems import Route, once_per_problem, recipe_of
from ..sides import ALL_WALLS, LETTERS
from .grid import Cell, Cells, Grid, Sides, Steps, unpacked
from .moves import Direction, Move, Moves, cell_of, direction_of, leads, move_to, side_of

Box = tuple[int, int, int, int]  # its top row, right column, bottom row and left column in the grid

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
def reached_by(direction: Direction) -> int:
    """The mark for a cell that a move in this direction has reached."""
    return SEEN | direction << 4


@jit
def way_in(byte: int) -> Direction:
    """The direction in a cell's mark."""
    return byte >> 4 & 3


@jit
def set_way_in(cells: Cells, cell: Cell, direction: Direction) -> None:
    """Mark a cell, in place of any mark that it had."""
    cells[cell] = cells[cell] & (GOAL | ALL_WALLS) | reached_by(direction)


@jit
def open_sides(byte: int) -> Sides:
    return byte & ALL_WALLS


@jit(inline=True)
def arrive(cells: Cells, move: Move) -> Sides:
    """Mark the cell that a move leads to. Returns its sides onward: none, if it was seen before."""
    cell = cell_of(move)
    case = 4 * cells[cell] + direction_of(move)
    cells[cell] = MARKED[case]
    return ONWARD[case]


@jit(inline=True)
def add_moves(todo: Moves, end: int, cell: Cell, sides: Sides, stride: int) -> int:
    """Add the moves through a cell's sides to a list, and return its new end.

    A maze's walls cannot be guessed, so there is no branch: all four moves are written, and the
    end passes only those that exist.
    """
    steps = (-stride, 1, stride, -1)
    for direction in range(4):
        todo[end] = move_to(cell + steps[direction], direction)
        end += leads(sides, direction)
    return end


@jit
def set_out(cells: Cells, cell: Cell, stride: int, todo: Moves, end: int) -> int:
    """Mark a cell that a search starts from, and add its moves."""
    cells[cell] |= SEEN
    return add_moves(todo, end, cell, cells[cell], stride)


@jit
def note_move(move: Move, stride: int) -> None:
    """For a trace: a move as a node, with the cell that it came from."""
    steps = (-stride, 1, stride, -1)
    note("node", cell_of(move), cell_of(move) - steps[direction_of(move)])


@jit
def note_cell(cells: Cells, steps: Steps, start: Cell, cell: Cell) -> None:
    """For a trace: a marked cell as a node, with the cell that it was reached from."""
    if cell == start:
        note("node", start)
    else:
        note("node", cell, cell - steps[side_of(way_in(cells[cell]))])


def box_around_goals(problem: Route) -> Box:
    xs, ys = zip(*problem.goals, strict=True)
    return min(ys) + 1, max(xs), max(ys) + 1, min(xs)


def passage_count(problem: Route) -> int:
    return sum(map(count_cells, planes_of(problem.maze)))


@jit
def _spell(cells: Cells, steps: Steps, start: Cell, cell: Cell, letters: U8s, end: int) -> int:
    """Spell the way from `start` to `cell` so that it ends at `end`. Returns where it begins."""
    while cell != start:
        direction = way_in(cells[cell])
        end -= 1
        letters[end] = LETTER_CODES[direction]
        cell -= steps[side_of(direction)]
    return end


def routed(problem: Route, grid: Grid, goal: Cell, nodes: int) -> Result:
    """The result of a search that reached `goal`, or NOWHERE."""
    if goal == NOWHERE:
        return no_route(nodes)
    longest = nodes + 1  # nearly every cell on the way was a node
    letters = np.empty(longest, np.uint8)
    first = _spell(grid.cells, grid.steps, grid.at(problem.entry), goal, letters, longest)
    return Result(answer=spelt(letters[first:]), nodes=nodes)


def spelt(letters: NDArray[np.uint8]) -> str:
    return str(letters.data, "ascii")


def already_there(problem: Route) -> Result:
    note("node", problem.entry[1] * problem.width + problem.entry[0])
    return Result(answer="", nodes=1)


def no_route(nodes: int) -> Result:
    return Result("impossible", nodes=nodes, message="no route leads from the entry to the exit")


@once_per_problem
def has_loops(problem: Route) -> bool:
    recipe = recipe_of(problem)
    return recipe.braider is not None if recipe else problem.maze.loop_count() > 0


def only_perfect(problem: Route) -> str | None:
    """The limit of a solver that needs a maze with only one route."""
    if has_loops(problem):
        return "it needs a maze without loops"
    return "it cannot tell the nearest of several goals" if len(problem.goals) > 1 else None


def any_route(problem: Route) -> str | None:
    """The limit of a solver that finds some route in any maze, though not the shortest."""
    if problem.shortest and only_perfect(problem):
        where = "among loops" if has_loops(problem) else "to several goals"
        return f"it may miss the shortest route {where}; the key shortest = false accepts any"
    return None
