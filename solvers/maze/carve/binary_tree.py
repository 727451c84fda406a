"""The binary tree: every cell opens east or south, by the toss of a coin.

One random word settles 64 cells. The last row and column are single corridors, and every route
drifts towards their corner. A node is a cell.
"""

from ...core.bits import ALL
from ...core.jit import jit
from ...core.rng import draw
from ...core.trace import TRACED
from ...core.types import U64s
from ...interface import Result
from ...registry import solver
from ...runtime.budget import Budget
from ..problems import Carve
from ..shared.grid import Rng
from ..shared.rectangle import finished, new_planes
from ..shared.words import first_cells, note_word, words_in_row


@jit
def _carve(east: U64s, south: U64s, width: int, height: int, state: Rng) -> None:
    words = words_in_row(width)
    bottom_row, end = (height - 1) * words, height * words
    for word in range(bottom_row):
        state, coins = draw(state)
        east[word], south[word] = coins, ~coins
    for word in range(bottom_row, end):  # these can only open east
        east[word] = ALL
    inside, before_border = first_cells(width, words - 1), first_cells(width - 1, words - 1)
    for word in range(words - 1, end, words):  # the last of a row can only open south
        east[word] &= before_border
        if word < bottom_row:
            south[word] = ~east[word] & inside
    if TRACED:
        for word in range(end):
            note_word(word, words, first_cells(width, word % words), east[word], south[word])


@solver("carve", "binary-tree", random=True, unit="cell carved")
def binary_tree(problem: Carve, budget: Budget, seed: int) -> Result:
    """Each cell opens east or south, 64 at a time: a diagonal drift."""
    east, south = new_planes(problem, budget)
    _carve(east, south, problem.width, problem.height, seed)
    return finished(problem, east, south, budget, seed)
