"""networkx. Building its graph, random weights included, is not timed, nor is freeing it."""

import numpy as np

from solverlab.solvers.interface import Result
from solverlab.solvers.maze.problems import Carve, Route
from solverlab.solvers.problem import Problem
from solverlab.solvers.registry import solver
from solverlab.solvers.runtime.budget import Budget
from solverlab.solvers.runtime.clock import untimed

from ... import peers
from . import graphs as graphs

_BEYOND_GOALS = -1  # a vertex next to every goal, so that one search finds the nearest


def _limits(problem: Problem) -> str | None:
    return peers.missing("networkx")


@solver("carve", "networkx:kruskal", limits=_limits, random=True)
def kruskal(problem: Carve, budget: Budget, seed: int) -> Result:
    """networkx's Kruskal on randomly weighted walls, in Python."""
    with untimed():
        import networkx

        lower, higher = graphs.walls(problem)
        weights = np.random.default_rng(seed).random(len(lower)).tolist()
        graph = networkx.Graph()
        graph.add_weighted_edges_from(zip(lower.tolist(), higher.tolist(), weights, strict=True))
    tree = list(networkx.minimum_spanning_edges(graph, algorithm="kruskal", data=False))
    with untimed():
        graph.clear()
        return Result(answer=graphs.maze_of(problem, *np.array(tree, int).reshape(-1, 2).T))


@solver("route", "networkx:bidirectional", limits=_limits)
def bidirectional(problem: Route, budget: Budget, seed: int) -> Result:
    """networkx's breadth-first search from both ends, in Python."""
    with untimed():
        import networkx

        lower, higher = graphs.passages(problem)
        start = graphs.vertex(problem, problem.entry)
        graph = networkx.Graph()
        graph.add_node(start)
        graph.add_edges_from(zip(lower.tolist(), higher.tolist(), strict=True))
        graph.add_edges_from((graphs.vertex(problem, g), _BEYOND_GOALS) for g in problem.goals)
    try:
        way = networkx.bidirectional_shortest_path(graph, start, _BEYOND_GOALS)
    except networkx.NetworkXNoPath:
        way = None
    with untimed():
        graph.clear()
        return Result(answer=graphs.cells_along(problem, way[:-1])) if way else Result("impossible")
