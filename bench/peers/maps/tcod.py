"""python-tcod, which is C. Building its graph is not timed.

Its ready-made searches cut corners, so this one has a rule for each move. Its costs are whole
numbers, which must add up within 32 bits.
"""

from typing import Any

import numpy as np

from solverlab.solvers.maps.problems import Pathfind
from solverlab.solvers.registry import solver
from solverlab.solvers.runtime.budget import Budget
from solverlab.solvers.runtime.clock import untimed

from ... import peers
from .moves import legal_moves

_STRAIGHT, _DIAGONAL = 2378, 3363  # a close fraction for the root of 2
MAX_TILES = 1024 * 1024


def _limits(problem: Pathfind) -> str | None:
    if problem.size > MAX_TILES:
        return f"its 32-bit costs are safe for at most {MAX_TILES:,} tiles"
    return peers.missing("tcod")


@solver("pathfind", "tcod:astar", limits=_limits)
def astar(problem: Pathfind, budget: Budget, seed: int) -> Any:
    """python-tcod's A*."""
    with untimed():
        from tcod.path import CustomGraph, Pathfinder

        graph, cost = CustomGraph(problem.grid.shape), (~problem.grid).astype(np.int8)
        for across, down, allowed in legal_moves(problem):
            if across and down:
                graph.add_edge((down, across), _DIAGONAL, cost=cost, condition=allowed)
            else:
                graph.add_edge((down, across), _STRAIGHT, cost=cost)
        diagonal = _DIAGONAL if problem.moves == 8 else 2 * _STRAIGHT
        graph.set_heuristic(cardinal=_STRAIGHT, diagonal=diagonal)
        finder, queries, paths = Pathfinder(graph), problem.queries, []
    for start, goal in queries:
        if budget.expired:
            return None
        finder.clear()
        finder.add_root(start[::-1])
        path = finder.path_to(goal[::-1])[:, ::-1]
        paths.append(path if len(path) > 1 or start == goal else None)
    return paths
