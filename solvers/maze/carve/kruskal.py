"""Kruskal's algorithm on a shuffled list of walls.

Take the walls in random order, and open each one whose two cells are not yet connected; a
union-find forest says which are. Almost linear time, but every wall is a jump in memory. A node is
a wall looked at.
"""

import numpy as np

from ...core.jit import jit
from ...core.memory import prefetch
from ...core.stop import Flag, poll, stopped
from ...core.trace import note
from ...core.types import U32s
from ...interface import Result
from ...registry import solver
from ...runtime.budget import Budget
from ..problems import Carve
from ..shared.grid import STOPPED, Cell, Cells, filled
from ..shared.growing import FREE, carved
from ..shared.wall_list import AHEAD, Walls, cells_beside, list_walls, shuffle, side_of_wall


@jit
def find(parent: U32s, cell: Cell) -> Cell:
    """The root of a cell's tree, halving the path. Two steps without asking spare most branches."""
    root = parent[parent[cell]]
    while parent[root] != root:
        parent[root] = parent[parent[root]]
        root = parent[root]
    parent[cell] = root
    return root


@jit
def union(parent: U32s, first_root: Cell, second_root: Cell) -> None:
    """Make one tree of two. Walls come in random order, so any rule keeps the trees shallow."""
    parent[min(first_root, second_root)] = max(first_root, second_root)


@jit(inline=True)
def _look_ahead(parent: U32s, walls: Walls, index: int, stride: int) -> None:
    """Ask memory for the cells of a wall whose turn is near. Past the last, any will do."""
    cell, _ = cells_beside(walls[index + AHEAD], stride)
    prefetch(parent, cell)
    prefetch(parent, cell + stride)


@jit
def _carve(cells: Cells, stride: int, walls: Walls, count: int, parent: U32s, flag: Flag) -> int:
    for index in range(count):
        if poll(flag, index):
            break
        _look_ahead(parent, walls, index, stride)
        wall = walls[index]
        cell, other = cells_beside(wall, stride)
        note("node", cell, other)
        first, second = find(parent, cell), find(parent, other)
        connected = first == second
        if not connected:
            union(parent, first, second)
            cells[cell] |= side_of_wall(wall)
            note("wall", cell, other)
    return STOPPED if stopped(flag) else count


@solver("carve", "kruskal", random=True, unit="wall tried")
def kruskal(problem: Carve, budget: Budget, seed: int) -> Result:
    """Open walls in random order, joining trees: many short dead ends."""
    grid = filled(problem, FREE, budget, extra_bytes=12)
    size = len(grid.cells)
    walls, parent = np.empty(2 * problem.size + AHEAD, np.uint32), np.arange(size, dtype=np.uint32)
    count = list_walls(grid.cells, size, grid.stride, walls, budget.flag)
    shuffle(walls, count, seed, budget.flag)
    nodes = _carve(grid.cells, grid.stride, walls, count, parent, budget.flag)
    return carved(problem, grid, nodes)
