"""Hunt and kill: a depth-first walk that never goes back.

When the walk is stuck, hunt in reading order for a free cell beside the tree, join it, and walk on
from there. The tree starts at the first cell and each hunt resumes at the first free one, so the
time is linear, not quadratic. A node is a cell.
"""

from ...core.jit import jit
from ...core.stop import Flag, poll
from ...core.types import Bits, I64s, U8s
from ...interface import Result
from ...registry import solver
from ...runtime.budget import Budget
from ..problems import Carve
from ..shared.grid import filled, pick
from ..shared.growing import FREE, carved, cell_count, flagged_sides, grow
from ..sides import SIDES, N, S


@jit(inline=True)
def _tree_sides(cells: U8s, steps: I64s, cell: int) -> int:
    sides = 0
    for side in SIDES:
        sides |= side * (cells[cell + steps[side]] & 0x0F != 0)
    return sides


@jit
def _carve(cells: U8s, steps: I64s, count: int, state: Bits, flag: Flag) -> int:
    stride, first_free = steps[S], 0
    while cells[first_free] != FREE:
        first_free += 1
    cell = first_free
    cells[cell] = N  # it is in the top row, where packing ignores this side
    for nodes in range(1, count):
        free = flagged_sides(cells, cell, stride)
        if free:
            state, cell = grow(cells, steps, cell, free, state)
        else:
            while cells[first_free] != FREE:
                first_free += 1
            cell = first_free
            while not (cells[cell] == FREE and _tree_sides(cells, steps, cell)):  # behind the "42"
                cell += 1
            state, cells[cell] = pick(state, _tree_sides(cells, steps, cell))
        if poll(flag, nodes):
            return -1
    return count


@solver("carve", "hunt-and-kill", random=True)
def hunt_and_kill(problem: Carve, budget: Budget, seed: int) -> Result:
    """Walk until stuck, then scan for a new start: long corridors."""
    grid = filled(problem, FREE, budget)
    nodes = _carve(grid.cells, grid.steps, cell_count(problem), seed, budget.flag)
    return carved(problem, grid, nodes)
