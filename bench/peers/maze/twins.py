"""The maze's kernels in C, and one in plain Python, which shows what compiling buys.

Each twin searches node for node as its kernel does, under the same wrapper.
"""

from typing import Any

import numpy as np

from solverlab.solvers.interface import Result
from solverlab.solvers.maze.carve.kruskal import AHEAD
from solverlab.solvers.maze.problems import Carve, Route
from solverlab.solvers.maze.route.bfs import search_with_queue
from solverlab.solvers.maze.shared.grid import PICKS, filled
from solverlab.solvers.maze.shared.growing import FREE, carved
from solverlab.solvers.maze.shared.trail import MARKED, ONWARD
from solverlab.solvers.maze.sides import E, N, S, W
from solverlab.solvers.problem import Problem
from solverlab.solvers.registry import solver
from solverlab.solvers.runtime.budget import Budget

from .. import native

_SOURCE = "maze/twins.c"
_WORD = 2**64 - 1
_OPPOSITE = {N: S, E: W, S: N, W: E}


def _limits(problem: Problem) -> str | None:
    return native.no_compiler()


@solver("carve", "c:dfs", limits=_limits, random=True, unit="cell carved")
@native.fastest_on("carve", width=500)
def dfs(problem: Carve, budget: Budget, seed: int) -> Result:
    """Our depth-first carver, written in C."""
    grid = filled(problem, FREE, budget, extra_bytes=4)
    arguments = grid.cells, len(grid.cells), grid.steps, grid.per_cell(), seed, budget.flag
    return carved(problem, grid, native.call(_SOURCE, "dfs", *arguments, PICKS))


@solver("carve", "c:kruskal", limits=_limits, random=True, unit="wall tried")
@native.fastest_on("carve", width=300)
def kruskal(problem: Carve, budget: Budget, seed: int) -> Result:
    """Our Kruskal's algorithm, written in C."""
    grid = filled(problem, FREE, budget, extra_bytes=12)
    size = len(grid.cells)
    walls, parent = np.empty(2 * problem.size + AHEAD, np.uint32), np.arange(size, dtype=np.uint32)
    arguments = grid.cells, size, grid.stride, walls, parent, seed, budget.flag
    return carved(problem, grid, native.call(_SOURCE, "kruskal", *arguments))


@solver("route", "c:bfs", limits=_limits, unit="move tried")
@native.fastest_on("route", width=600, braider="pacman")
def bfs(problem: Route, budget: Budget, seed: int) -> Result:
    """Our breadth-first search, written in C."""
    ends = np.empty(2, np.int64)

    def search(*arguments: Any) -> tuple[int, int, int]:
        goal = native.call(_SOURCE, "bfs", *arguments, MARKED, ONWARD, ends)
        return goal, ends.item(0), ends.item(1)

    return search_with_queue(problem, budget, search)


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
def dfs_in_python(problem: Carve, budget: Budget, seed: int) -> Result:
    """Our depth-first carver, line for line in plain Python."""
    grid = filled(problem, FREE, budget, extra_bytes=16)
    cells = bytearray(grid.cells.data)
    nodes = _carve(cells, grid.steps.tolist(), seed, budget)
    grid.cells[:] = memoryview(cells)
    return carved(problem, grid, nodes)
