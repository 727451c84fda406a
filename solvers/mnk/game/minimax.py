"""Plain minimax: play out every game, and take the best of the worst.

It is written as negamax: a position's value for one side is minus its value for the other.
The cost is the whole game tree, up to n! for n free cells. One node is one position entered,
the root and the finished games included.
"""

from ...core.bits import drop_lowest, lowest, lsb
from ...core.jit import jit
from ...core.stop import Flag, stopped
from ...core.trace import note
from ...core.types import Bits, U64s
from ...interface import Result
from ...registry import solver
from ...runtime.budget import Budget
from ..problems.board import Cell
from ..problems.game import Game, board_of
from ..search.answers import answer, finished
from ..search.board import DRAW, LOSS, POSITION, WIN, deeper, has_line, lines_through
from ..search.width import width_of


@jit
def search(
    through: U64s, flag: Flag, mine: Bits, theirs: Bits, free: Bits, depth: int
) -> tuple[int, Cell, int]:
    """The value for the side to move, its first best move, and the nodes below."""
    best, best_move, nodes = LOSS - 1, 0, 0
    untried = free
    while untried:
        cell, move = lsb(untried), lowest(untried)
        note("node", at=cell, depth=depth + 1)
        if has_line(through, mine | move, cell):
            value = WIN
        elif move == free or stopped(flag):
            value = DRAW
        else:
            reply, _, below = search(through, flag, theirs, mine | move, free ^ move, deeper(depth))
            value = -reply
            nodes += below
        nodes += 1
        note("backtrack", depth=depth + 1, value=-value)
        if value > best:
            best, best_move = value, cell
        untried = drop_lowest(untried)
    return best, best_move, nodes


@solver("game", "minimax", unit=POSITION)
def minimax(game: Game, budget: Budget, seed: int) -> Result:
    """Plays out every possible game, and takes the best result that can be forced."""
    board = board_of(game)
    if not board.free:
        return finished(game)
    through = lines_through(game.rows, game.cols, game.k)
    kernel = width_of(game.size).kernel(search)
    note("node", depth=0)
    value, move, nodes = kernel(through, budget.flag, board.mine, board.theirs, board.free, 0)
    note("backtrack", depth=0, value=value)
    return answer(board, value, move, 1 + nodes)
