"""Wilson's algorithm: loop-erased random walks, which make every perfect maze equally likely.

Walk at random from a cell until the tree is met, noting in each cell the side by which it was last
left. Following those notes from the start skips every loop, and that path joins the tree. Expected
time n log n. A node is a step of a walk, one that bumps into the border included.
"""

from ...core.jit import jit
from ...core.stop import Flag, poll
from ...core.types import Bits, I64s, U8s
from ...interface import Result
from ...registry import solver
from ...runtime.budget import Budget
from ..problems import Carve
from ..shared.grid import filled
from ..shared.growing import FREE, carved, random_cell
from ..shared.walking import NO_SPARE, ROOT, random_side
from ..sides import ALL_WALLS


@jit
def _carve(cells: U8s, size: int, steps: I64s, state: Bits, flag: Flag) -> int:
    state, root = random_cell(state, cells, size)
    cells[root] = ROOT
    nodes, spare = 0, NO_SPARE
    for start in range(size):
        cell = start
        while cells[cell] >= FREE:
            state, spare, side = random_side(state, spare)
            cells[cell] = FREE | side
            if cells[cell + steps[side]]:
                cell += steps[side]
            nodes += 1
            if poll(flag, nodes):
                return -1
        cell = start
        while cells[cell] >= FREE:
            cells[cell] &= ALL_WALLS
            cell += steps[cells[cell]]
    return nodes


@solver("carve", "wilson", random=True)
def wilson(problem: Carve, budget: Budget, seed: int) -> Result:
    """Loop-erased random walks: every maze is equally likely."""
    grid = filled(problem, FREE, budget)
    nodes = _carve(grid.cells, len(grid.cells), grid.steps, seed, budget.flag)
    return carved(problem, grid, nodes)
