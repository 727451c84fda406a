"""Recursive division: split a chamber with a wall that has one door, then split both halves.

The wall goes across the longer side, and a chamber one cell wide stays a corridor. The planes start
closed, so only doors and corridors are written. Long straight walls give it away. Linear time; a
node is a cell.
"""

from ...core.jit import jit
from ...core.planes import set_cell
from ...core.rng import below
from ...core.stop import Flag, stopped
from ...core.types import Bits, U64s
from ...interface import Result
from ...registry import solver
from ...runtime.budget import Budget
from ..problems import Carve
from ..shared.rectangle import finished, new_planes


@jit
def _divide(
    east: U64s,
    south: U64s,
    words: int,
    x: int,
    y: int,
    width: int,
    height: int,
    state: Bits,
    flag: Flag,
) -> Bits:
    """Only one half is a call, and cuts are random, so the depth is about log(cells)."""
    while width > 1 and height > 1:
        if stopped(flag):
            return state
        state, coin = below(state, 2)
        if width + coin > height:
            state, cut = below(state, width - 1)
            state, door = below(state, height)
            set_cell(east, words, x + cut, y + door)
            state = _divide(east, south, words, x, y, cut + 1, height, state, flag)
            x, width = x + cut + 1, width - cut - 1
        else:
            state, cut = below(state, height - 1)
            state, door = below(state, width)
            set_cell(south, words, x + door, y + cut)
            state = _divide(east, south, words, x, y, width, cut + 1, state, flag)
            y, height = y + cut + 1, height - cut - 1
    for step in range(width - 1):
        set_cell(east, words, x + step, y)
    for step in range(height - 1):
        set_cell(south, words, x, y + step)
    return state


@solver("carve", "division", random=True)
def division(problem: Carve, budget: Budget, seed: int) -> Result:
    """Split chambers with walls that have one door: long straight walls."""
    east, south = new_planes(problem, budget)
    _divide(east, south, east.shape[1], 0, 0, problem.width, problem.height, seed, budget.flag)
    return finished(problem, east, south, budget, seed)
