"""Minimax and alpha-beta in C, node for node the same as our kernels."""

from bench.peers import native
from solvers.budget import Budget
from solvers.interface import Result
from solvers.mnk.answers import answer, finished
from solvers.mnk.board import lines_through
from solvers.mnk.game import Game
from solvers.registry import solver


def _search(function: str, game: Game, budget: Budget) -> Result:
    if not game._free:
        return finished(game)
    through = lines_through(game.rows, game.cols, game.k)
    packed = native.call(
        "mnk_search.c", function, through, budget.flag, game._mine, game._theirs, game._free
    )
    return answer(game, (packed & 3) - 1, packed >> 2 & 63, 1 + (packed >> 8))


@solver("game", "c:minimax", limits=lambda _: native.no_compiler())
def minimax(game: Game, budget: Budget, seed: int) -> Result:
    """The C twin of minimax."""
    return _search("minimax", game, budget)


@solver("game", "c:alphabeta", limits=lambda _: native.no_compiler())
def alphabeta(game: Game, budget: Budget, seed: int) -> Result:
    """The C twin of alphabeta."""
    return _search("alphabeta", game, budget)
