"""mazelib, whose mazes are (2H + 1, 2W + 1) arrays with 1 for a wall."""

import importlib
from typing import Any

import numpy as np

from solverlab.solvers.interface import Result
from solverlab.solvers.maze.drawing.scene import FLOOR, Scene
from solverlab.solvers.maze.problems import Carve, Route
from solverlab.solvers.maze.shared.trail import has_loops
from solverlab.solvers.maze.sides import E, N, S, W
from solverlab.solvers.registry import solver
from solverlab.solvers.runtime.budget import Budget
from solverlab.solvers.runtime.clock import untimed

from ... import peers


def _carve_limits(problem: Carve) -> str | None:
    if problem.pattern or min(problem.width, problem.height) < 3:
        return 'mazelib makes mazes from 3x3 up, with no "42"'
    return peers.missing("mazelib")


def _generate(name: str, problem: Carve, seed: int) -> Any:
    with untimed():
        from mazelib import Maze

        generator = getattr(importlib.import_module(f"mazelib.generate.{name}"), name)
        maze = Maze(seed % 2**32)
        maze.generator = generator(problem.height, problem.width)
    maze.generate()
    with untimed():
        grid = np.asarray(maze.grid)
        upright = grid[:-1:2, 1::2] * N + grid[2::2, 1::2] * S
        return upright + grid[1::2, 2::2] * E + grid[1::2, :-1:2] * W


@solver("carve", "mazelib:dfs", limits=_carve_limits, random=True)
def dfs(problem: Carve, budget: Budget, seed: int) -> Any:
    """mazelib's depth-first carver, in Python."""
    return _generate("BacktrackingGenerator", problem, seed)


@solver("carve", "mazelib:prim", limits=_carve_limits, random=True)
def prim(problem: Carve, budget: Budget, seed: int) -> Any:
    """mazelib's version of Prim's algorithm, in Python."""
    return _generate("Prims", problem, seed)


@solver("carve", "mazelib:wilson", limits=_carve_limits, random=True)
def wilson(problem: Carve, budget: Budget, seed: int) -> Any:
    """mazelib's version of Wilson's algorithm, in Python."""
    # Its default, random starts, is much the quicker of its two ways to hunt for a start.
    return _generate("Wilsons", problem, seed)


def _route_limits(problem: Route) -> str | None:
    if has_loops(problem) or len(problem.goals) > 1:
        return "mazelib follows every route apart, so it needs a perfect maze with one exit"
    if problem.height < 3 or (problem.entry[1], problem.exit[1]) != (0, problem.height - 1):
        return "mazelib's doors are in the outer wall: the entry at the top, the exit at the bottom"
    return peers.missing("mazelib")


@solver("route", "mazelib:bfs", limits=_route_limits)
def bfs(problem: Route, budget: Budget, seed: int) -> Result:
    """mazelib's breadth-first search over whole routes, in Python."""
    with untimed():
        from mazelib.solve.ShortestPath import ShortestPath

        grid = (Scene(problem.maze).tiles() != FLOOR).astype(np.int8)
        start, end = (0, 2 * problem.entry[0] + 1), (2 * problem.height, 2 * problem.exit[0] + 1)
        if not problem.maze.passages(problem.entry):
            return Result("gave-up", message="mazelib refuses an entry with no passage")
    found = ShortestPath().solve(grid, start, end)
    with untimed():
        if not found:
            return Result("gave-up")
        inner = [(column // 2, row // 2) for row, column in found[0] if row & column & 1]
        return Result(answer=list(dict.fromkeys([problem.entry, *inner, problem.exit])))
