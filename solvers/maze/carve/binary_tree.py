"""The binary tree: every cell opens east or south, by the toss of a coin.

One random word settles 64 cells. The last row and column are single corridors, and every route
drifts towards their corner. A node is a cell.
"""

from ...core.bits import ALL, low_bits
from ...core.jit import jit
from ...core.rng import draw
from ...core.types import Bits, U64s
from ...interface import Result
from ...registry import solver
from ...runtime.budget import Budget
from ..problems import Carve
from ..shared.rectangle import finished, new_planes


@jit
def _carve(east: U64s, south: U64s, width: int, height: int, state: Bits) -> None:
    words, last_bit = (width + 63) >> 6, (width - 1) & 63
    bottom = (height - 1) * words
    for index in range(bottom):
        state, coins = draw(state)
        east[index], south[index] = coins, ~coins
    for index in range(bottom, bottom + words):
        east[index] = ALL
    for index in range(words - 1, bottom + words, words):
        east[index] &= low_bits(last_bit)
        if index < bottom:
            south[index] = ~east[index] & low_bits(last_bit + 1)


@solver("carve", "binary-tree", random=True)
def binary_tree(problem: Carve, budget: Budget, seed: int) -> Result:
    """Each cell opens east or south, 64 at a time: a diagonal drift."""
    east, south = new_planes(problem, budget)
    _carve(east, south, problem.width, problem.height, seed)
    return finished(problem, east, south, budget, seed)
