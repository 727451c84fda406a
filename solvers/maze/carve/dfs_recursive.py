"""Depth-first carving by recursion. It makes the same maze as `dfs` for a seed.

The call stack holds the walk, which can be as long as the maze has cells, so the size is limited.
Linear time; a node is a cell.
"""

from ...core.jit import jit
from ...core.trace import note
from ...interface import Result
from ...registry import solver
from ...runtime.budget import Budget
from ..problems import Carve
from ..shared.grid import Cell, Cells, Rng, Steps, filled
from ..shared.growing import FREE, NO_PARENT, carved, cell_count, flagged_sides, grow, plant
from ..sides import S

MAX_CELLS = 64 * 64  # at about 100 bytes a call, this fits the 512 KiB of a macOS thread


@jit
def _visit(cells: Cells, steps: Steps, cell: Cell, state: Rng) -> Rng:
    note("node", cell)
    while True:
        free = flagged_sides(cells, cell, steps[S])
        if not free:
            note("backtrack", cell)
            return state
        state, child = grow(cells, steps, cell, free, state)
        state = _visit(cells, steps, child, state)


@jit
def _carve(cells: Cells, size: int, steps: Steps, state: Rng) -> None:
    state, root = plant(cells, size, state, NO_PARENT)
    _visit(cells, steps, root, state)


def _limits(problem: Carve) -> str | None:
    if problem.size > MAX_CELLS:
        return f"the call stack holds at most {MAX_CELLS:,} cells; dfs makes the same maze"
    return None


@solver("carve", "dfs-recursive", limits=_limits, random=True, unit="cell carved")
def dfs_recursive(problem: Carve, budget: Budget, seed: int) -> Result:
    """Depth-first walk by recursion: the same maze as dfs, on the call stack."""
    grid = filled(problem, FREE, budget)
    _carve(grid.cells, len(grid.cells), grid.steps, seed)
    return carved(problem, grid, cell_count(problem))
