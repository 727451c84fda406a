"""Kruskal's algorithm on a shuffled list of walls.

Take the walls in random order, and open each one whose two cells are not yet connected; a
union-find forest says which are. Almost linear time, but every wall is a jump in memory. A node is
a wall looked at.
"""

import numpy as np

from ...core.bits import mul_high
from ...core.jit import jit
from ...core.memory import prefetch
from ...core.rng import below, draw
from ...core.stop import Flag, poll, stopped
from ...core.trace import note
from ...core.types import U32s, i64, u64
from ...interface import Result
from ...registry import solver
from ...runtime.budget import Budget
from ..problems import Carve
from ..shared.grid import STOPPED, Cell, Cells, Rng, Side, filled
from ..shared.growing import FREE, carved
from ..sides import E

Wall = int  # 2 * a cell is its east wall, and the next number its south wall
Walls = U32s

AHEAD = 24  # walls between asking memory for something and needing it


@jit
def cells_beside(wall: Wall, stride: int) -> tuple[Cell, Cell]:
    """The cell that has this wall to its east or south, and the cell beyond."""
    cell, is_south = wall >> 1, wall & 1
    return cell, cell + 1 + is_south * (stride - 1)


@jit
def side_of_wall(wall: Wall) -> Side:
    """E or S, which is the next bit."""
    return E << (wall & 1)


@jit
def list_walls(cells: Cells, size: int, stride: int, walls: Walls, flag: Flag) -> int:
    """Returns their number. Each wall is written, and counted if there is a cell beyond it."""
    count = 0
    for row in range(stride, size - stride, stride):
        for cell in range(row, row + stride):
            if cells[cell]:
                walls[count] = 2 * cell
                count += cells[cell + 1] != 0
                walls[count] = 2 * cell + 1
                count += cells[cell + stride] != 0
        if stopped(flag):
            break
    return count


@jit
def shuffle(walls: Walls, count: int, state: Rng, flag: Flag) -> None:
    """Fisher and Yates. A second generator runs ahead, to say which places will be needed."""
    scout = state
    for _ in range(AHEAD):
        scout, _word = draw(scout)
    for index in range(count):
        scout, word = draw(scout)
        prefetch(walls, i64(mul_high(word, u64(index + 1 + AHEAD))))
        state, place = below(state, index + 1)
        walls[index], walls[place] = walls[place], walls[index]
        if poll(flag, index):
            return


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
