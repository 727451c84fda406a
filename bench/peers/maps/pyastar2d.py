"""pyastar2d, which is C++. Building its array of weights is not timed."""

from typing import Any

import numpy as np

from solverlab.solvers.maps.problems import Pathfind
from solverlab.solvers.registry import solver
from solverlab.solvers.runtime.budget import Budget
from solverlab.solvers.runtime.clock import untimed

from .moves import four_way_limits, weights


@solver("pathfind", "pyastar2d:astar", limits=four_way_limits("pyastar2d"))
def astar(problem: Pathfind, budget: Budget, seed: int) -> Any:
    """pyastar2d's A*, for 4-way moves."""
    with untimed():
        from pyastar2d import astar_path

        costs, queries = weights(problem, np.inf).astype(np.float32), problem.queries
    paths = (astar_path(costs, s[::-1], g[::-1]) for s, g in queries if not budget.expired)
    return [None if path is None else path[:, ::-1] for path in paths]
