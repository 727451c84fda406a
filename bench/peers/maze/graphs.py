"""A maze as a graph library sees it: cell x,y is the vertex y * width + x."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from solverlab.solvers.core.planes import from_grid, to_grid
from solverlab.solvers.maze.maze import Maze, from_planes, planes_of
from solverlab.solvers.maze.problems import Carve, Route
from solverlab.solvers.maze.sides import Cell

Edges = tuple[NDArray[np.int32], NDArray[np.int32]]  # the lower vertex of each, and the higher


def vertex(problem: Route, cell: Cell) -> int:
    return cell[1] * problem.width + cell[0]


def walls(problem: Carve) -> Edges:
    """Every wall that may be opened."""
    free = np.ones((problem.height, problem.width), bool)
    for x, y in problem.pattern:
        free[y, x] = False
    east, south = np.zeros_like(free), np.zeros_like(free)
    east[:, :-1], south[:-1] = free[:, :-1] & free[:, 1:], free[:-1] & free[1:]
    return _edges(east, south)


def passages(problem: Route) -> Edges:
    return _edges(*(to_grid(plane, problem.width) for plane in planes_of(problem.maze)))


def maze_of(problem: Carve, first: Any, second: Any) -> Maze:
    """The maze with a passage between each pair of vertices."""
    lower, is_down = np.minimum(first, second), abs(first - second) == problem.width
    opened = np.zeros((2, problem.size), np.uint8)
    opened[is_down.astype(int), lower] = 1
    east, south = map(from_grid, opened.reshape(2, problem.height, problem.width))
    return from_planes(problem.width, east, south, problem.pattern)


def cells_along(problem: Route, vertices: Iterable[int]) -> list[Cell]:
    return [(vertex % problem.width, vertex // problem.width) for vertex in vertices]


def _edges(east: Any, south: Any) -> Edges:
    across, down = (np.flatnonzero(plane).astype(np.int32) for plane in (east, south))
    return np.concatenate([across, down]), np.concatenate([across + 1, down + east.shape[1]])
