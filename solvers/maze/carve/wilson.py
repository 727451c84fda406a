"""Wilson's algorithm: loop-erased random walks, which make every perfect maze equally likely.

Walk at random from a cell until the tree is met, noting in each cell the side by which it was last
left. Following those notes from the start skips every loop, and that path joins the tree. Expected
time n log n. A node is a step of a walk, one that bumps into the border included.
"""

from ...core.jit import jit
from ...core.stop import Flag, poll
from ...core.trace import note
from ...interface import Result
from ...registry import solver
from ...runtime.budget import Budget
from ..problems import Carve
from ..shared.grid import STOPPED, Cell, Cells, Rng, Side, Steps, filled
from ..shared.growing import FREE, carved, plant
from ..shared.walking import NO_SPARE, ROOT, can_enter, random_side
from ..sides import ALL_WALLS


@jit
def _is_outside_tree(cells: Cells, cell: Cell) -> bool:
    """Is it FREE, with or without the side by which a walk left it?"""
    return cells[cell] >= FREE


@jit
def _join_tree(cells: Cells, cell: Cell) -> Side:
    """The side by which a walk last left the cell now leads to its parent. Returns it."""
    cells[cell] &= ALL_WALLS
    return cells[cell]


@jit
def _carve(cells: Cells, size: int, steps: Steps, state: Rng, flag: Flag) -> int:
    state, _ = plant(cells, size, state, ROOT)
    nodes, spare = 0, NO_SPARE
    for start in range(size):
        cell = start
        while _is_outside_tree(cells, cell):
            state, spare, side = random_side(state, spare)
            cells[cell] = FREE | side
            if can_enter(cells, cell + steps[side]):
                cell += steps[side]
            nodes += 1
            note("node", cell)
            if poll(flag, nodes):
                return STOPPED
        cell = start
        while _is_outside_tree(cells, cell):
            parent = cell + steps[_join_tree(cells, cell)]
            note("wall", cell, parent)
            cell = parent
    return nodes


@solver("carve", "wilson", random=True, unit="random step")
def wilson(problem: Carve, budget: Budget, seed: int) -> Result:
    """Loop-erased random walks: every maze is equally likely."""
    grid = filled(problem, FREE, budget)
    nodes = _carve(grid.cells, len(grid.cells), grid.steps, seed, budget.flag)
    return carved(problem, grid, nodes)
