"""Depth-first carving, the "recursive backtracker", with a stack of its own.

Walk to a random free neighbour until there is none, then go back to the last cell that still had
a choice. It makes long winding corridors and few dead ends. Linear time; a node is a cell.
"""

from ...core.jit import jit
from ...core.stop import Flag, poll
from ...core.types import Bits, I64s, U8s, U32s
from ...interface import Result
from ...registry import solver
from ...runtime.budget import Budget
from ..problems import Carve
from ..shared.grid import filled
from ..shared.growing import FREE, carved, flagged_sides, grow, random_cell
from ..sides import S


@jit
def _carve(cells: U8s, size: int, steps: I64s, stack: U32s, state: Bits, flag: Flag) -> int:
    stride = steps[S]
    state, cell = random_cell(state, cells, size)
    cells[cell] = 0
    nodes, depth = 1, 0
    while True:
        free = flagged_sides(cells, cell, stride)
        if free:
            stack[depth] = cell
            depth += free & (free - 1) != 0  # with one way out, it is not worth coming back to
            state, cell = grow(cells, steps, cell, free, state)
            nodes += 1
            if poll(flag, nodes):
                return -1
        elif depth:
            depth -= 1
            cell = stack[depth]
        else:
            return nodes


@solver("carve", "dfs", random=True)
def dfs(problem: Carve, budget: Budget, seed: int) -> Result:
    """Depth-first walk with its own stack: long, winding corridors."""
    grid = filled(problem, FREE, budget, extra_bytes=4)
    nodes = _carve(grid.cells, len(grid.cells), grid.steps, grid.per_cell(), seed, budget.flag)
    return carved(problem, grid, nodes)
