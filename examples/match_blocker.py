"""A playing level: it wins if it can, and avoids a move after which the other side can.

solverlab move 3x3 --position xx./.o./... --plugin examples/match_blocker.py --level blocker
"""

from random import Random

from solverlab import solver


def winning_moves(game):
    return [move for move in game.moves if game.after(move).winner]


@solver("match", "blocker", random=True)
def blocker(problem, budget, seed):
    """Wins or blocks where it can, and else plays at random."""
    rng = Random(seed)

    def choose(game):
        safe = [move for move in game.moves if not winning_moves(game.after(move))]
        return rng.choice(winning_moves(game) or safe or game.moves)

    return problem.play(choose, budget)
