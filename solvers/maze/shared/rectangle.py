"""What the carvers that only know rectangles share: they write straight into the bit planes, and
the "42" is cut out afterwards.

Cutting it out breaks the tree into regions, all of which touch the box around the "42". So they
can be joined again by opening walls inside that box, once it is known which of its cells are still
connected by way of the outside. A hand on the wall finds that out: it leaves the box by one passage
and comes back by another of the same region.
"""

from itertools import product

import numpy as np

from ...core.jit import jit
from ...core.planes import Plane, get_cell
from ...core.rng import below
from ...core.trace import TRACED, note, note_grid
from ...core.types import U64s, u64
from ...interface import Result
from ...runtime.budget import Budget
from .. import pattern
from ..maze import Maze, from_planes, planes_of
from ..problems import Carve
from ..sides import SIDES, Cell, E, S, beyond
from .moves import Direction, is_level, turned

Box = tuple[int, int, int, int]  # the first and last x, then the first and last y
Walker = tuple[int, int, Direction]  # x, y and heading

_NORTH, _WEST = 0, 3
_RIGHT, _LEFT = 1, -1
_STEPS_A_TURN = 4096
_DX, _DY = np.array([0, 1, 0, -1]), np.array([-1, 0, 1, 0])


def new_planes(problem: Carve, budget: Budget) -> tuple[Plane, Plane]:
    """The east and south planes, with every wall closed."""
    words = (problem.width + 63) // 64
    budget.reserve(16 * words * problem.height)
    if TRACED:
        note_grid(problem.width, 64 * words)
    planes = np.zeros((2, problem.height, words), np.uint64)
    return planes[0], planes[1]


def finished(problem: Carve, east: Plane, south: Plane, budget: Budget, seed: int) -> Result:
    """The result for a perfect maze of the whole rectangle. A node is a cell."""
    maze = from_planes(problem.width, east, south, problem.pattern)
    if (place := pattern.place_of(problem.pattern)) and not budget.expired:
        for cell, side in product(problem.pattern, SIDES):
            if TRACED and maze.is_open(cell, side):
                _note_wall("wall-closed", maze, cell, side)
            maze.close_wall(cell, side)
        _join_regions(maze, place, budget, seed)
    return Result(answer=maze, nodes=problem.size)


def _join_regions(maze: Maze, place: Cell, budget: Budget, state: int) -> None:
    """Kruskal's algorithm on the walls inside the box."""
    xs = range(max(0, place[0] - 1), min(maze.width, place[0] + pattern.WIDTH + 1))
    ys = range(max(0, place[1] - 1), min(maze.height, place[1] + pattern.HEIGHT + 1))
    parent = {cell: cell for cell in product(xs, ys) if cell not in maze.pattern}

    def find(cell: Cell) -> Cell:
        while parent[cell] != cell:
            cell = parent[cell]
        return cell

    def union(first: Cell, second: Cell) -> bool:
        first, second = find(first), find(second)
        parent[first] = second
        return first != second

    walls, walkers = [], []
    for cell in parent:
        closed = maze.walls(cell)
        for heading, side in enumerate(SIDES):
            other = beyond(cell, side)
            if closed & side:
                walls += [(cell, side)] if other in parent and side in (E, S) else []
            elif other in parent:
                union(cell, other)
            else:
                walkers.append((cell, (*other, heading)))

    # The walks of a region form a ring, which stays connected without one of them. So they take
    # turns, and the longest, which goes round most of the maze, is never finished.
    box, (east, south) = (xs[0], xs[-1], ys[0], ys[-1]), planes_of(maze)
    while len(walkers) > 1 and not budget.expired:
        start, walker = walkers.pop(0)
        x, y, heading = _follow_wall(east, south, east.shape[1], box, walker)
        if (x, y) in parent:
            union(start, (x, y))
        else:
            walkers.append((start, (x, y, heading)))

    while walls:
        state, index = below(u64(state), len(walls))
        cell, side = walls.pop(index)
        if union(cell, beyond(cell, side)):
            maze.open_wall(cell, side)
            if TRACED:
                _note_wall("wall", maze, cell, side)


def _note_wall(kind: str, maze: Maze, cell: Cell, side: int) -> None:
    row = 64 * planes_of(maze)[0].shape[1]
    note(kind, *(y * row + x for x, y in (cell, beyond(cell, side))))


@jit
def _is_open(east: U64s, south: U64s, words: int, x: int, y: int, heading: Direction) -> bool:
    x, y = x - (heading == _WEST), y - (heading == _NORTH)
    return min(x, y) >= 0 and get_cell(east if is_level(heading) else south, words, x, y)


@jit
def _follow_wall(east: U64s, south: U64s, words: int, box: Box, walker: Walker) -> Walker:
    """Walk on with the right hand on the wall, for one turn or until back in the box."""
    x, y, heading = walker
    for _ in range(_STEPS_A_TURN):
        if box[0] <= x <= box[1] and box[2] <= y <= box[3]:
            break
        heading = turned(heading, _RIGHT)
        while not _is_open(east, south, words, x, y, heading):
            heading = turned(heading, _LEFT)
        x, y = x + _DX[heading], y + _DY[heading]
    return x, y, heading
