"""The growing tree, anywhere between depth-first and Prim.

Keep the cells that may still have a free neighbour. A coin decides which grows next: the newest,
with the chance `newest`, or a random one. Removing a cell from the middle of an ordered list is
slow, so there are two lists, a stack and a bag, and each drops a spent cell when it meets one.
Linear time; a node is a cell taken from a list.
"""

import functools
from typing import Annotated

from ...core.jit import jit
from ...core.rng import below, draw
from ...core.stop import Flag, poll
from ...core.trace import note
from ...core.types import U32s, i64
from ...interface import Result
from ...io import parse
from ...registry import solver
from ...runtime.budget import Budget
from ..problems import Carve
from ..shared.grid import STOPPED, Cells, Rng, Steps, filled
from ..shared.growing import FREE, NO_PARENT, carved, cell_count, flagged_sides, grow, plant
from ..sides import S

Share = Annotated[float, functools.partial(parse.real, low=0, high=1)]

_LOT_BITS = 53  # as many as a float holds


@jit(inline=True)
def _toss(state: Rng, losing_lots: int) -> tuple[Rng, bool]:
    state, word = draw(state)
    return state, i64(word >> (64 - _LOT_BITS)) >= losing_lots


@jit
def _carve(
    cells: Cells,
    size: int,
    steps: Steps,
    stack: U32s,
    bag: U32s,
    left: int,
    losing_lots: int,
    state: Rng,
    flag: Flag,
) -> int:
    state, cell = plant(cells, size, state, NO_PARENT)
    stack[0] = bag[0] = cell
    nodes, stacked, bagged = 0, 1, 1
    while left:
        state, takes_newest = _toss(state, losing_lots)
        while True:
            if takes_newest:
                cell = stack[stacked - 1]
                free = flagged_sides(cells, cell, steps[S])
                if not free:
                    stacked -= 1
            else:
                state, index = below(state, bagged)
                cell = bag[index]
                free = flagged_sides(cells, cell, steps[S])
                if not free:
                    bagged -= 1
                    bag[index] = bag[bagged]
            nodes += 1
            note("node", cell)
            if poll(flag, nodes):
                return STOPPED
            if free:
                break
        state, cell = grow(cells, steps, cell, free, state)
        stack[stacked] = bag[bagged] = cell
        stacked, bagged, left = stacked + 1, bagged + 1, left - 1
    return nodes


@solver("carve", "growing-tree", random=True, unit="cell picked")
def growing_tree(problem: Carve, budget: Budget, seed: int, *, newest: Share = 0.5) -> Result:
    """Grow from the newest or a random cell, by the toss of a coin."""
    grid = filled(problem, FREE, budget, extra_bytes=8)
    stack, bag, left = grid.per_cell(), grid.per_cell(), cell_count(problem) - 1
    size, losing_lots = len(grid.cells), round((1 - newest) * 2**_LOT_BITS)
    nodes = _carve(grid.cells, size, grid.steps, stack, bag, left, losing_lots, seed, budget.flag)
    return carved(problem, grid, nodes)
