"""Minimax and alpha-beta in C, node for node the same as our kernels."""

from solverlab.solvers.interface import Result
from solverlab.solvers.mnk.problems.game import Game, board_of
from solverlab.solvers.mnk.search.answers import answer, finished
from solverlab.solvers.mnk.search.board import POSITION, lines_through
from solverlab.solvers.mnk.search.width import CELLS
from solverlab.solvers.registry import solver
from solverlab.solvers.runtime.budget import Budget

from .. import native


def _limits(game: Game) -> str | None:
    return f"it takes boards of up to {CELLS} cells" if game.size > CELLS else native.no_compiler()


def _search(function: str, game: Game, budget: Budget) -> Result:
    board = board_of(game)
    if not board.free:
        return finished(game)
    through = lines_through(game.rows, game.cols, game.k)
    packed = native.call(
        "mnk/twins.c", function, through, budget.flag, board.mine, board.theirs, board.free
    )
    return answer(board, (packed & 3) - 1, packed >> 2 & 63, 1 + (packed >> 8))


@solver("game", "c:minimax", limits=_limits, unit=POSITION)
@native.fastest_on("game", board="3x3")
def minimax(game: Game, budget: Budget, seed: int) -> Result:
    """Our minimax written in C, position for position."""
    return _search("minimax", game, budget)


@solver("game", "c:alphabeta", limits=_limits, unit=POSITION)
@native.fastest_on("game", board="4x4")
def alphabeta(game: Game, budget: Budget, seed: int) -> Result:
    """Our alpha-beta written in C, position for position."""
    return _search("alphabeta", game, budget)
