"""The dfs carver in plain Python, to show what compiling buys. It makes the same maze."""

from solverlab.solvers.interface import Result
from solverlab.solvers.maze.problems import Carve
from solverlab.solvers.maze.shared.grid import PICKS, filled
from solverlab.solvers.maze.shared.growing import FREE, carved
from solverlab.solvers.maze.sides import E, N, S, W
from solverlab.solvers.registry import solver
from solverlab.solvers.runtime.budget import Budget

_WORD = 2**64 - 1
_OPPOSITE = {N: S, E: W, S: N, W: E}


def _below(state: int, bound: int) -> tuple[int, int]:
    """`solvers.core.rng.below`."""
    while True:
        word = state = (state + 0x9E3779B97F4A7C15) & _WORD
        word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9 & _WORD
        word = (word ^ word >> 27) * 0x94D049BB133111EB & _WORD
        product = (word ^ word >> 31) * bound
        if product & _WORD >= bound or product & _WORD >= 2**64 % bound:
            return state, product >> 64


def _carve(cells: bytearray, steps: list[int], state: int, budget: Budget) -> int:
    stride, picks, cell = steps[S], PICKS.tolist(), 0
    while not cells[cell]:
        state, cell = _below(state, len(cells))
    cells[cell] = 0
    nodes, stack = 1, []
    while True:
        upright = cells[cell - stride] & 0x10 | cells[cell + stride] & 0x40
        free = (upright | cells[cell + 1] & 0x20 | cells[cell - 1] & 0x80) >> 4
        if free:
            if free & (free - 1):
                stack.append(cell)
            state, lot = _below(state, 12)
            side = picks[16 * lot + free]
            cell += steps[side]
            cells[cell] = _OPPOSITE[side]
            nodes += 1
            if not nodes & 4095 and budget.expired:
                return -1
        elif stack:
            cell = stack.pop()
        else:
            return nodes


@solver("carve", "python:dfs", random=True, unit="cell carved")
def dfs(problem: Carve, budget: Budget, seed: int) -> Result:
    """Our depth-first carver, line for line in plain Python."""
    grid = filled(problem, FREE, budget, extra_bytes=16)
    cells = bytearray(grid.cells.data)
    nodes = _carve(cells, grid.steps.tolist(), seed, budget)
    grid.cells[:] = memoryview(cells)
    return carved(problem, grid, nodes)
