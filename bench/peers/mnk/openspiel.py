"""OpenSpiel's alpha-beta on its own `mnk` game. The rules are C++, and the search is Python: the
package offers no other.

Its `alpha_beta_search` opens with an infinite window, and so goes on looking after it has found a
win. We call the search behind it with the window (-1, 1), where it enters exactly our positions.
"""

import itertools
from typing import Any

from solverlab.solvers.mnk.problems.board import cells_of
from solverlab.solvers.mnk.problems.game import Game, board_of
from solverlab.solvers.mnk.search.answers import finished
from solverlab.solvers.mnk.search.board import LOSS, WIN
from solverlab.solvers.registry import solver
from solverlab.solvers.runtime import clock
from solverlab.solvers.runtime.budget import Budget

from ... import peers


@solver("game", "openspiel:alphabeta", limits=lambda _: peers.missing("pyspiel"))
def alphabeta(game: Game, budget: Budget, seed: int) -> Any:
    """OpenSpiel's alpha-beta search, which is Python on rules in C++."""
    board = board_of(game)
    if not board.free:
        return finished(game)
    with clock.untimed():
        import pyspiel
        from open_spiel.python.algorithms.minimax import _alpha_beta

        rules = pyspiel.load_game("mnk", {"m": game.cols, "n": game.rows, "k": game.k})
        state = rules.new_initial_state()
        sides = sorted((board.mine, board.theirs), key=int.bit_count, reverse=True)
        for cell in itertools.chain(*itertools.zip_longest(*map(cells_of, sides))):
            if cell is not None:
                state.apply_action(cell)
    return _alpha_beta(state, game.size, LOSS, WIN, None, state.current_player())
