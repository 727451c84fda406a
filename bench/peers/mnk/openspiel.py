"""OpenSpiel's alpha-beta on its own `mnk` game. The rules are C++, and the search is Python: the
package offers no other."""

import itertools
from typing import Any

from solverlab.solvers.mnk.problems.board import cells_of
from solverlab.solvers.mnk.problems.game import Game, board_of
from solverlab.solvers.mnk.search.answers import finished
from solverlab.solvers.registry import solver
from solverlab.solvers.runtime import clock
from solverlab.solvers.runtime.budget import Budget

from ... import peers


@solver("game", "openspiel:alphabeta", limits=lambda _: peers.missing("pyspiel"))
def alphabeta(game: Game, budget: Budget, seed: int) -> Any:
    """OpenSpiel's alpha-beta search."""
    board = board_of(game)
    if not board.free:
        return finished(game)
    with clock.untimed():
        import pyspiel
        from open_spiel.python.algorithms.minimax import alpha_beta_search

        rules = pyspiel.load_game("mnk", {"m": game.cols, "n": game.rows, "k": game.k})
        state = rules.new_initial_state()
        sides = sorted((board.mine, board.theirs), key=int.bit_count, reverse=True)
        for cell in itertools.chain(*itertools.zip_longest(*map(cells_of, sides))):
            if cell is not None:
                state.apply_action(cell)
    return alpha_beta_search(rules, state, maximum_depth=game.size)
