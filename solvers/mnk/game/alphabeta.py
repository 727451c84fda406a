"""Alpha-beta: minimax that leaves a position as soon as one move refutes it.

`alpha` is what the side to move is already sure of, and `beta` the most that the other side
will allow. Moves are tried in cell order; with the best move first the cost would be about the
square root of minimax's. One node is one position entered, as in minimax.
"""

from ...core.bits import drop_lowest, lowest, lsb
from ...core.jit import jit
from ...core.stop import Flag, stopped
from ...core.trace import TRACED, note
from ...core.types import Bits, U64s
from ...interface import Result
from ...registry import solver
from ...runtime.budget import Budget
from ..problems.board import Cell
from ..problems.game import Game, board_of
from ..search.answers import answer, finished
from ..search.board import DRAW, LOSS, POSITION, WIN, deeper, has_line, lines_through, note_cutoffs
from ..search.width import width_of


@jit
def search(
    through: U64s,
    flag: Flag,
    mine: Bits,
    theirs: Bits,
    free: Bits,
    alpha: int,
    beta: int,
    depth: int,
) -> tuple[int, Cell, int]:
    """The value for the side to move, its first best move, and the nodes below.

    A value of at most `alpha` is only an upper bound, and one of at least `beta` a lower bound.
    """
    best, best_move, nodes = LOSS - 1, 0, 0
    untried = free
    while untried:
        cell, move = lsb(untried), lowest(untried)
        if TRACED:
            note("node", at=cell, depth=depth + 1, alpha=-beta, beta=-max(alpha, best))
        if has_line(through, mine | move, cell):
            value = WIN
        elif move == free or stopped(flag):
            value = DRAW
        else:
            sure = max(alpha, best)
            reply, _, below = search(
                through, flag, theirs, mine | move, free ^ move, -beta, -sure, deeper(depth)
            )
            value = -reply
            nodes += below
        nodes += 1
        note("backtrack", depth=depth + 1, value=-value)
        if value > best:
            best, best_move = value, cell
            if best >= beta:
                note_cutoffs(drop_lowest(untried), depth + 1)
                break
        untried = drop_lowest(untried)
    return best, best_move, nodes


@solver("game", "alphabeta", unit=POSITION)
def alphabeta(game: Game, budget: Budget, seed: int) -> Result:
    """Minimax that skips the moves which cannot change the value."""
    board = board_of(game)
    if not board.free:
        return finished(game)
    through = lines_through(game.rows, game.cols, game.k)
    kernel = width_of(game.size).kernel(search)
    note("node", depth=0, alpha=LOSS, beta=WIN)
    value, move, nodes = kernel(
        through, budget.flag, board.mine, board.theirs, board.free, LOSS, WIN, 0
    )
    note("backtrack", depth=0, value=value)
    return answer(board, value, move, 1 + nodes)
