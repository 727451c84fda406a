"""Prim's algorithm on frontier cells.

Take a random cell from those that touch the tree, and join it to a random neighbour in the tree.
The maze radiates from its first cell and has more dead ends than any other here. Linear time; a
node is a cell.
"""

from ...core.jit import jit
from ...core.rng import below
from ...core.stop import Flag, poll
from ...core.types import Bits, I64s, U8s, U32s
from ...interface import Result
from ...registry import solver
from ...runtime.budget import Budget
from ..problems import Carve
from ..shared.grid import filled, pick
from ..shared.growing import carved, flagged_sides, random_cell
from ..sides import SIDES, S

_UNSEEN = 1  # a frontier cell is 0, like a guard
_IN_TREE = 0xF0


@jit
def _carve(cells: U8s, size: int, steps: I64s, frontier: U32s, state: Bits, flag: Flag) -> int:
    state, frontier[0] = random_cell(state, cells, size)
    nodes, count = 0, 1
    while count:
        state, index = below(state, count)
        cell = frontier[index]
        count -= 1
        frontier[index] = frontier[count]
        state, side = pick(state, flagged_sides(cells, cell, steps[S]))
        cells[cell] = _IN_TREE | side
        for side in SIDES:
            other = cell + steps[side]
            is_new = cells[other] == _UNSEEN
            cells[other] -= is_new
            frontier[count] = other
            count += is_new
        nodes += 1
        if poll(flag, nodes):
            return -1
    return nodes


@solver("carve", "prim", random=True)
def prim(problem: Carve, budget: Budget, seed: int) -> Result:
    """Grow from random frontier cells: radial, with the most dead ends."""
    grid = filled(problem, _UNSEEN, budget, extra_bytes=4)
    nodes = _carve(grid.cells, len(grid.cells), grid.steps, grid.per_cell(), seed, budget.flag)
    return carved(problem, grid, nodes)
