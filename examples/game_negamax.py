"""A solver for `game` in a few lines: negamax with a memo.

solverlab game 3x3 --plugin examples/game_negamax.py --solver memo
"""

import functools

from solverlab import solver


@solver("game", "memo", limits=lambda game: "over 12 free cells" if len(game.moves) > 12 else None)
def memo(problem, budget, seed):
    """Negamax that remembers every position."""

    @functools.cache
    def best(game):
        """The value for the side to move (1, 0 or -1), and a move that keeps it."""
        if not game.moves or budget.expired:
            return (-1 if game.winner else 0), None
        return max((-best(game.after(move))[0], move) for move in game.moves)

    return best(problem)
