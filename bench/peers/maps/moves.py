"""A map's moves and costs, as other libraries take them."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

from solverlab.solvers.maps.problems import Pathfind, cost_range, prepared

from ... import peers

MAX_COST = 127  # a signed byte


def weights(problem: Pathfind, wall: float) -> NDArray[np.float64]:
    return np.where(problem.grid, wall, 1.0 if problem.costs is None else problem.costs)


def four_way_limits(module: str) -> Callable[[Pathfind], str | None]:
    """Libraries round costs and treat diagonals in their own ways, so they race where all agree."""

    def limits(problem: Pathfind) -> str | None:
        if problem.moves == 8:
            return "it races only with 4-way moves, since the rules for diagonals differ"
        costs = cost_range(problem)
        if costs and (costs[1] > MAX_COST or (weights(prepared(problem, 0), 0) % 1).any()):
            return f"it races only with whole costs up to {MAX_COST}"
        return peers.missing(module)

    return limits


def legal_moves(problem: Pathfind) -> Iterator[tuple[int, int, NDArray[np.bool_]]]:
    """Each move's step across and down, and the tiles from which it may be made."""
    padded = np.pad(~problem.grid, 1)

    def beside(across: int, down: int) -> NDArray[np.bool_]:
        return padded[1 + down :, 1 + across :][: problem.height, : problem.width]

    for down in (-1, 0, 1):
        for across in (-1, 0, 1):
            if 0 < abs(across) + abs(down) <= problem.moves // 4:
                flanks = beside(across, 0) & beside(0, down)
                yield across, down, beside(0, 0) & beside(across, down) & flanks
