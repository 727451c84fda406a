"""The table search with forced moves, symmetry and move ordering.

It asks "can I force a win?" and, if not, "can they?". A threat leaves one reply, a sequence of
threats ends the search at once, all images of a position share one entry, and the cell on the
most nearly finished lines is tried first. The search is in `prover`, which says what a node is.
"""

from solvers.budget import Budget
from solvers.interface import Result
from solvers.mnk.answers import solved_by
from solvers.mnk.game import Game
from solvers.mnk.prover import succeeds, value_from
from solvers.mnk.tactics import UNLIMITED
from solvers.mnk.workspace import Workspace
from solvers.registry import solver


def _evaluate(workspace: Workspace, game: Game) -> tuple[int, int]:
    def ask(attacking: bool) -> tuple[bool, int]:
        return workspace.run(succeeds, game._mine, game._theirs, attacking, UNLIMITED, False)

    return value_from(game, ask)


@solver("game", "threats")
def threats(game: Game, budget: Budget, seed: int) -> Result:
    """Adds forced moves, symmetry and move ordering to the table."""
    return solved_by(_evaluate, game, budget)
