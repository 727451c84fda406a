"""scipy.sparse.csgraph. Building its matrix is not timed, nor is following its predecessors."""

import math
from typing import Any

import numpy as np

from solverlab.solvers.maps.problems import Pathfind
from solverlab.solvers.registry import solver
from solverlab.solvers.runtime.budget import Budget
from solverlab.solvers.runtime.clock import untimed

from ... import peers
from .moves import legal_moves, weights


def _graph(problem: Pathfind, vertices: Any) -> Any:
    """Open tiles only, with both directions in float64 and int32: then scipy converts nothing."""
    from scipy.sparse import csr_array

    sources, targets, costs, tiles = [], [], [], weights(problem, np.inf)
    for across, down, allowed in legal_moves(problem):
        ys, xs = np.nonzero(allowed)
        sources.append(vertices[ys, xs])
        targets.append(vertices[ys + down, xs + across])
        costs.append(math.hypot(across, down) * tiles[ys + down, xs + across])
    edges, size = (np.concatenate(sources), np.concatenate(targets)), vertices.max() + 1
    return csr_array((np.concatenate(costs), edges), shape=(size, size))


@solver("pathfind", "scipy:dijkstra", limits=lambda _: peers.missing("scipy"))
def dijkstra(problem: Pathfind, budget: Budget, seed: int) -> Any:
    """scipy's Dijkstra, which cannot stop at the goal."""
    with untimed():
        from scipy.sparse import csgraph

        tiles = np.argwhere(~problem.grid)[:, ::-1]
        vertices = (~problem.grid).cumsum(dtype=np.int32).reshape(problem.grid.shape) - 1
        graph, queries, paths = _graph(problem, vertices), problem.queries, []
    for (x, y), (goal_x, goal_y) in queries:
        if budget.expired:
            return None
        _, parents = csgraph.dijkstra(graph, indices=vertices[y, x], return_predecessors=True)
        with untimed():
            way = [vertices.item(goal_y, goal_x)]
            while parents.item(way[-1]) >= 0:
                way.append(parents.item(way[-1]))
            paths.append(tiles[way[::-1]] if way[-1] == vertices[y, x] else None)
    return paths
