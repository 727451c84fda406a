"""Sidewinder: coins cut each row into runs, and each run opens north from one random cell.

One random word cuts 64 cells. The top row is a single corridor, and no route to it ever leads
south. Linear time; a node is a cell.
"""

from ...core.bits import ALL, ZERO, drop_lowest, lsb
from ...core.jit import jit
from ...core.rng import below, draw
from ...core.stop import Flag, stopped
from ...core.trace import TRACED
from ...core.types import U64s
from ...interface import Result
from ...registry import solver
from ...runtime.budget import Budget
from ..problems import Carve
from ..shared.grid import Rng
from ..shared.rectangle import finished, new_planes
from ..shared.words import first_cells, note_word, open_south, words_in_row


@jit
def _carve(east: U64s, south: U64s, width: int, height: int, state: Rng, flag: Flag) -> None:
    words = words_in_row(width)
    for y in range(height):
        run_start = 0
        for word in range(words):
            state, coins = draw(state)
            onward = (coins if y else ALL) & first_cells(width - 1, word)
            east[y * words + word] = onward
            if TRACED:
                note_word(y * words + word, words, first_cells(width, word), onward, ZERO)
            run_ends = ~onward & first_cells(width, word) if y else ZERO
            while run_ends != ZERO:
                next_start = 64 * word + lsb(run_ends) + 1
                state, offset = below(state, next_start - run_start)
                open_south(south, words, run_start + offset, y - 1)
                run_start, run_ends = next_start, drop_lowest(run_ends)
        if stopped(flag):
            return


@solver("carve", "sidewinder", random=True, unit="cell carved")
def sidewinder(problem: Carve, budget: Budget, seed: int) -> Result:
    """Runs along each row, each with one way north: an upward drift."""
    east, south = new_planes(problem, budget)
    _carve(east, south, problem.width, problem.height, seed, budget.flag)
    return finished(problem, east, south, budget, seed)
