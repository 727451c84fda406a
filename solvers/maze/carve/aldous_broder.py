"""The Aldous-Broder algorithm: one random walk, which makes every perfect maze equally likely.

Walk at random, and open the wall through which each cell is first entered. The walk must cover the
grid, which takes about n log² n steps, and n² in a thin one. A node is a step, one that bumps into
the border included.
"""

from ...core.jit import jit
from ...core.stop import Flag, poll
from ...core.types import Bits, I64s, U8s
from ...interface import Result
from ...registry import solver
from ...runtime.budget import Budget
from ..problems import Carve
from ..shared.grid import filled, opposite
from ..shared.growing import FREE, carved, cell_count, random_cell
from ..shared.walking import NO_SPARE, ROOT, random_side


@jit
def _carve(cells: U8s, size: int, steps: I64s, left: int, state: Bits, flag: Flag) -> int:
    state, cell = random_cell(state, cells, size)
    cells[cell] = ROOT
    nodes, spare = 0, NO_SPARE
    while left:
        state, spare, side = random_side(state, spare)
        other = cell + steps[side]
        if cells[other]:
            cell = other
            if cells[cell] == FREE:
                cells[cell] = opposite(side)
                left -= 1
        nodes += 1
        if poll(flag, nodes):
            return -1
    return nodes


@solver("carve", "aldous-broder", random=True)
def aldous_broder(problem: Carve, budget: Budget, seed: int) -> Result:
    """One random walk over every cell: uniform like wilson, but slow."""
    grid = filled(problem, FREE, budget)
    left = cell_count(problem) - 1
    nodes = _carve(grid.cells, len(grid.cells), grid.steps, left, seed, budget.flag)
    return carved(problem, grid, nodes)
