"""The playing levels as the solvers of `match`. Their nodes are those of their own searches."""

from random import Random

from ...errors import unknown
from ...interface import Result, Solver
from ...judge import judge
from ...registry import solver, solvers_for
from ...runtime.budget import Budget
from ..problems.game import Game
from ..problems.match import Match, Turn
from ..search.board import POSITION
from .levels import LEVELS, Effort


def _play(level: str, match: Match, budget: Budget, seed: int) -> Result:
    effort = Effort(budget, match.seconds if isinstance(match, Turn) else None)
    choose, rng = LEVELS[level], Random(seed)
    return match.play(lambda game: choose(game, rng, effort), budget)


@solver("match", "random", random=True)
def random(match: Match, budget: Budget, seed: int) -> Result:
    """Plays any free cell."""
    return _play("random", match, budget, seed)


@solver("match", "max", random=True)
def greedy(match: Match, budget: Budget, seed: int) -> Result:
    """Completes its own line if it can, and never blocks."""
    return _play("max", match, budget, seed)


@solver("match", "minimax", random=True, unit=POSITION)
def minimax(match: Match, budget: Budget, seed: int) -> Result:
    """Perfect play: the shortest win, the longest defence."""
    return _play("minimax", match, budget, seed)


@solver("match", "trapper", random=True, unit=POSITION)
def trapper(match: Match, budget: Budget, seed: int) -> Result:
    """Perfect play that gives the opponent every chance to err."""
    return _play("trapper", match, budget, seed)


def level_named(name: str) -> Solver:
    levels = solvers_for("match")
    if name not in levels:
        raise unknown("level", name, levels)
    return levels[name]


def one_move(game: Game, level: str, seconds: float, seed: int) -> Result:
    """A level's move within the time. The answer is a `Choice`: move, nodes and proved."""
    turn = Turn(game, seconds)
    return judge(turn, level_named(level).solve(turn, Budget(turn.time_limit_for(level)), seed))
