"""Eller's algorithm: one row at a time, remembering only which of its cells are connected.

Neighbours in different sets are joined by the toss of a coin. Then each cell goes down by another
toss, but the last of a set always does. The bottom row joins all that is left.

Each set is a ring, linked from left to right. Sets cannot cross in a plane, so x and x + 1 share
one exactly when x + 1 follows x in its ring. Linear time; a node is a cell.
"""

import numpy as np

from ...core.bits import ALL, ZERO, bit, drop_lowest, lsb
from ...core.jit import jit
from ...core.rng import draw
from ...core.stop import Flag, stopped
from ...core.trace import TRACED
from ...core.types import Bits, I32s, U64s
from ...interface import Result
from ...registry import solver
from ...runtime.budget import Budget
from ..problems import Carve
from ..shared.grid import Rng
from ..shared.rectangle import finished, new_planes
from ..shared.words import first_cells, note_word, words_in_row


@jit
def _link(after: I32s, before: I32s, left: int, right: int) -> None:
    after[left], before[right] = right, left


@jit
def _is_connected_to_next(after: I32s, x: int) -> bool:
    return after[x] == x + 1


@jit
def _is_alone(after: I32s, x: int) -> bool:
    return after[x] == x


@jit
def _join(after: I32s, before: I32s, first_x: int, wanted: Bits) -> Bits:
    """Join each wanted cell of one word to the next, unless they are connected. Returns those."""
    joined = ZERO
    while wanted != ZERO:
        x = first_x + lsb(wanted)
        if not _is_connected_to_next(after, x):
            _link(after, before, before[x + 1], after[x])
            _link(after, before, x, x + 1)
            joined |= bit(x)
        wanted = drop_lowest(wanted)
    return joined


@jit
def _cut_off(after: I32s, before: I32s, first_x: int, wanted: Bits) -> Bits:
    """Take each wanted cell of one word out of its set, unless it is the last. Returns those."""
    cut = ZERO
    while wanted != ZERO:
        x = first_x + lsb(wanted)
        cut |= ZERO if _is_alone(after, x) else bit(x)
        _link(after, before, before[x], after[x])
        _link(after, before, x, x)
        wanted = drop_lowest(wanted)
    return cut


@jit
def _carve(
    east: U64s,
    south: U64s,
    width: int,
    height: int,
    after: I32s,
    before: I32s,
    state: Rng,
    flag: Flag,
) -> None:
    words = words_in_row(width)
    for y in range(height):
        row, is_last = y * words, y == height - 1
        for word in range(words):
            state, coins = draw(state)
            wanted = (ALL if is_last else coins) & first_cells(width - 1, word)
            east[row + word] = _join(after, before, 64 * word, wanted)
            if TRACED:
                note_word(row + word, words, first_cells(width, word), east[row + word], ZERO)
        if is_last or stopped(flag):
            return
        for word in range(words):
            state, coins = draw(state)
            cells = first_cells(width, word)
            south[row + word] = cells & ~_cut_off(after, before, 64 * word, coins & cells)
            if TRACED:
                note_word(row + word, words, ZERO, ZERO, south[row + word])


@solver("carve", "eller", random=True, unit="cell carved")
def eller(problem: Carve, budget: Budget, seed: int) -> Result:
    """Row by row, remembering only which cells of a row are connected."""
    east, south = new_planes(problem, budget)
    after = np.arange(problem.width, dtype=np.int32)
    _carve(east, south, problem.width, problem.height, after, after.copy(), seed, budget.flag)
    return finished(problem, east, south, budget, seed)
