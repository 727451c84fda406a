"""w9-pathfinding, which is C++. Building its grid and its search object is not timed."""

import math
from typing import Any

from solverlab.solvers.maps.problems import Pathfind
from solverlab.solvers.registry import solver
from solverlab.solvers.runtime.budget import Budget
from solverlab.solvers.runtime.clock import untimed

from ... import peers
from .moves import weights


def _limits(problem: Pathfind) -> str | None:
    return peers.missing("w9_pathfinding")


def _paths(algorithm: str, problem: Pathfind, budget: Budget) -> Any:
    with untimed():
        from w9_pathfinding import envs, pf

        rule = "only_when_no_obstacle" if problem.moves == 8 else "never"
        grid = envs.Grid(
            weights(problem, -1).tolist(),
            diagonal_movement=getattr(envs.DiagonalMovement, rule),
            diagonal_movement_cost_multiplier=math.sqrt(2),
        )
        find_path, queries = getattr(pf, algorithm)(grid).find_path, problem.queries
    return [find_path(start, goal) for start, goal in queries if not budget.expired]


@solver("pathfind", "w9:astar", limits=_limits)
def astar(problem: Pathfind, budget: Budget, seed: int) -> Any:
    """w9-pathfinding's A*."""
    return _paths("AStar", problem, budget)


@solver("pathfind", "w9:bidirectional", limits=_limits)
def bidirectional(problem: Pathfind, budget: Budget, seed: int) -> Any:
    """w9-pathfinding's best search from both ends: A*, or breadth-first if moves cost alike."""
    return _paths(
        "BiAStar" if problem.moves == 8 or problem.costs is not None else "BiBFS", problem, budget
    )
