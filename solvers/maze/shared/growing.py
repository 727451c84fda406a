"""What the carvers that grow one tree share.

A cell starts FREE. When it joins the tree, its byte becomes the side that leads to its parent,
so a passage costs one store.
"""

from ...core.jit import jit
from ...core.rng import below
from ...core.trace import note
from ...interface import Result
from ..problems import Carve
from ..sides import E, N, S, W
from .grid import STOPPED, Cell, Cells, Grid, Rng, Sides, Steps, opposite, packed, pick_step

FREE = 0xF0
NO_PARENT = 0


@jit
def flagged_sides(cells: Cells, cell: Cell, stride: int) -> Sides:
    """The sides whose neighbour has its high four bits set, as a FREE cell has."""
    rows_below = cells[stride:]  # worked out once, where a sum would be at every step
    upright = cells[cell - stride] & (N << 4) | rows_below[cell] & (S << 4)
    level = cells[cell + 1] & (E << 4) | cells[cell - 1] & (W << 4)
    return (upright | level) >> 4


@jit(inline=True)
def plant(cells: Cells, size: int, state: Rng, mark: int) -> tuple[Rng, Cell]:
    """Mark the tree's root: any cell that is neither a guard nor in the "42"."""
    while True:
        state, cell = below(state, size)
        if cells[cell]:
            cells[cell] = mark
            return state, cell


@jit(inline=True)
def grow(cells: Cells, steps: Steps, cell: Cell, free: Sides, state: Rng) -> tuple[Rng, Cell]:
    """Open one of a cell's `free` sides. Returns the next state and the tree's new cell."""
    state, side, step = pick_step(state, free, steps)
    cells[cell + step] = opposite(side)
    note("wall", cell, cell + step)
    return state, cell + step


def cell_count(problem: Carve) -> int:
    """How many cells the tree must span."""
    return problem.size - len(problem.pattern)


def carved(problem: Carve, grid: Grid, nodes: int) -> Result:
    if nodes == STOPPED:
        return Result("timeout")
    return Result(answer=packed(problem, grid), nodes=nodes)
