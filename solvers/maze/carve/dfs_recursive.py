"""Depth-first carving by recursion. It makes the same maze as `dfs` for a seed.

The call stack holds the walk, which can be as long as the maze has cells, so the size is limited.
Linear time; a node is a cell.
"""

from ...core.jit import jit
from ...core.types import Bits, I64s, U8s
from ...interface import Result
from ...registry import solver
from ...runtime.budget import Budget
from ..problems import Carve
from ..shared.grid import filled
from ..shared.growing import FREE, carved, cell_count, flagged_sides, grow, random_cell
from ..sides import S

MAX_CELLS = 64 * 64  # at about 100 bytes a call, this fits the 512 KiB of a macOS thread


@jit
def _visit(cells: U8s, steps: I64s, cell: int, state: Bits) -> Bits:
    while True:
        free = flagged_sides(cells, cell, steps[S])
        if not free:
            return state
        state, child = grow(cells, steps, cell, free, state)
        state = _visit(cells, steps, child, state)


@jit
def _carve(cells: U8s, size: int, steps: I64s, state: Bits) -> None:
    state, cell = random_cell(state, cells, size)
    cells[cell] = 0
    _visit(cells, steps, cell, state)


def _limits(problem: Carve) -> str | None:
    if problem.size > MAX_CELLS:
        return f"the call stack holds at most {MAX_CELLS:,} cells; dfs makes the same maze"
    return None


@solver("carve", "dfs-recursive", limits=_limits, random=True)
def dfs_recursive(problem: Carve, budget: Budget, seed: int) -> Result:
    """The same maze as dfs, by recursion."""
    grid = filled(problem, FREE, budget)
    _carve(grid.cells, len(grid.cells), grid.steps, seed)
    return carved(problem, grid, cell_count(problem))
