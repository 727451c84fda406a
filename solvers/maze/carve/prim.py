"""Prim's algorithm on frontier cells.

Take a random cell from those that touch the tree, and join it to a random neighbour in the tree.
The maze radiates from its first cell and has more dead ends than any other here. Linear time; a
node is a cell.
"""

from ...core.jit import jit
from ...core.stop import Flag, poll
from ...core.trace import note
from ...core.types import U32s
from ...interface import Result
from ...registry import solver
from ...runtime.budget import Budget
from ..problems import Carve
from ..shared.grid import STOPPED, Cell, Cells, Rng, Steps, filled, pick, take_any
from ..shared.growing import carved, flagged_sides, plant
from ..sides import SIDES, S

_UNSEEN, _IN_FRONTIER, _IN_TREE = 1, 0, 0xF0  # a frontier cell looks like a guard


@jit(inline=True)
def _add_if_unseen(cells: Cells, frontier: U32s, count: int, cell: Cell) -> int:
    """Returns the frontier's size. No branch: the cell is written, and counted if it is new."""
    is_new = cells[cell] == _UNSEEN
    cells[cell] -= is_new * (_UNSEEN - _IN_FRONTIER)
    frontier[count] = cell
    return count + is_new


@jit
def _carve(cells: Cells, size: int, steps: Steps, frontier: U32s, state: Rng, flag: Flag) -> int:
    state, frontier[0] = plant(cells, size, state, _IN_FRONTIER)
    nodes, count = 0, 1
    while count:
        state, cell, count = take_any(frontier, count, state)
        state, to_tree = pick(state, flagged_sides(cells, cell, steps[S]))
        cells[cell] = _IN_TREE | to_tree
        note("node", cell)
        if to_tree:  # the root has none
            note("wall", cell + steps[to_tree], cell)
        for side in SIDES:
            count = _add_if_unseen(cells, frontier, count, cell + steps[side])
        nodes += 1
        if poll(flag, nodes):
            return STOPPED
    return nodes


@solver("carve", "prim", random=True, unit="cell carved")
def prim(problem: Carve, budget: Budget, seed: int) -> Result:
    """Grow from random frontier cells: radial, with the most dead ends."""
    grid = filled(problem, _UNSEEN, budget, extra_bytes=4)
    nodes = _carve(grid.cells, len(grid.cells), grid.steps, grid.per_cell(), seed, budget.flag)
    return carved(problem, grid, nodes)
