"""A Pac-Man board: open every dead end that can be opened.

One pass in reading order, with a local test for an open 3x3 block, so the time is linear. A node
is a wall opened.
"""

import numpy as np

from ...core.jit import jit
from ...core.stop import Flag, stopped
from ...core.types import U32s
from ...interface import Result
from ...registry import solver
from ...runtime.budget import Budget
from ..problems import Braid
from ..shared.grid import Cells, Rng, Steps, is_dead_end, unpacked
from ..shared.opening import braided, list_dead_ends, open_dead_end, openable, refusal
from ..sides import S


@jit
def _braid(cells: Cells, size: int, steps: Steps, ends: U32s, state: Rng, flag: Flag) -> int:
    stride, opened = steps[S], 0
    for row in range(stride, size - stride, stride):
        for index in range(list_dead_ends(cells, row, row + stride, ends)):
            cell = ends[index]
            sides = openable(cells, cell, stride)
            if sides and is_dead_end(cells[cell]):  # its neighbour may just have opened it
                state, _ = open_dead_end(cells, steps, cell, sides, state)
                opened += 1
        if stopped(flag):
            break
    return opened


@solver("braid", "pacman", random=True, unit="wall opened")
def pacman(problem: Braid, budget: Budget, seed: int) -> Result:
    """Open every dead end that can be opened, in one pass: a Pac-Man board."""
    if verdict := refusal(problem):
        return verdict
    grid = unpacked(problem, budget)
    ends = np.empty(grid.stride, np.uint32)
    opened = _braid(grid.cells, len(grid.cells), grid.steps, ends, seed, budget.flag)
    return braided(problem, grid, opened)
