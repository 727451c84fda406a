"""C twins of the maze kernels. They share the kernels' grid, and the way in and out of it."""

from typing import Any

import numpy as np

from solverlab.solvers.interface import Result
from solverlab.solvers.maze.carve.kruskal import AHEAD
from solverlab.solvers.maze.problems import Carve, Route
from solverlab.solvers.maze.route.bfs import search_with_queue
from solverlab.solvers.maze.shared.grid import PICKS, filled
from solverlab.solvers.maze.shared.growing import FREE, carved
from solverlab.solvers.maze.shared.trail import MARKED, ONWARD
from solverlab.solvers.problem import Problem
from solverlab.solvers.registry import solver
from solverlab.solvers.runtime.budget import Budget

from .. import native

_SOURCE = "maze/twins.c"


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
