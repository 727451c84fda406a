"""The Aldous-Broder algorithm: one random walk, which makes every perfect maze equally likely.

Walk at random, and open the wall through which each cell is first entered. The walk must cover the
grid, which takes about n log² n steps, and n² in a thin one. A node is a step, one that bumps into
the border included.
"""

from ...core.jit import jit
from ...core.stop import Flag, poll
from ...core.trace import note
from ...interface import Result
from ...registry import solver
from ...runtime.budget import Budget
from ..problems import Carve
from ..shared.grid import STOPPED, Cells, Rng, Steps, filled, opposite
from ..shared.growing import FREE, carved, cell_count, plant
from ..shared.walking import NO_SPARE, ROOT, can_enter, random_side


@jit
def _carve(cells: Cells, size: int, steps: Steps, left: int, state: Rng, flag: Flag) -> int:
    state, cell = plant(cells, size, state, ROOT)
    nodes, spare, side = 0, NO_SPARE, 0
    for _ in range(left):
        while cells[cell] != FREE:
            state, spare, side = random_side(state, spare)
            if can_enter(cells, cell + steps[side]):
                cell += steps[side]
            nodes += 1
            note("node", cell)
            if poll(flag, nodes):
                return STOPPED
        cells[cell] = opposite(side)
        note("wall", cell - steps[side], cell)
    return nodes


@solver("carve", "aldous-broder", random=True, unit="random step")
def aldous_broder(problem: Carve, budget: Budget, seed: int) -> Result:
    """One random walk over every cell: all mazes are equally likely, but it is slow."""
    grid = filled(problem, FREE, budget)
    left = cell_count(problem) - 1
    nodes = _carve(grid.cells, len(grid.cells), grid.steps, left, seed, budget.flag)
    return carved(problem, grid, nodes)
