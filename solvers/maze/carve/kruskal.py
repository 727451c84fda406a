"""Kruskal's algorithm on a shuffled list of walls.

Take the walls in random order, and open each one whose two cells are not yet connected; a
union-find forest says which are. Almost linear time, but every wall is a jump in memory. A node is
a wall looked at.
"""

import numpy as np

from solvers.budget import Budget
from solvers.core.jit import jit
from solvers.core.memory import prefetch
from solvers.core.rng import below
from solvers.core.stop import Flag, poll, stopped
from solvers.core.types import Bits, I32s, U8s, U32s
from solvers.interface import Result
from solvers.maze.carve.growing import FREE, carved
from solvers.maze.grid import filled
from solvers.maze.problems import Carve
from solvers.maze.sides import E
from solvers.registry import solver

_AHEAD = 16  # walls between asking for a cell's parent and needing it


@jit
def _shuffled_walls(
    cells: U8s, size: int, stride: int, walls: U32s, state: Bits, flag: Flag
) -> int:
    """List the walls in random order. 2 * cell is a cell's east wall, and the next its south."""
    count = 0
    for cell in range(stride, size - stride):
        for down in range(2):
            if cells[cell] and cells[cell + (stride if down else 1)]:
                state, place = below(state, count + 1)
                walls[count] = walls[place]
                walls[place] = 2 * cell + down
                count += 1
        if poll(flag, cell):
            break
    return count


@jit
def _root(parent: I32s, cell: int) -> int:
    """The root of a cell's tree, which holds minus the tree's size. The path is halved."""
    while parent[cell] >= 0:
        above = parent[cell]
        if parent[above] < 0:
            return above
        parent[cell] = parent[above]
        cell = parent[above]
    return cell


@jit
def _carve(
    cells: U8s, size: int, stride: int, walls: U32s, parent: I32s, state: Bits, flag: Flag
) -> int:
    count = _shuffled_walls(cells, size, stride, walls, state, flag)
    for index in range(count):
        if poll(flag, index):
            break
        coming = walls[min(index + _AHEAD, count - 1)]
        prefetch(parent, coming >> 1)
        prefetch(parent, (coming >> 1) + stride)
        cell, down = walls[index] >> 1, walls[index] & 1
        large, small = _root(parent, cell), _root(parent, cell + 1 + down * (stride - 1))
        if large != small:
            if parent[large] > parent[small]:
                large, small = small, large
            parent[large] += parent[small]
            parent[small] = large
            cells[cell] |= E << down
    return -1 if stopped(flag) else count


@solver("carve", "kruskal", random=True)
def kruskal(problem: Carve, budget: Budget, seed: int) -> Result:
    """Open walls in random order, joining trees: many short dead ends."""
    grid = filled(problem, FREE, budget, extra_bytes=12)
    size = len(grid.cells)
    walls, parent = np.empty(2 * problem.size, np.uint32), np.full(size, -1, np.int32)
    nodes = _carve(grid.cells, size, grid.stride, walls, parent, seed, budget.flag)
    return carved(problem, grid, nodes)
