"""Our `Map`, and the libraries that give a whole field of distances as it does.

Preparing the map is not timed, nor is reading a path off a field.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from solverlab.solvers.maps.kept import Map
from solverlab.solvers.maps.problems import Pathfind
from solverlab.solvers.registry import solver
from solverlab.solvers.runtime.budget import Budget
from solverlab.solvers.runtime.clock import untimed

from .moves import four_way_limits, weights


def _downhill(problem: Pathfind, budget: Budget, field_from: Callable[[int, int], Any]) -> Any:
    paths: list[Any] = []
    for start, goal in (query for query in problem.queries if not budget.expired):
        field = field_from(*start)
        with untimed():
            heights, way = np.pad(field.astype(float), 1, constant_values=np.inf), [goal]
            while way[-1] != start and heights[goal[1] + 1, goal[0] + 1] < 2**31 - 1:
                x, y = way[-1]
                around = (x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)
                way.append(min(around, key=lambda at: heights[at[1] + 1, at[0] + 1]))
            paths.append(way[::-1] if way[-1] == start else None)
    return paths


@solver("pathfind", "solverlab:map")
def path(problem: Pathfind, budget: Budget, seed: int) -> Any:
    """Our `Map.path`, called once for each query."""
    with untimed():
        kept, queries = Map(problem.grid, problem.costs, problem.moves), problem.queries
    return [kept.path(start, goal) for start, goal in queries if not budget.expired]


@solver("pathfind", "solverlab:field", limits=four_way_limits("numpy"))
def field(problem: Pathfind, budget: Budget, seed: int) -> Any:
    """Our `Map.distances`."""
    with untimed():
        kept = Map(problem.grid, problem.costs, problem.moves)
    return _downhill(problem, budget, lambda x, y: kept.distances((x, y)))


@solver("pathfind", "tcod:field", limits=four_way_limits("tcod"))
def dijkstra2d(problem: Pathfind, budget: Budget, seed: int) -> Any:
    """python-tcod's `dijkstra2d`."""
    with untimed():
        import tcod.path

        costs = weights(problem, wall=0).astype(np.int8)

    def field_from(x: int, y: int) -> Any:
        field = tcod.path.maxarray(costs.shape, np.int32)
        field[y, x] = 0
        return tcod.path.dijkstra2d(field, costs, 1, None, out=field)

    return _downhill(problem, budget, field_from)


@solver("pathfind", "skimage:field", limits=four_way_limits("skimage"))
def mcp(problem: Pathfind, budget: Budget, seed: int) -> Any:
    """scikit-image's `MCP.find_costs`."""
    with untimed():
        from skimage.graph import MCP

        finder = MCP(weights(problem, wall=np.inf), fully_connected=False)
    return _downhill(problem, budget, lambda x, y: finder.find_costs([(y, x)])[0])
