"""Alpha-beta with a transposition table: a position reached again is not searched again.

A search that was cut off has found only a bound, so an entry holds a lower and an upper bound
on the value. The cost falls from the number of games to the number of positions, at most 3^n.
One node is one position entered, as in alpha-beta, whether or not the table knows it.
"""

from ...core.bits import drop_lowest, lowest, lsb
from ...core.jit import jit
from ...core.trace import note
from ...core.types import Bits, U64s, i64, u64
from ...interface import Result
from ...registry import solver
from ...runtime.budget import Budget
from ..problems.board import Board
from ..problems.game import Game, board_of
from ..search.answers import solved_by
from ..search.board import DRAW, LOSS, POSITION, WIN, has_line
from ..search.space import Space, ascend, descend, enter, halted, note_hit, skip
from ..search.transposition import MISSING, probe, store
from ..search.workspace import TableSize, Workspace

_BOUNDS = 1  # the one question that this search stores


@jit
def search(
    space: Space, stack: U64s, mine: Bits, theirs: Bits, free: Bits, alpha: int, beta: int
) -> tuple[int, int]:
    """The value for the side to move, or a bound as in alpha-beta, and the move that gives it."""
    since = enter(space, alpha, beta)
    stored, known_move = probe(space, mine, theirs, _BOUNDS)
    lower, upper = (LOSS, WIN) if stored == MISSING else _unpacked(stored)
    if lower >= beta or lower == upper:
        note_hit(space, lower)
        return lower, i64(known_move)
    if upper <= alpha:
        note_hit(space, upper)
        return upper, i64(known_move)
    alpha, beta = max(alpha, lower), min(beta, upper)

    best, best_move = LOSS - 1, 0
    untried = free
    while untried and best < beta and not halted(space):
        cell, move = lsb(untried), lowest(untried)
        descend(space, move)
        won = has_line(space.through, mine | move, cell)
        if won or move == free:
            value = WIN if won else DRAW
            enter(space, -beta, -max(alpha, best))
        else:
            sure = max(alpha, best)
            value = -search(space, stack, theirs, mine | move, free ^ move, -beta, -sure)[0]
        ascend(space, -value)
        if value > best:
            best, best_move = value, cell
        untried = drop_lowest(untried)
    if best >= beta:
        skip(space, untried)

    if best > alpha:
        lower = best
    elif stored != MISSING:
        best_move = i64(known_move)  # the move that proved the lower bound still does
    if best < beta:
        upper = best
    store(space, mine, theirs, _BOUNDS, _packed(lower, upper), u64(best_move), since)
    return best, best_move


@jit
def _packed(lower: int, upper: int) -> int:
    """Two bounds as the two digits of a number in base 3."""
    return (lower + 1) * 3 + upper + 1


@jit
def _unpacked(bounds: int) -> tuple[int, int]:
    return bounds // 3 - 1, bounds % 3 - 1


def _evaluate(workspace: Workspace, board: Board) -> tuple[int, int]:
    value, move = workspace.run(search, board.mine, board.theirs, board.free, LOSS, WIN)
    note("backtrack", depth=0, value=value)
    return value, move


@solver("game", "table", unit=POSITION)
def table(game: Game, budget: Budget, seed: int, *, table: TableSize = None) -> Result:
    """Alpha-beta that remembers positions in a transposition table."""
    return solved_by(_evaluate, game, Workspace(board_of(game), budget, table))
