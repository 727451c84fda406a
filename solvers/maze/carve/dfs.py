"""Depth-first carving, the "recursive backtracker", with a stack of its own.

Walk to a random free neighbour until there is none, then go back to the last cell that still had
a choice. It makes long winding corridors and few dead ends. Linear time; a node is a cell.
"""

from ...core.jit import jit
from ...core.stop import Flag, poll
from ...core.trace import TRACED, note
from ...core.types import U32s
from ...interface import Result
from ...registry import solver
from ...runtime.budget import Budget
from ..problems import Carve
from ..shared.grid import STOPPED, Cell, Cells, Rng, Sides, Steps, filled
from ..shared.growing import FREE, NO_PARENT, carved, flagged_sides, grow, plant
from ..sides import S


@jit(inline=True)
def _push_if_choice_is_left(stack: U32s, depth: int, cell: Cell, free: Sides) -> int:
    """A cell with one way out is not worth coming back to. Returns the stack's new depth."""
    stack[depth] = cell
    several = free & (free - 1) != 0
    return depth + several


@jit
def _note_retreat(cells: Cells, steps: Steps, cell: Cell, target: Cell) -> None:
    """For a trace: each cell on the way back, those that were never stacked too."""
    while cell != target:
        note("backtrack", cell)
        cell = target if cells[cell] == NO_PARENT else cell + steps[cells[cell]]


@jit
def _carve(cells: Cells, size: int, steps: Steps, stack: U32s, state: Rng, flag: Flag) -> int:
    state, cell = plant(cells, size, state, NO_PARENT)
    note("node", cell)
    stride, nodes, depth = steps[S], 1, 0
    while True:
        free = flagged_sides(cells, cell, stride)
        if free:
            depth = _push_if_choice_is_left(stack, depth, cell, free)
            state, cell = grow(cells, steps, cell, free, state)
            nodes += 1
            note("node", cell)
            if poll(flag, nodes):
                return STOPPED
            continue
        if TRACED:
            _note_retreat(cells, steps, cell, stack[depth - 1] if depth else 0)
        if not depth:
            return nodes
        depth -= 1
        cell = stack[depth]


@solver("carve", "dfs", random=True, unit="cell carved")
def dfs(problem: Carve, budget: Budget, seed: int) -> Result:
    """Depth-first walk with its own stack: long, winding corridors."""
    grid = filled(problem, FREE, budget, extra_bytes=4)
    nodes = _carve(grid.cells, len(grid.cells), grid.steps, grid.per_cell(), seed, budget.flag)
    return carved(problem, grid, nodes)
