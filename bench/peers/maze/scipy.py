"""scipy.sparse.csgraph. Building its matrix, random weights included, is not timed."""

import numpy as np

from solverlab.solvers.interface import Result
from solverlab.solvers.maze.problems import Carve, Route
from solverlab.solvers.problem import Problem
from solverlab.solvers.registry import solver
from solverlab.solvers.runtime.budget import Budget
from solverlab.solvers.runtime.clock import untimed

from ... import peers
from . import graphs as graphs


def _limits(problem: Problem) -> str | None:
    return peers.missing("scipy")


@solver("carve", "scipy:kruskal", limits=_limits, random=True)
def kruskal(problem: Carve, budget: Budget, seed: int) -> Result:
    """scipy's minimum spanning tree of randomly weighted walls."""
    with untimed():
        from scipy.sparse import csgraph, csr_array

        edges = graphs.walls(problem)
        weights = 1 + np.random.default_rng(seed).random(len(edges[0]))  # 0 would mean no edge
        graph = csr_array((weights, edges), shape=(problem.size, problem.size))
    tree = csgraph.minimum_spanning_tree(graph, overwrite=True)
    with untimed():
        return Result(answer=graphs.maze_of(problem, *tree.nonzero()))


@solver("route", "scipy:bfs", limits=_limits, unit="cell reached")
def bfs(problem: Route, budget: Budget, seed: int) -> Result:
    """scipy's breadth-first search, which cannot stop at the exit."""
    with untimed():
        from scipy.sparse import csgraph, csr_array

        lower, higher = graphs.passages(problem)
        # Both directions as a directed graph, in float64: then scipy converts nothing.
        edges = np.concatenate([lower, higher]), np.concatenate([higher, lower])
        graph = csr_array((np.ones(len(edges[0])), edges), shape=(problem.size, problem.size))
        start = graphs.vertex(problem, problem.entry)
    order, parents = csgraph.breadth_first_order(graph, start, directed=True)
    with untimed():
        reached = order[np.isin(order, [graphs.vertex(problem, goal) for goal in problem.goals])]
        if not len(reached):
            return Result("impossible", nodes=len(order))
        way = [int(reached[0])]
        while way[-1] != start:
            way.append(parents.item(way[-1]))
        return Result(answer=graphs.cells_along(problem, reversed(way)), nodes=len(order))
