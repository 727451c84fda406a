"""The legal moves of a map, for libraries that take a graph."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from solverlab.solvers.maps.problems import Pathfind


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
