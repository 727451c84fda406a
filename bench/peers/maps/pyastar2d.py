"""pyastar2d, which is C++. Building its array of weights is not timed."""

from typing import Any

import numpy as np

from solverlab.solvers.maps.problems import Pathfind
from solverlab.solvers.registry import solver
from solverlab.solvers.runtime.budget import Budget
from solverlab.solvers.runtime.clock import untimed

from ... import peers


def _limits(problem: Pathfind) -> str | None:
    if problem.moves == 8:
        return "its diagonals cost 1 and cut corners, so it takes only 4-way moves"
    return peers.missing("pyastar2d")


@solver("pathfind", "pyastar2d:astar", limits=_limits)
def astar(problem: Pathfind, budget: Budget, seed: int) -> Any:
    """pyastar2d's A*, for 4-way moves."""
    with untimed():
        from pyastar2d import astar_path

        weights, queries = np.where(problem.grid, np.inf, 1).astype(np.float32), problem.queries
    paths = (astar_path(weights, s[::-1], g[::-1]) for s, g in queries if not budget.expired)
    return [None if path is None else path[:, ::-1] for path in paths]
