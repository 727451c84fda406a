"""Hunt and kill: a depth-first walk that never goes back.

When the walk is stuck, hunt in reading order for a free cell beside the tree, join it, and walk on
from there. The tree starts at the first cell and each hunt resumes at the first free one, so the
time is linear, not quadratic. A node is a cell.
"""

from ...core.jit import jit
from ...core.stop import Flag, poll
from ...core.trace import note
from ...interface import Result
from ...registry import solver
from ...runtime.budget import Budget
from ..problems import Carve
from ..shared.grid import STOPPED, Cell, Cells, Rng, Sides, Steps, filled, pick
from ..shared.growing import FREE, carved, cell_count, flagged_sides, grow
from ..sides import ALL_WALLS, SIDES, N, S


@jit(inline=True)
def _tree_sides(cells: Cells, steps: Steps, cell: Cell) -> Sides:
    """The sides whose neighbour is in the tree, as it has a side that leads to its parent."""
    sides = 0
    for side in SIDES:
        sides |= side * (cells[cell + steps[side]] & ALL_WALLS != 0)
    return sides


@jit(inline=True)
def _next_free(cells: Cells, cell: Cell) -> Cell:
    while cells[cell] != FREE:
        cell += 1
    return cell


@jit(inline=True)
def _hunt(cells: Cells, steps: Steps, cell: Cell) -> Cell:
    """The next free cell beside the tree. Only behind the "42" is that not the first free one."""
    while not (cells[cell] == FREE and _tree_sides(cells, steps, cell)):
        cell += 1
    return cell


@jit
def _carve(cells: Cells, steps: Steps, count: int, state: Rng, flag: Flag) -> int:
    stride = steps[S]
    cell = first_free = _next_free(cells, 0)
    cells[cell] = N  # it is in the top row, where packing ignores this side
    note("node", cell)
    for nodes in range(1, count):
        free = flagged_sides(cells, cell, stride)
        if free:
            state, cell = grow(cells, steps, cell, free, state)
        else:
            first_free = _next_free(cells, first_free)
            cell = _hunt(cells, steps, first_free)
            state, to_tree = pick(state, _tree_sides(cells, steps, cell))
            cells[cell] = to_tree
            note("wall", cell + steps[to_tree], cell)
        note("node", cell)
        if poll(flag, nodes):
            return STOPPED
    return count


@solver("carve", "hunt-and-kill", random=True, unit="cell carved")
def hunt_and_kill(problem: Carve, budget: Budget, seed: int) -> Result:
    """Walk until stuck, then scan for a new start: long corridors."""
    grid = filled(problem, FREE, budget)
    nodes = _carve(grid.cells, grid.steps, cell_count(problem), seed, budget.flag)
    return carved(problem, grid, nodes)
