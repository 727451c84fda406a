"""Recursive division: split a chamber with a wall that has one door, then split both halves.

The wall goes across the longer side, and a chamber one cell wide stays a corridor. The planes start
closed, so only doors and corridors are written. Long straight walls give it away. Linear time; a
node is a cell.
"""

from ...core.jit import jit
from ...core.rng import below
from ...core.stop import Flag, stopped
from ...core.trace import TRACED, note
from ...core.types import U64s
from ...interface import Result
from ...registry import solver
from ...runtime.budget import Budget
from ..problems import Carve
from ..shared.grid import Rng
from ..shared.rectangle import finished, new_planes
from ..shared.words import open_east, open_south


@jit
def _divide(
    east: U64s,
    south: U64s,
    words: int,
    x: int,
    y: int,
    width: int,
    height: int,
    state: Rng,
    flag: Flag,
) -> Rng:
    """Only one half is a call, and cuts are random, so the depth is about log(cells)."""
    while width > 1 and height > 1:
        if stopped(flag):
            return state
        state, coin = below(state, 2)
        if width + coin > height:  # for a square, the coin decides
            state, cut = below(state, width - 1)
            state, door = below(state, height)
            open_east(east, words, x + cut, y + door)
            state = _divide(east, south, words, x, y, cut + 1, height, state, flag)
            x, width = x + cut + 1, width - cut - 1
        else:
            state, cut = below(state, height - 1)
            state, door = below(state, width)
            open_south(south, words, x + door, y + cut)
            state = _divide(east, south, words, x, y, width, cut + 1, state, flag)
            y, height = y + cut + 1, height - cut - 1
    if TRACED:
        for step in range(width * height):
            note("node", 64 * words * (y + step % height) + x + step % width)
    for step in range(width - 1):
        open_east(east, words, x + step, y)
    for step in range(height - 1):
        open_south(south, words, x, y + step)
    return state


@solver("carve", "division", random=True, unit="cell carved")
def division(problem: Carve, budget: Budget, seed: int) -> Result:
    """Split chambers with walls that have one door: long straight walls."""
    east, south = new_planes(problem, budget)
    _divide(east, south, east.shape[1], 0, 0, problem.width, problem.height, seed, budget.flag)
    return finished(problem, east, south, budget, seed)
