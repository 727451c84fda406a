"""python-tcod, which is C. Building its graph is not timed.

Its ready-made searches cut corners, so this one has a rule for each move. Its costs are whole
numbers, which must add up within 32 bits.
"""

from typing import Any

import numpy as np

from solverlab.solvers.maps.problems import Pathfind, cost_range
from solverlab.solvers.registry import solver
from solverlab.solvers.runtime.budget import Budget
from solverlab.solvers.runtime.clock import untimed

from ... import peers
from .moves import four_way_limits, legal_moves, weights

_STRAIGHT, _DIAGONAL = 2378, 3363  # a close fraction for the root of 2
MAX_TILES = 1024 * 1024


def _limits(problem: Pathfind) -> str | None:
    if problem.size > MAX_TILES:
        return f"its 32-bit costs are safe for at most {MAX_TILES:,} tiles"
    return four_way_limits("tcod")(problem) if cost_range(problem) else peers.missing("tcod")


@solver("pathfind", "tcod:astar", limits=_limits)
def astar(problem: Pathfind, budget: Budget, seed: int) -> Any:
    """python-tcod's A*."""
    with untimed():
        from tcod.path import CustomGraph, Pathfinder

        graph, cost = CustomGraph(problem.grid.shape), weights(problem, 0).astype(np.int8)
        straight, diagonal = (_STRAIGHT, _DIAGONAL) if problem.moves == 8 else (1, 2)
        for across, down, allowed in legal_moves(problem):
            if across and down:
                graph.add_edge((down, across), diagonal, cost=cost, condition=allowed)
            else:
                graph.add_edge((down, across), straight, cost=cost)
        graph.set_heuristic(cardinal=straight, diagonal=diagonal)
        finder, queries, paths = Pathfinder(graph), problem.queries, []
    for start, goal in queries:
        if budget.expired:
            return None
        finder.clear()
        finder.add_root(start[::-1])
        path = finder.path_to(goal[::-1])[:, ::-1]
        paths.append(path if len(path) > 1 or start == goal else None)
    return paths


@solver("pathfind", "tcod:classic", limits=four_way_limits("tcod"))
def classic(problem: Pathfind, budget: Budget, seed: int) -> Any:
    """python-tcod's older `AStar`, which is its quickest for short queries."""
    with untimed():
        from tcod.path import AStar

        find, queries = AStar(weights(problem, 0).astype(np.int8).T, 0).get_path, problem.queries
    paths = [[start, *find(*start, *goal)] for start, goal in queries if not budget.expired]
    return [
        way if way[-1] == goal else None for way, (_, goal) in zip(paths, queries, strict=False)
    ]
