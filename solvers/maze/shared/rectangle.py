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
from ...core.types import U64s, u64
from ...interface import Result
from ...runtime.budget import Budget
from .. import pattern
from ..maze import Maze, from_planes, planes_of
from ..problems import Carve
from ..sides import SIDES, Cell, E, S, beyond

Box = tuple[int, int, int, int]  # the first and last x, then the first and last y
Walker = tuple[int, int, int]  # x, y, and a heading from 0 to 3 for N, E, S, W

_STEPS_A_TURN = 4096
_DX, _DY = np.array([0, 1, 0, -1]), np.array([-1, 0, 1, 0])


def new_planes(problem: Carve, budget: Budget) -> tuple[Plane, Plane]:
    """The east and south planes, with every wall closed."""
    words = (problem.width + 63) // 64
    budget.reserve(16 * words * problem.height)
    planes = np.zeros((2, problem.height, words), np.uint64)
    return planes[0], planes[1]


def finished(problem: Carve, east: Plane, south: Plane, budget: Budget, seed: int) -> Result:
    """The result for a perfect maze of the whole rectangle. A node is a cell."""
    maze = from_planes(problem.width, east, south, problem.pattern)
    if (place := pattern.place_of(problem.pattern)) and not budget.expired:
        for cell, side in product(problem.pattern, SIDES):
            maze.close_wall(cell, side)
        _join_regions(maze, place, budget, seed)
    return Result(answer=maze, nodes=problem.size)


def _join_regions(maze: Maze, place: Cell, budget: Budget, state: int) -> None:
    """Kruskal's algorithm on the walls inside the box."""
    xs = range(max(0, place[0] - 1), min(maze.width, place[0] + pattern.WIDTH + 1))
    ys = range(max(0, place[1] - 1), min(maze.height, place[1] + pattern.HEIGHT + 1))
    parent = {cell: cell for cell in product(xs, ys) if cell not in maze.pattern}

    def root(cell: Cell) -> Cell:
        while parent[cell] != cell:
            cell = parent[cell]
        return cell

    def join(first: Cell, second: Cell) -> bool:
        first, second = root(first), root(second)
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
                join(cell, other)
            else:
                walkers.append((cell, (*other, heading)))

    # The walks of a region form a ring, which stays connected without one of them. So they take
    # turns, and the longest, which goes round most of the maze, is never finished.
    box, (east, south) = (xs[0], xs[-1], ys[0], ys[-1]), planes_of(maze)
    while len(walkers) > 1 and not budget.expired:
        start, walker = walkers.pop(0)
        x, y, heading = _follow_wall(east, south, east.shape[1], box, walker)
        if (x, y) in parent:
            join(start, (x, y))
        else:
            walkers.append((start, (x, y, heading)))

    while walls:
        state, index = below(u64(state), len(walls))
        cell, side = walls.pop(index)
        if join(cell, beyond(cell, side)):
            maze.open_wall(cell, side)


@jit
def _is_open(east: U64s, south: U64s, words: int, x: int, y: int, heading: int) -> bool:
    x, y = x - (heading == 3), y - (heading == 0)
    return min(x, y) >= 0 and get_cell(east if heading & 1 else south, words, x, y)


@jit
def _follow_wall(east: U64s, south: U64s, words: int, box: Box, walker: Walker) -> Walker:
    """Walk on with the right hand on the wall, for one turn or until back in the box."""
    x, y, heading = walker
    for _ in range(_STEPS_A_TURN):
        if box[0] <= x <= box[1] and box[2] <= y <= box[3]:
            break
        heading = (heading + 1) & 3
        while not _is_open(east, south, words, x, y, heading):
            heading = (heading - 1) & 3
        x, y = x + _DX[heading], y + _DY[heading]
    return x, y, heading
