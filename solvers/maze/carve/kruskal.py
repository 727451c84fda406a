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
from ...core.types import Bits, U8s, U32s, i64, u64
from ...interface import Result
from ...registry import solver
from ...runtime.budget import Budget
from ..problems import Carve
from ..shared.grid import filled
from ..shared.growing import FREE, carved
from ..sides import E

_AHEAD = 24  # walls between asking memory for something and needing it


@jit
def _list_walls(cells: U8s, size: int, stride: int, walls: U32s, flag: Flag) -> int:
    """2 * cell is a cell's east wall, and the next number its south wall. Returns the count."""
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
def _shuffle(walls: U32s, count: int, state: Bits, flag: Flag) -> None:
    """Fisher and Yates. A second generator runs ahead, to say which places will be needed."""
    scout = state
    for _ in range(_AHEAD):
        scout, _word = draw(scout)
    for index in range(count):
        scout, word = draw(scout)
        prefetch(walls, i64(mul_high(word, u64(index + 1 + _AHEAD))))
        state, place = below(state, index + 1)
        walls[index], walls[place] = walls[place], walls[index]
        if poll(flag, index):
            return


@jit
def _root(parent: U32s, cell: int) -> int:
    """The root of a cell's tree, halving the path. Two steps without asking spare most branches."""
    root = parent[parent[cell]]
    while parent[root] != root:
        parent[root] = parent[parent[root]]
        root = parent[root]
    parent[cell] = root
    return root


@jit
def _carve(
    cells: U8s, size: int, stride: int, walls: U32s, parent: U32s, state: Bits, flag: Flag
) -> int:
    count = _list_walls(cells, size, stride, walls, flag)
    _shuffle(walls, count, state, flag)
    for index in range(count):
        if poll(flag, index):
            break
        coming = walls[min(index + _AHEAD, count - 1)]
        prefetch(parent, coming >> 1)
        prefetch(parent, (coming >> 1) + stride)
        cell, down = walls[index] >> 1, walls[index] & 1
        first, second = _root(parent, cell), _root(parent, cell + 1 + down * (stride - 1))
        parent[min(first, second)] = max(first, second)
        cells[cell] |= (first != second) * E << down  # the next bit after E is S
    return -1 if stopped(flag) else count


@solver("carve", "kruskal", random=True)
def kruskal(problem: Carve, budget: Budget, seed: int) -> Result:
    """Open walls in random order, joining trees: many short dead ends."""
    grid = filled(problem, FREE, budget, extra_bytes=12)
    size = len(grid.cells)
    walls, parent = np.empty(2 * problem.size, np.uint32), np.arange(size, dtype=np.uint32)
    nodes = _carve(grid.cells, size, grid.stride, walls, parent, seed, budget.flag)
    return carved(problem, grid, nodes)
