"""A plug-in whose kernel can be given exactly 5% more work at the same node count."""

from solverlab.solvers.core.jit import jit
from solverlab.solvers.core.stop import Flag
from solverlab.solvers.core.types import Bits, U64s
from solverlab.solvers.interface import Result
from solverlab.solvers.mnk.game.minimax import search
from solverlab.solvers.mnk.problems.game import Game, board_of
from solverlab.solvers.mnk.search.answers import answer
from solverlab.solvers.mnk.search.board import lines_through
from solverlab.solvers.registry import solver
from solverlab.solvers.runtime.budget import Budget

REPEATS = 60


@jit
def _repeat(
    through: U64s, flag: Flag, mine: Bits, theirs: Bits, free: Bits
) -> tuple[int, int, int]:
    value = move = nodes = 0
    for _ in range(REPEATS):
        value, move, nodes = search(through, flag, mine, theirs, free, 0)
    return value, move, nodes


@solver("game", "repeated")
def repeated(game: Game, budget: Budget, seed: int) -> Result:
    """Minimax, again and again."""
    through = lines_through(game.rows, game.cols, game.k)
    board = board_of(game)
    return answer(board, *_repeat(through, budget.flag, board.mine, board.theirs, board.free))
