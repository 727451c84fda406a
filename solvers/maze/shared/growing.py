"""What the carvers that grow one tree share.

A cell starts FREE. When it joins the tree, its byte becomes the side that leads to its parent,
so a passage costs one store.
"""

from ...core.jit import jit
from ...core.rng import below
from ...core.types import Bits, I64s, U8s
from ...interface import Result
from ..problems import Carve
from ..sides import E, N, S, W
from .grid import Grid, opposite, packed, pick_step

FREE = 0xF0


@jit
def flagged_sides(cells: U8s, cell: int, stride: int) -> int:
    """The sides whose neighbour has its high four bits set, as a FREE cell has."""
    upright = cells[cell - stride] & (N << 4) | cells[cell + stride] & (S << 4)
    level = cells[cell + 1] & (E << 4) | cells[cell - 1] & (W << 4)
    return (upright | level) >> 4


@jit(inline=True)
def grow(cells: U8s, steps: I64s, cell: int, free: int, state: Bits) -> tuple[Bits, int]:
    """Open one of a cell's `free` sides. Returns the next state and the tree's new cell."""
    state, side, step = pick_step(state, free, steps)
    cells[cell + step] = opposite(side)
    return state, cell + step


@jit
def random_cell(state: Bits, cells: U8s, size: int) -> tuple[Bits, int]:
    """The next state, and any cell that is neither a guard nor in the "42"."""
    while True:
        state, cell = below(state, size)
        if cells[cell]:
            return state, cell


def cell_count(problem: Carve) -> int:
    """How many cells the tree must span."""
    return problem.size - len(problem.pattern)


def carved(problem: Carve, grid: Grid, nodes: int) -> Result:
    """The result of a kernel, which returns -1 for its nodes when it was stopped."""
    return Result(answer=packed(problem, grid), nodes=nodes) if nodes >= 0 else Result("timeout")
