"""The growing tree, half way between depth-first and Prim.

Keep the cells that may still have a free neighbour. A coin decides whether the newest or a random
one grows next. Removing a cell from the middle of an ordered list is slow, so there are two lists,
a stack and a bag, and each drops a spent cell when it meets one. Linear time; a node is a cell
taken from a list.
"""

from ...core.jit import jit
from ...core.rng import below
from ...core.stop import Flag, poll
from ...core.types import Bits, I64s, U8s, U32s
from ...interface import Result
from ...registry import solver
from ...runtime.budget import Budget
from ..problems import Carve
from ..shared.grid import filled
from ..shared.growing import FREE, carved, cell_count, flagged_sides, grow, random_cell
from ..sides import S


@jit
def _carve(
    cells: U8s, size: int, steps: I64s, stack: U32s, bag: U32s, left: int, state: Bits, flag: Flag
) -> int:
    state, cell = random_cell(state, cells, size)
    cells[cell] = 0
    stack[0] = bag[0] = cell
    nodes, stacked, bagged = 0, 1, 1
    while left:
        state, newest = below(state, 2)
        while True:
            if newest:
                cell = stack[stacked - 1]
                free = flagged_sides(cells, cell, steps[S])
                stacked -= free == 0
            else:
                state, index = below(state, bagged)
                cell = bag[index]
                free = flagged_sides(cells, cell, steps[S])
                if not free:
                    bagged -= 1
                    bag[index] = bag[bagged]
            nodes += 1
            if poll(flag, nodes):
                return -1
            if free:
                break
        state, cell = grow(cells, steps, cell, free, state)
        stack[stacked] = bag[bagged] = cell
        stacked, bagged, left = stacked + 1, bagged + 1, left - 1
    return nodes


@solver("carve", "growing-tree", random=True)
def growing_tree(problem: Carve, budget: Budget, seed: int) -> Result:
    """Grow from the newest or a random cell, by the toss of a coin."""
    grid = filled(problem, FREE, budget, extra_bytes=8)
    stack, bag, left = grid.per_cell(), grid.per_cell(), cell_count(problem) - 1
    nodes = _carve(grid.cells, len(grid.cells), grid.steps, stack, bag, left, seed, budget.flag)
    return carved(problem, grid, nodes)
