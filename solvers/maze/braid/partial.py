"""Partial braiding: open dead ends in random order until the chosen share of them is gone.

One wall can remove two dead ends, so the share may be passed by one. Linear time. A node is a wall
opened.
"""

from ...core.jit import jit
from ...core.stop import Flag, poll, stopped
from ...core.types import U32s
from ...interface import Result
from ...registry import solver
from ...runtime.budget import Budget
from ..problems import Braid
from ..shared.grid import Cells, Rng, Steps, is_dead_end, take_any, unpacked
from ..shared.opening import braided, list_dead_ends, open_dead_end, openable, refusal
from ..sides import S


@jit
def _list_avoidable(cells: Cells, size: int, stride: int, ends: U32s, flag: Flag) -> int:
    """List each row's dead ends, and keep those that can be opened. Returns their number."""
    count = 0
    for row in range(stride, size - stride, stride):
        for index in range(count, count + list_dead_ends(cells, row, row + stride, ends[count:])):
            ends[count] = ends[index]
            count += openable(cells, ends[index], stride) != 0
        if stopped(flag):
            return 0
    return count


@jit
def _braid(
    cells: Cells, size: int, steps: Steps, ends: U32s, share: float, state: Rng, flag: Flag
) -> int:
    count = _list_avoidable(cells, size, steps[S], ends, flag)
    to_remove, opened = int(share * count + 0.5), 0
    while to_remove > 0 and not poll(flag, count):
        state, cell, count = take_any(ends, count, state)
        if is_dead_end(cells[cell]):  # a neighbour may have opened it since
            sides = openable(cells, cell, steps[S])
            state, removed = open_dead_end(cells, steps, cell, sides, state)
            to_remove -= removed
            opened += 1
    return opened


@solver("braid", "partial", random=True, unit="wall opened")
def partial(problem: Braid, budget: Budget, seed: int) -> Result:
    """Open dead ends in random order until a share of them is gone."""
    if verdict := refusal(problem):
        return verdict
    grid = unpacked(problem, budget, extra_bytes=4)
    size, ends = len(grid.cells), grid.per_cell()
    opened = _braid(grid.cells, size, grid.steps, ends, problem.share, seed, budget.flag)
    return braided(problem, grid, opened)
